//! The system's fonts, which are searched only for a character that the built-in one lacks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef};

use crate::render::fonts::{BUILT_IN, has};

static SYSTEM: LazyLock<Mutex<System>> = LazyLock::new(|| {
    let mut files = fontdb::Database::new();
    files.load_system_fonts();
    Mutex::new(System { files, loaded: Vec::new(), answers: HashMap::new() })
});

/// A font of the system, read once and kept for the life of the process.
pub(crate) struct Fallback {
    pub font: FontRef<'static>,
    #[cfg(feature = "window")]
    pub data: &'static [u8],
    /// Its place in a file that holds several.
    #[cfg(feature = "window")]
    pub index: u32,
}

struct System {
    files: fontdb::Database,
    loaded: Vec<&'static Fallback>,
    answers: HashMap<char, Option<&'static Fallback>>,
}

pub(crate) fn find(character: char) -> Option<&'static FontRef<'static>> {
    fallback(character).map(|fallback| &fallback.font)
}

/// A font for a character that the built-in one lacks, if the system has any.
pub(crate) fn fallback(character: char) -> Option<&'static Fallback> {
    if character.is_ascii() || has(&BUILT_IN, character) {
        return None;
    }
    let mut system = SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&answer) = system.answers.get(&character) {
        return answer;
    }
    let known = system.loaded.iter().copied().find(|loaded| has(&loaded.font, character));
    let answer = known.or_else(|| system.load(character));
    system.answers.insert(character, answer);
    answer
}

impl System {
    fn load(&mut self, character: char) -> Option<&'static Fallback> {
        let mut faces: Vec<_> = self.files.faces().collect();
        faces.sort_by_key(|face| {
            let name = &face.post_script_name;
            (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !name.contains("Sans"), name)
        });
        let read = |data: &[u8], index: u32| {
            let font = FontRef::try_from_slice_and_index(data, index).ok()?;
            (has(&font, character) && font.outline(font.glyph_id(character)).is_some()).then_some(())?;
            let data = data.to_vec().leak();
            Some(Fallback {
                font: FontRef::try_from_slice_and_index(data, index).ok()?,
                #[cfg(feature = "window")]
                data,
                #[cfg(feature = "window")]
                index,
            })
        };
        let found = faces.iter().find_map(|face| self.files.with_face_data(face.id, read).flatten())?;
        let found = Box::leak(Box::new(found));
        self.loaded.push(found);
        Some(found)
    }
}
