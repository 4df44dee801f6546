//! The page's WebAssembly module: bytes in and out of [`starling::browser`]. `page/core.ts` is the other side.
//!
//! `unsafe` here only names the imports and exports. JavaScript fills the buffers that `room` hands out.

#![cfg(target_family = "wasm")]

use std::cell::{Cell, RefCell};

use starling::Halt;
use starling::browser::{Editor, Event, Session};

/// Milliseconds of work after which the worker looks for a Stop.
const BREATH: f64 = 50.0;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn now() -> f64;
    /// Lets the worker take messages, and tells whether running code is to be halted.
    safe fn breathe() -> bool;
    safe fn emit(json: *const u8, json_length: usize, bytes: *const u8, length: usize);
    safe fn panicked(text: *const u8, length: usize);
}

thread_local! {
    /// The JSON and the bytes for the next call.
    static INPUT: RefCell<[Vec<u8>; 2]> = RefCell::default();
    static NEXT_BREATH: Cell<f64> = const { Cell::new(0.0) };
    static EDITOR: RefCell<Editor> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(Session::new(|| now(), Halt::with_deadline(is_to_halt)));
}

fn is_to_halt() -> bool {
    if now() < NEXT_BREATH.get() {
        return false;
    }
    let is_to_halt = breathe();
    NEXT_BREATH.set(now() + BREATH);
    is_to_halt
}

fn send(Event { json, bytes }: &Event) {
    emit(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}

#[unsafe(no_mangle)]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
}

#[unsafe(no_mangle)]
extern "C" fn room(which: usize, length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input[which] = vec![0; length];
        input[which].as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn ask_editor() {
    let [json, bytes] = INPUT.take();
    send(&EDITOR.with_borrow_mut(|editor| editor.answer(&json, bytes)));
}

#[unsafe(no_mangle)]
extern "C" fn order_session() {
    let [json, bytes] = INPUT.take();
    NEXT_BREATH.set(now() + BREATH);
    SESSION.with_borrow_mut(|session| session.answer(&json, bytes)).iter().for_each(send);
}
