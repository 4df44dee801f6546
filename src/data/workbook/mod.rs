//! The first sheet that a workbook shows, from Excel or from LibreOffice.

mod archive;
mod merged;
mod ods;
mod page;
#[cfg(test)]
mod tests;
mod xlsx;

pub use archive::check_archive;

use super::file::quoted;
use super::sheet::Sheet;
use crate::diagnostic::Message;
use page::damaged;

pub fn read<'a>(file: &'a str, bytes: &[u8]) -> Result<Sheet<'a>, Message> {
    let archive = check_archive(file, bytes)?;
    let shown = |place: usize| {
        if archive.is_open_document {
            ods::page(file, bytes, place)
        } else {
            xlsx::page(file, bytes, place, archive.wants_calculation)
        }
    };
    let first = shown(0)?.ok_or_else(|| damaged(file, "it shows no sheet"))?;
    // Notes cannot be told from one column of addresses, so neither sheet is chosen.
    if first.may_be_notes()
        && let Ok(Some(second)) = shown(1)
        && !second.may_be_notes()
    {
        let (first, second) = (quoted(&first.name), quoted(&second.name));
        return Err(Message::new(format!(
            "{file}: the sheet {first} looks like notes on the table in {second}"
        ))
        .hint("hide or remove the sheet that is not meant"));
    }
    first.into_sheet()
}
