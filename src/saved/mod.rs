//! The file of a saved run. `docs/saved-runs.md` describes it, and released files must open for ever.
//!
//! [`format`] is the contents as plain data, in the language's own terms: names, who numbers and places in the
//! source. The world, the jobs and the simulation each turn themselves into their part of it and back, and
//! check what they are given. This module puts it into bytes.

mod bounded;
mod columns;
pub mod format;

pub use columns::{Packer, Unpacker, numbers, pack_numbers, pack_words, words};

use crate::diagnostic::{Error, Message};
use crate::limits::{SAVED_BYTES, spelled};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use std::io::{self, BufReader, BufWriter, Read, Write};

/// As in a PNG, the first byte is no text, and the last ones show whether line breaks were converted.
pub const MAGIC: &[u8; 12] = b"\x89Starling\r\n\x1a";

const VERSION: u32 = 2;

/// The magic, the version, and the length and the CRC-32 of the rest.
pub const HEADER: usize = MAGIC.len() + 4 + 8 + 4;

/// With what is wrong in a file, if anything is.
pub type Checked<T = ()> = Result<T, Message>;

pub fn ensure(is_sound: bool, fault: &str) -> Checked {
    if is_sound { Ok(()) } else { Err(Message::new(fault)) }
}

pub fn damaged(name: &str, fault: impl std::fmt::Display) -> Error {
    Error::plain(format!("{name} is damaged: {fault}"))
}

pub fn too_large() -> Message {
    let most = spelled((SAVED_BYTES / 1_000_000) as usize);
    Message::new(format!("a saved run may hold at most {most} MB, before it is compressed"))
}

pub fn encode(run: &format::Run) -> Result<Vec<u8>, Error> {
    let mut deflate = ZlibEncoder::new(vec![0; HEADER], Compression::fast());
    let mut buffer = BufWriter::new(&mut deflate);
    let written =
        ciborium::into_writer(run, &mut buffer).map_err(io::Error::other).and_then(|()| buffer.flush());
    drop(buffer);
    if deflate.total_in() > SAVED_BYTES {
        return Err(too_large().into());
    }
    let mut bytes =
        written.and_then(|()| deflate.finish()).map_err(|error| Error::plain(error.to_string()))?;
    let (header, body) = bytes.split_at_mut(HEADER);
    let length = (body.len() as u64).to_le_bytes();
    let checksum = crc32fast::hash(body).to_le_bytes();
    header.copy_from_slice(&[&MAGIC[..], &VERSION.to_le_bytes(), &length, &checksum].concat());
    Ok(bytes)
}

/// Nothing is inflated until the checksum has passed.
pub fn decode(name: &str, bytes: &[u8]) -> Result<format::Run, Error> {
    let cut = || {
        Error::plain(format!("{name} is cut short, at {} bytes", spelled(bytes.len())))
            .with_hint("was it copied to its end?")
    };
    if !bytes.iter().zip(MAGIC).all(|(byte, due)| byte == due) {
        return Err(damaged(name, "it does not begin as a saved run does"));
    }
    let rest = bytes.get(MAGIC.len()..).ok_or_else(cut)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    match u32::from_le_bytes(*version) {
        1..=VERSION => {}
        0 => return Err(damaged(name, "there is no format 0")),
        newer => {
            let message =
                format!("{name} is a saved run of format {newer}, and this Starling reads up to {VERSION}");
            return Err(Error::plain(message).with_hint("open it with a newer Starling"));
        }
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(cut)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        let is_cut = (body.len() as u64) < u64::from_le_bytes(*length);
        return Err(if is_cut { cut() } else { damaged(name, "its checksum is wrong") });
    }
    let mut inflate = ZlibDecoder::new(body).take(SAVED_BYTES);
    let run = ciborium::from_reader_with_buffer(BufReader::new(&mut inflate), &mut vec![0; 1 << 16]);
    run.map_err(|error| match error {
        _ if inflate.limit() == 0 => damaged(name, Error::from(too_large()).summary()),
        ciborium::de::Error::Semantic(_, fault) => damaged(name, fault),
        _ => damaged(name, "its contents cannot be read"),
    })
}

pub fn has_its_ending(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".starling")
}

/// By how a file begins. With the usual ending it may also be a run whose beginning is cut or damaged.
pub fn is_run(name: &str, bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEADER)];
    let is_no_text = MAGIC.starts_with(head) || head.contains(&0);
    head.starts_with(MAGIC) || (is_no_text && has_its_ending(name))
}
