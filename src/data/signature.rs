//! The first bytes that give away a file which is no plain text.

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signature {
    /// What the file is, as a message says it.
    pub what: &'static str,
    /// What to do if it was meant as data.
    pub way_to_data: &'static str,
}

const fn document(what: &'static str) -> Signature {
    Signature { what, way_to_data: super::file::AS_TABLE }
}

const fn picture(what: &'static str) -> Signature {
    Signature { what, way_to_data: "save it as .png, or as an ESRI .asc grid" }
}

const KNOWN: [(&[u8], Signature); 10] = [
    (b"PK\x03\x04", Signature::ZIP),
    (b"\x89PNG", Signature::PNG),
    (b"\xd0\xcf\x11\xe0", document("an older or a locked Word or Excel document")),
    (b"%PDF-", document("a PDF document")),
    (b"{\\rtf", document("a rich text document")),
    (b"\x1f\x8b", Signature { what: "compressed with gzip", way_to_data: "unpack it first" }),
    (b"\xff\xd8\xff", picture("a JPEG picture")),
    (b"GIF8", picture("a GIF picture")),
    (b"II*\0", picture("a TIFF picture")),
    (b"MM\0*", picture("a TIFF picture")),
];

impl Signature {
    pub const ZIP: Signature = document("a zip archive, such as a Word document");
    pub const PNG: Signature = picture("a picture");

    pub fn of(bytes: &[u8]) -> Option<Signature> {
        KNOWN.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, signature)| *signature)
    }
}
