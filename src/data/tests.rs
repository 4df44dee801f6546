use super::*;
use crate::diagnostic::Error;
use proptest::prelude::*;
use std::io::{Cursor, Write};

/// The rows as a program would write them, or the message.
fn shown(file: &str, bytes: impl Into<Vec<u8>>, gray: bool) -> String {
    match Data::new(file, bytes.into()).contents(gray) {
        Ok(contents) => Value::List(contents.rows).literal(),
        Err(message) => Error::from(message).summary(),
    }
}

fn table(text: &str) -> String {
    shown("t.csv", text, false)
}

const PEOPLE: &str = r#"[["id" "pay" "sick?"] ["Zoë" 1234.5 true] ["bo" -0.25 false] ["cy" "" true]]"#;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "id,pay,sick?\nZoë,1234.5,true\nbo,-0.25,false\ncy,,true\n";
    for text in [
        clean.to_owned(),
        clean.trim_end().to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', ",,\n,,,,\n"),
        clean.replace(',', "\t"),
        clean.replace(',', " | "),
        clean.replace(',', "\u{a0}, "),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('.', ","),
        clean.replace(',', ";").replace('.', ",").replace("1234", "1.234"),
        clean.replace("1234.5", "\"$1,234.50\"").replace("-0.25", "−25%"),
        clean.replace("1234.5", "1\u{202f}234.5").replace("-0.25", "-2.5E-01"),
        clean.replace("1234.5", "\"1234,5\"").replace("-0.25", "\"-0,25\""),
        clean.replace("true", "TRUE").replace("false", "FALSCH").replace('ë', "e\u{308}"),
        clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect(),
        clean.lines().map(|line| format!(",{line}\n")).collect(),
        format!("\u{feff}{clean}\u{1a}"),
        format!("sep=;\n{}", clean.replace(',', ";")),
        format!("People\n{clean}"),
        clean.replacen('\n', "\n---,-,\n", 1),
        format!("```csv\n{clean}```"),
        format!("{clean}Total,1234.25,\n"),
        clean.replace("-0.25", "(0.25)"),
        clean.replace("-0.25", "0.25-"),
        format!("People of the town,,\nYear,2020,\n,,\n{clean}"),
        format!("People, by town, in spring\n\n{clean}"),
        format!("People, by town\n{}", clean.replace(',', ";")),
        format!("# made on Monday, by us, in haste\n# {clean}"),
        format!("{clean}\nSource: a survey\nAll pay is monthly\n"),
    ] {
        assert_eq!(table(&text), PEOPLE, "{text}");
    }
    assert_eq!(shown("t.txt", "a  b\n 1 2.5e+00\n", false), r#"[["a" "b"] [1 2.5]]"#);
}

#[test]
fn what_only_looks_like_a_title_a_separator_or_a_number_is_kept() {
    for (text, expected) in [
        ("town\nOld Town\n\nNew Town\n", r#"[["town"] ["Old Town"] ["New Town"]]"#),
        ("a,b\nx,NA\ny,1\nsum,2\n", r#"[["a" "b"] ["x" "NA"] ["y" 1] ["sum" 2]]"#),
        ("a,b\nx,fast\ny,1\nz,2\n", r#"[["a" "b"] ["x" "fast"] ["y" 1] ["z" 2]]"#),
        ("x\n1,5\n2\n", r#"[["x"] [1.5] [2]]"#),
        (",x\n0,7\n1,8\n", r#"[["" "x"] [0 7] [1 8]]"#),
        ("land,2019\nfr,3\n", r#"[["land" 2019] ["fr" 3]]"#),
        ("a,b\n\nx,y\nz,w\n", r#"[["a" "b"] ["x" "y"] ["z" "w"]]"#),
        ("a,b,c\nx\ny,1\n", r#"[["a" "b" "c"] ["x" "" ""] ["y" 1 ""]]"#),
        ("a,b\n1,x;y\n2,z;w\n", r#"[["a" "b"] [1 "x;y"] [2 "z;w"]]"#),
        ("a,b\n1,\"1,2\"\n2,\"1,2,3\"\n", r#"[["a" "b"] [1 "1,2"] [2 "1,2,3"]]"#),
        ("a,b\n1.234,\"two\nlines\"\n", r#"[["a" "b"] [1.234 "two\nlines"]]"#),
        ("a;b\n1,234;2\n", r#"[["a" "b"] [1.234 2]]"#),
        ("a;b\n1.234;0,5\n", r#"[["a" "b"] [1234 0.5]]"#),
        ("a,b\n\"1,234\",0.5\n", r#"[["a" "b"] [1234 0.5]]"#),
        ("a,b\n1234567890123456789,1.2.2020\n", r#"[["a" "b"] ["1234567890123456789" "1.2.2020"]]"#),
        (
            "a,b,c,d\nNaN,-inf,'s-Gravenhage,[see note]",
            r#"[["a" "b" "c" "d"] ["NaN" "-inf" "'s-Gravenhage" "[see note]"]]"#,
        ),
    ] {
        assert_eq!(table(text), expected, "{text}");
    }
}

#[test]
fn a_message_names_the_file_the_row_and_the_cause() {
    for (text, expected) in [
        (" \n,,\n", "t.csv is empty"),
        ("a,b\n\n1,2\n3,4,5\n", "t.csv, row 4: `5` stands in column 3, but row 1 names only 2"),
        ("a,b\nx,1,5\ny,2,5\n", "t.csv, row 2: `5` stands in column 3, but row 1 names only 2"),
        ("a,b\nx,y,z\nu,v,w\n", "t.csv, row 2: `z` stands in column 3, but row 1 names only 2"),
        ("a,b\r\n1,2\r\n3,\"x\r\n4,y\r\n", "t.csv, row 3: a quote opens a cell here, and none closes it"),
        ("a,b\nx,\"1,234\"\n", "t.csv, row 2: `1,234` may be 1234 or 1.234"),
        ("a;b\nx;1.234\n", "t.csv, row 2: `1.234` may be 1.234 or 1234"),
        ("a;b\nx;1.5\ny;2,5\n", "t.csv, row 3: `2,5` has another decimal mark than `1.5` in row 2"),
        (
            "a,b\n,kg\nx,1\ny,2\n",
            "t.csv, row 2: `kg` stands above a column of numbers, in a row that has none",
        ),
        ("a\0b", "t.csv is a binary file, not text"),
        ("%PDF-1.4", "t.csv is a PDF document, which Starling cannot read"),
    ] {
        assert_eq!(table(text), expected);
    }
    assert_eq!(shown("t.json", "{}", false), "t.json is no kind of data file that Starling reads");
    assert_eq!(shown("t.csv", "a", true), "`gray` is for a picture, and t.csv is none");
    let wide = "a,".repeat(4000) + "\n" + &"1\n".repeat(2500);
    assert!(table(&wide).ends_with("cells and rows together may number at most 10,000,000"));
}

fn workbook(rows: &str) -> Vec<u8> {
    two_sheets("hidden", "", rows)
}

fn two_sheets(state: &str, first: &str, rows: &str) -> Vec<u8> {
    let schemas = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{schemas}/{kind}" Target="{target}"/>"#)
    };
    let sheets = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    let parts = [
        (
            "_rels/.rels",
            format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml")),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{sheets}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{schemas}"><sheets><sheet name="Old" state="{state}" r:id="a"/>
                <sheet name="New" r:id="b"/></sheets></workbook>"#
            ),
        ),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{first}</sheetData></worksheet>")),
        ("xl/worksheets/b.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_gives_the_first_sheet_that_it_shows() {
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = [
        text("A1", "People"),
        text("B3", "id") + &text("C3", " pay ") + &text("D3", "sick?"),
        text("B4", "Zoë") + r#"<c r="C4"><f>2469/2</f><v>1234.5</v></c><c r="D4" t="b"><v>1</v></c>"#,
        text("B5", "bo") + &text("C5", "-0.25") + &text("D5", "false"),
        text("B7", "cy") + r#"<c r="C7" t="str"><f>""</f><v></v></c><c r="D7" t="b"><v>1</v></c>"#,
    ];
    let bytes = workbook(&rows.map(|cells| format!("<row>{cells}</row>")).concat());
    assert_eq!(shown("t.xlsx", &*bytes, false), PEOPLE);
    assert_eq!(*Data::new("t.csv", bytes.clone()).contents(false).unwrap().row_numbers, [3, 4, 5, 7]);
    assert!(shown("t.xlsx", &bytes[..200], false).starts_with("t.xlsx is no .xlsx workbook, or is damaged"));

    let [notes, names] = ["Exported last May", "id"].map(|cell| format!("<row>{}</row>", text("A1", cell)));
    let read = |first: &str, second: &str| shown("t.xlsx", two_sheets("visible", first, second), false);
    assert_eq!(read(&notes, &names), "t.xlsx: the sheet `Old` looks like notes on the table in `New`");
    assert_eq!(read(&notes, ""), r#"[["Exported last May"]]"#);
    assert_eq!(read(&names, &notes), r#"[["id"]]"#);

    let unworked = workbook(r#"<row><c r="A2"><f>1+1</f></c></row>"#);
    assert_eq!(shown("t.xlsx", unworked, false), "t.xlsx, row 2: a formula here has never been worked out");
    let far = workbook(&format!("<row>{}</row>", text("XFD1048576", "far")));
    assert_eq!(shown("t.xlsx", far, false), r#"[["far"]]"#);
}

#[test]
fn an_esri_grid_has_its_top_row_first() {
    let grid = |text: &str| shown("g.ASC", text, false);
    let expected = r#"[[1 2.5 ""] [4 5 -6]]"#;
    assert_eq!(
        grid("ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2.5 -9999\n4 5 -6\n"),
        expected
    );
    assert_eq!(grid("NROWS\t2\r\nNCOLS  3\r\nNODATA_value 0\r\n\r\n 1 2,5 0 4\r\n5 -6"), expected);
    assert_eq!(grid("ncols 3 nrows 2 nodata_value nan 1 2.5 nan 4 5 -6"), expected);
    for (text, expected) in [
        ("1 2\n3 4", "g.ASC lacks the header of an ESRI grid"),
        ("ncols 2\nnrows 1.5", "g.ASC, line 2: `nrows` needs a whole number above 0"),
        ("ncols 2\nnrows 2\n1 2\n3 x", "g.ASC, line 4: `x` is no number"),
        (
            "ncols 2\nnrows 2\n1 2\n3",
            "g.ASC ends in row 2 of its grid, but the header promises 2 rows of 2 cells",
        ),
        (
            "ncols 1\nnrows 2\n1\n2\n3",
            "g.ASC, line 5: the header promises 2 rows of 1 cells, and here are more",
        ),
        (
            "ncols 1e30 nrows 1e30",
            "g.ASC is too large: its cells and rows together may number at most 10,000,000",
        ),
    ] {
        assert_eq!(grid(text), expected);
    }
}

fn picture(color: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn a_picture_gives_colours_or_brightness() {
    use png::{BitDepth::*, ColorType::*};
    let colored = picture(Rgba, Eight, &[222, 48, 44, 255, 0, 0, 0, 255, 255, 255, 255, 255, 9, 9, 9, 0]);
    assert_eq!(shown("p.png", &*colored, false), r#"[[15 0] [9 ""]]"#);
    let lights = picture(Rgb, Eight, &[255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51]);
    assert_eq!(shown("p.png", lights, true), "[[0.299 0.587] [0.114 0.2]]");
    let deep = picture(Grayscale, Sixteen, &[0, 0, 0x33, 0x33, 255, 255, 0, 1]);
    assert_eq!(shown("p.png", deep, true), format!("[[0 0.2] [1 {}]]", 1.0 / 65535.0));
    assert_eq!(shown("p.png", picture(Grayscale, One, &[0x80, 0x40]), true), "[[1 0] [0 1]]");
    assert!(shown("p.png", &colored[..40], false).starts_with("p.png is no PNG picture, or is damaged"));
}

fn any_value() -> impl Strategy<Value = Value> {
    let number =
        prop_oneof![proptest::num::f64::NORMAL, (-99_999..99_999).prop_map(|n| f64::from(n) / 1000.0)];
    let leaf = prop_oneof![
        number.prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        r#"'?(true|=a|\[1\]|[-1 ,.%"\\a\[\]\n;]{0,5}[1a"])"#.prop_map(|text| text.trim().into()),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop::collection::vec(inner, 0..3).prop_map(|items| Value::List(List::new(items).unwrap()))
    })
}

proptest! {
    #[test]
    fn a_spelled_value_reads_back(values in prop::collection::vec(any_value(), 1..5)) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["who", "value"]).unwrap();
        values.iter().for_each(|value| writer.write_record(["0", &*spelled_cell(value)]).unwrap());
        let rows = Data::new("t.csv", writer.into_inner().unwrap()).contents(false).unwrap().rows;
        let second = |row: &Value| if let Value::List(row) = row { row.get(1).cloned() } else { None };
        prop_assert_eq!(rows.iter().skip(1).filter_map(second).collect::<Vec<_>>(), values);
    }

    #[test]
    fn exact_rows_read_back(rows in prop::collection::vec(prop::collection::vec(any_value(), 0..4), 0..4)) {
        let read = Data::new("rows", exact_file(&rows)).contents(false).unwrap().rows;
        prop_assert!(read.iter().cloned().eq(rows.iter().map(|row| Value::List(List::of(row).unwrap()))));
    }

    #[test]
    fn any_text_gives_even_rows_or_a_message(text in "(sep=)?[ab1.,;\t\"# %é\n\r-]{0,40}") {
        match Data::new("t.csv", text.into()).contents(false) {
            Ok(Contents { rows, .. }) => {
                let width = |row: &Value| if let Value::List(row) = row { row.len() } else { 0 };
                prop_assert!(rows.iter().all(|row| width(row) > 0 && width(row) == width(rows.get(0).unwrap())));
            }
            Err(message) => prop_assert!(Error::from(message).summary().starts_with("t.csv")),
        }
    }
}
