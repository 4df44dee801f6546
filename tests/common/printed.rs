//! A host that keeps what a program prints.

use std::sync::Mutex;

#[derive(Default)]
pub struct Printed(pub Mutex<String>);

impl starling::Host for Printed {
    fn print(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}
