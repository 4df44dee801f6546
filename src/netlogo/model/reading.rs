//! Reads a file in whichever of the two formats it has.

use super::{Model, Widget, nlogo, nlogox};
use crate::diagnostic::{Diagnostic, Error};
use crate::syntax::Source;

impl Model {
    pub fn read(file: &str, text: &str) -> Result<Model, Error> {
        let whole = Source::new(file, text);
        let mut model = Model { file: file.to_owned(), ..Model::default() };
        let read = if whole.text().trim_start().starts_with('<') { nlogox::read } else { nlogo::read };
        if let Err((line, message)) = read(&mut model, whole.text()) {
            let text = whole.text().lines().nth(line.saturating_sub(1)).unwrap_or_default().trim();
            let excerpt = model.excerpt(line, text);
            return Err(model.sources.error(vec![Diagnostic::new(model.span_of(excerpt), message)]));
        }
        // People read an interface in columns, each from the top.
        let place = |widget: &Widget| [widget.corner[0] / 220.0, widget.corner[1] / 20.0, widget.corner[0]];
        model.widgets.sort_by_key(|widget| place(widget).map(|part| part as i64));
        Ok(model)
    }
}
