//! One font is built in. Whoever makes a painter may know of others.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

/// Finds a font for a character that the built-in one lacks.
pub(crate) type FindFont = fn(char) -> Option<&'static FontRef<'static>>;

pub(crate) static BUILT_IN: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound")
});

pub(crate) fn has(font: &FontRef, character: char) -> bool {
    font.glyph_id(character).0 != 0
}
