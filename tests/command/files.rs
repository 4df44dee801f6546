//! Programs as people save them, and files that are no programs.

use crate::common::{Ran, output_of, run};
use crate::folder::Folder;
use encoding_rs::{EUC_JP, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use starling::Source;

const JAPANESE: &str = "globals [鳥の数] ; 表を能くする\nset 鳥の数　3\nprint word \"とり\" 鳥の数\n";
const FRENCH: &str =
    "; Des tortues qui rôdent à côté\nglobals [vélocité]\nsetvélocité 3\nprint word \"été\" vélocité\n";

fn output_of_bytes(bytes: &[u8]) -> String {
    output_of(Source::decode("saved.logo", bytes).unwrap().text()).unwrap()
}

fn legacy(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    let (bytes, _, has_losses) = encoding.encode(text);
    assert!(!has_losses);
    bytes.into_owned()
}

#[test]
fn every_encoding_and_line_ending_reads_the_same() {
    for (program, expected, encodings) in
        [(JAPANESE, "とり3\n", vec![SHIFT_JIS, EUC_JP]), (FRENCH, "été3\n", vec![WINDOWS_1252])]
    {
        for ending in ["\n", "\r\n", "\r"] {
            let text = program.trim_end().replace('\n', ending);
            let mut forms: Vec<_> = encodings.iter().map(|encoding| legacy(encoding, &text)).collect();
            let marked = format!("\u{feff}{text}");
            forms.extend(
                [u16::to_le_bytes, u16::to_be_bytes]
                    .map(|order| marked.encode_utf16().flat_map(order).collect()),
            );
            forms.extend([text, marked].map(String::into_bytes));
            forms.iter().for_each(|bytes| assert_eq!(output_of_bytes(bytes), expected));
        }
    }
}

#[test]
fn a_short_russian_table_is_not_garbled() {
    let folder = Folder::with(r#"data towns "t.csv" print towns"#);
    std::fs::write(folder.0.path().join("t.csv"), legacy(WINDOWS_1251, "город;люди\nМосква;12\nКазань;1\n"))
        .unwrap();
    let ran = folder.run("run m.logo --steps 0");
    assert_eq!(ran.out, "[[город люди] [Москва 12] [Казань 1]]\n");
    assert!(ran.err.contains("t.csv is not UTF-8, and is read as windows-1251"), "{}", ran.err);
}

fn run_bytes(bytes: &[u8], flags: &str) -> Ran {
    let folder = Folder::with("");
    std::fs::write(folder.0.path().join("m.logo"), bytes).unwrap();
    folder.run(&format!("run m.logo --steps 0 --seed 1 {flags}"))
}

#[test]
fn a_guess_is_named_and_what_needs_none_is_read_in_silence() {
    let ran = run_bytes(&legacy(SHIFT_JIS, JAPANESE), "");
    assert_eq!(ran.out, "とり3\n");
    assert_eq!(ran.err, "m.logo is not UTF-8, and is read as Shift_JIS; --encoding NAME changes that.\n");
    let marked: Vec<u8> = "\u{feff}print \"とり\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["print \"とり\"".as_bytes(), &marked] {
        for flags in ["", "--encoding koi8-r"] {
            assert_eq!(
                run_bytes(bytes, flags),
                Ran { status: Some(0), out: "とり\n".into(), err: String::new() }
            );
        }
    }
}

#[test]
fn a_named_encoding_replaces_the_guess() {
    for (encoding, name, word) in [(WINDOWS_1251, "cp1251", "птица"), (GBK, "GBK", "鸟群")] {
        let ran = run_bytes(&legacy(encoding, &format!("print \"{word}\"")), &format!("--encoding {name}"));
        assert_eq!(ran, Ran { status: Some(0), out: format!("{word}\n"), err: String::new() });
    }
    let unmarked: Vec<u8> = "print 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run_bytes(&unmarked, "--encoding utf-16le").out, "1\n");
    let ran = run_bytes(&["print \"été\" ; ".as_bytes(), b"\xe9"].concat(), "--encoding utf-8");
    assert!(ran.out == "été\n" && ran.err.contains("bytes that are not UTF-8"), "{ran:?}");
    let ran = run_bytes(b"", "--encoding klingon");
    assert!(ran.status == Some(2) && ran.err.contains("windows-1251"), "{ran:?}");
}

#[test]
fn pasted_and_typed_forms_read_as_plain_ones() {
    let forms = [
        "globals [é] set é 5 repeat 1 [print (word \"é \" é - -2.5)]",
        "GLOBALS\t[É] SET é 5 Repeat 1 [Print (word \"é \" É - -2.5)]",
        "globals [e\u{301}] set é 5 repeat 1 [print (word \"e\u{301} \" e\u{301} - -2.5)]",
        "globals\u{a0}[é]\u{200b}set\u{3000}é\u{202f}5 repeat 1 [print (word \"é \" é - -2.5)]",
        "globals ［é］ set é ５ repeat １ ［print （word \"é \" é － －２．５）］ ；注",
        "globals [é] set é 5 repeat 1 [print (word “é ” é – −2.5)]",
    ];
    forms.iter().for_each(|form| assert_eq!(output_of(form).unwrap(), "é 7.5\n", "{form}"));
    let pasted = legacy(WINDOWS_1252, "repeat 1 [print\u{a0}“done”] print 5 – 2");
    assert_eq!(run_bytes(&pasted, "--encoding windows-1252").out, "done\n3\n");
}

#[test]
fn other_files_are_named_as_what_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&[u8], &str); 5] = [
        (b"\x1b[32mprint count-turtles\x1b[0m ; pasted from a terminal", "colour code"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0", "a binary file"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"{\\rtf1\\ansi fd 1}", "a rich text document"),
        (b"Java StarLogo 2.0\n`turtle`\nto go end\n`observer`\n", "a StarLogo project"),
    ];
    let refused = |path: &std::path::Path, what: &str| {
        let Ran { status, err, .. } = run(&["check", path.to_str().unwrap()]);
        assert!(status == Some(1) && err.contains(what), "{err}");
    };
    refused(folder.path(), "is a folder");
    refused(&folder.path().join("boids.logo"), "write just `boid`");
    for (bytes, what) in files {
        std::fs::write(folder.path().join("model"), bytes).unwrap();
        refused(&folder.path().join("model"), what);
    }
}
