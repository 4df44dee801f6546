use super::*;
use crate::diagnostic::Error;
use proptest::prelude::*;

/// The rows as a program would write them, or the message.
pub(super) fn shown(file: &str, bytes: impl Into<Vec<u8>>, gray: bool) -> String {
    match Data::new(file, bytes.into()).contents(gray) {
        Ok(contents) => Value::List(contents.rows).literal(),
        Err(message) => Error::from(message).summary(),
    }
}

fn table(text: &str) -> String {
    shown("t.csv", text, false)
}

pub(super) const PEOPLE: &str =
    r#"[["id" "pay" "sick?"] ["Zoë" 1234.5 true] ["bo" -0.25 false] ["cy" "" true]]"#;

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
        clean.replace("-0.25", "(0.25)"),
        clean.replace("-0.25", "0.25-"),
        format!("People of the town,,\nYear,2020,\n,,\n{clean}"),
        format!("People, by town\n\n{clean}"),
        clean.replace(",,", ",NA,"),
        format!("% one\n#two\n{}# three, and last\n", clean.replacen("\nbo", "\n# a gap\nbo", 1)),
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
        ("a,b\nx,NA\ny,1\nsum,2\n", r#"[["a" "b"] ["x" ""] ["y" 1] ["sum" 2]]"#),
        ("a,b,c\nAhn,31,0\nSum,12,0\n", r#"[["a" "b" "c"] ["Ahn" 31 0] ["Sum" 12 0]]"#),
        ("a,b\n#f00,1\n# 5,2\n", r##"[["a" "b"] ["#f00" 1] ["# 5" 2]]"##),
        ("#,% sick\n1,2\n", r##"[["#" "% sick"] [1 2]]"##),
        ("% sick,town\n1,x\n", r#"[["% sick" "town"] [1 "x"]]"#),
        ("a,b,c\nx,1,2\n% sick,3,\n", r#"[["a" "b" "c"] ["x" 1 2] ["% sick" 3 ""]]"#),
        ("tag\n#a\n# b\n", r##"[["tag"] ["#a"] ["# b"]]"##),
        ("Our pay\n\npay\n1\n", r#"[["pay"] [1]]"#),
        (",2019,2020\n0,5,6\n1,7,8\n", r#"[["" 2019 2020] [0 5 6] [1 7 8]]"#),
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

/// The values of a column with these cells, beside one that numbers the rows.
fn column(cells: &str) -> String {
    let text: String = cells.split(' ').map(|cell| format!("1,{cell}\n")).collect();
    table(&format!("n,x\n{text}")).replace(r#"[["n" "x"] "#, "").replace("[1 ", "").replace(']', "")
}

#[test]
fn a_column_has_one_type() {
    for (cells, expected) in [
        ("1 NA 2.5 n/a - NaN", r#"1 "" 2.5 "" "" """#),
        ("NA FR DE", r#""NA" "FR" "DE""#),
        ("7 true 1.50 b", r#""7" "true" "1.50" "b""#),
        ("TRUE NA false", r#"true "" false"#),
        ("007 012", "7 12"),
        ("0412 412 0977", r#""0412" "412" "0977""#),
        ("2.5 2.50", "2.5 2.5"),
        ("0-4 5-84 85-", r#""0-4" "5-84" "85-""#),
        ("12.50- 3", "-12.5 3"),
        ("1 2 3 '4 X", r#""1" "2" "3" "4" "X""#),
        ("1 2 3 4 1234567890123456789", r#""1" "2" "3" "4" "1234567890123456789""#),
        ("192.168.100.200 1.5", r#""192.168.100.200" "1.5""#),
        ("81 82 83 84 85-", "t.csv, row 6: `85-` is text in a column of numbers"),
        ("1 l2 3 4 5", "t.csv, row 3: `l2` is text in a column of numbers"),
        ("1 #DIV/0!", "t.csv, row 3: `#DIV/0!` is a spreadsheet's error"),
    ] {
        assert_eq!(column(cells), expected);
    }
}

#[test]
fn a_grid_keeps_every_row_and_column_but_its_labels() {
    for (text, expected) in [
        (",,\n,5,6\n,7,8\n", r#"[["" "" ""] ["" 5 6] ["" 7 8]]"#),
        ("5,,\n,,\n\n7,NA,\n,,\n\n", r#"[[5 "" ""] ["" "" ""] [7 "" ""] ["" "" ""]]"#),
        ("\t5\t6\n\t7\t8\n", r#"[["" 5 6] ["" 7 8]]"#),
        (",5,4\n9,7,8\n9,1,1\n", r#"[["" 5 4] [9 7 8] [9 1 1]]"#),
        ("Depth\n# in metres\n1,2,7\n3,4,8\n", "[[1 2 7] [3 4 8]]"),
        (",0,1,2\n0,40,50,60\n1,70,80,90\n", "[[40 50 60] [70 80 90]]"),
        (",1,2\n1,,\n2,5,\n", r#"[["" ""] [5 ""]]"#),
        (",0.5,1,1.5\n30,1,2,3\n20,4,5,6\n10,7,8,9\n", "[[1 2 3] [4 5 6] [7 8 9]]"),
        ("0,1,2\n3,4,5\n", "[[0 1 2] [3 4 5]]"),
        ("0,1,2\n1,5,9\n", "[[0 1 2] [1 5 9]]"),
        ("0,1,2\n40,50,60\n", "t.csv, row 1: these numbers may be labels of the columns, or cells"),
        (",5,9\n10,1,1\n30,2,2\n", "t.csv, row 1: these numbers may be labels of the columns, or cells"),
        ("Depth,\n,\n1,2\n", "t.csv, row 2: this empty row may belong to the title or to the grid"),
    ] {
        assert_eq!(table(text), expected, "{text}");
    }
}

#[test]
fn spaces_and_tabs_part_the_cells_of_an_edge_list() {
    for (file, text, expected) in [
        ("t.edgelist", "0 1 0.5\n1 3 2.0\n", "[[0 1 0.5] [1 3 2]]"),
        ("t.edgelist", "0 1 {}\n1 3 {'weight': 2}\n", r#"[[0 1 ""] [1 3 2]]"#),
        ("t.edges", "% sym, unweighted\n% 2 4\n0 1\n# half \"way\n1 3\n", "[[0 1] [1 3]]"),
        ("t.txt", "# Nodes: 3 Edges: 2\n# From\tTo\n0\t1\n1\t3\n", r#"[["From" "To"] [0 1] [1 3]]"#),
        ("t.ncol", "#contacts, by day\nann bo\nbo \"Old Cy\"\n", r#"[["ann" "bo"] ["bo" "Old Cy"]]"#),
        ("t.txt", "# age savings\n31 900\n58 40\n", r#"[["age" "savings"] [31 900] [58 40]]"#),
        ("t.dat", "#age savings\n31 1,5\n", r#"[["age" "savings"] [31 1.5]]"#),
        ("t.txt", "Folk of the town\n\nage savings\n31 900\n", r#"[["age" "savings"] [31 900]]"#),
        ("t.txt", "0   2\n0   5\n1\t4\n2\t3\n3\t5\n", "[[0 2] [0 5] [1 4] [2 3] [3 5]]"),
        ("t.csv", "# from,to\nann,bo\nbo,cy\n", r#"[["from" "to"] ["ann" "bo"] ["bo" "cy"]]"#),
        (
            "t.txt",
            "ann bo\nbo\tcy\ncy\tdi\n",
            "t.txt, row 1: `ann bo` has spaces where the other rows have tabs",
        ),
        (
            "t.txt",
            "town\nHill\nOld Town\n",
            "t.txt, row 3: `Town` stands in column 2, but row 1 names only 1",
        ),
        ("t.txt", "a b c\n1 2 3\n4 6\n", "t.txt, row 3: this has 2 of the 3 cells of row 1"),
    ] {
        assert_eq!(shown(file, text, false), expected, "{text}");
    }
}

#[test]
fn stored_data_keep_their_values_and_row_numbers() {
    let data = Data::new("t.csv", "Pay\n\nid,pay\n0412,NA\n412,2\n".into());
    let stored = Data::from_store("t.csv", data.to_store().unwrap()).contents(false).unwrap();
    assert_eq!(Value::List(stored.rows).literal(), r#"[["id" "pay"] ["0412" ""] ["412" 2]]"#);
    assert_eq!(*stored.row_numbers, [3, 4, 5]);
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
        (
            "a,b\nCode,\"Homes, all\"\nx,120\ny,85\n",
            "t.csv, row 2: `Homes, all` stands above a column of numbers, in a row that has none",
        ),
        ("a,b\nx,1\ny,2\nTotal,3\n", "t.csv, row 4: `Total` looks like the total of the rows above"),
        ("a,b\nx,1\n\nOld Town\n", "t.csv, row 4: `Old Town` may be a note or a row of the table"),
        ("a,b\nx,1\n\nc,d,e\nu,v,2\nu,w,3\n", "t.csv, row 4: `e` stands in column 3, but row 1 names only 2"),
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

#[test]
fn an_esri_grid_has_its_top_row_first() {
    let grid = |text: &str| shown("g.ASC", text, false);
    let expected = r#"[[1 2.5 ""] [4 5 -6]]"#;
    assert_eq!(
        grid("ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2.5 -9999\n4 5 -6\n"),
        expected
    );
    assert_eq!(grid("NROWS\t2\r\nNCOLS  3\r\nNODATA_value 0\r\n\r\n 1 2,5 0 4\r\n5 -6"), expected);
    assert_eq!(grid("ncols 3 nrows 2 nodata_value null 1 2.5 null 4 5 -6"), expected);
    assert_eq!(grid("ncols 2 nrows 1 nodata_value null null 4"), r#"[["" 4]]"#);
    assert_eq!(grid("ncols 3 nrows 2 nodata_value -3.4e+38 1 2.5 -3.3999999521443642e+38 4 5 -6"), expected);
    assert_eq!(
        grid("ncols 3 nrows 2 nodata_value -3.40282e+38 1 2.5 -3.4028234663852886e+38 4 5 -6"),
        expected
    );
    assert_eq!(grid("ncols 3 nrows 2 nodata_value -999.9 1 2.5 -999.90002441 4 5 -6"), expected);
    assert_eq!(grid("ncols 1 nrows 1 nodata_value 2147483647 2147483646"), "[[2147483646]]");
    assert_eq!(shown("g.txt", "ncols 3\nnrows 2\n1 2.5 -9999\n4 5 -6", false), expected);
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
        writer.write_record(["step", "who", "value"]).unwrap();
        values.iter().for_each(|value| writer.write_record(["0", "0", &*spelled_cell(value)]).unwrap());
        let rows = Data::new("t.csv", writer.into_inner().unwrap()).contents(false).unwrap().rows;
        let third = |row: &Value| if let Value::List(row) = row { row.get(2).cloned() } else { None };
        prop_assert_eq!(rows.iter().skip(1).filter_map(third).collect::<Vec<_>>(), values);
    }

    #[test]
    fn exact_rows_read_back(rows in prop::collection::vec(prop::collection::vec(any_value(), 0..4), 0..4)) {
        let read = Data::new("rows", exact_file(&rows)).contents(false).unwrap().rows;
        prop_assert!(read.iter().cloned().eq(rows.iter().map(|row| Value::List(List::of(row).unwrap()))));
    }

    #[test]
    fn any_text_gives_even_rows_or_a_message(text in "(sep=)?[ab01.,;\t\"# %{}é\n\r-]{0,40}", file in "t\\.(csv|txt)") {
        match Data::new(&file, text.into()).contents(false) {
            Ok(Contents { rows, .. }) => {
                let width = |row: &Value| if let Value::List(row) = row { row.len() } else { 0 };
                prop_assert!(rows.iter().all(|row| width(row) > 0 && width(row) == width(rows.get(0).unwrap())));
            }
            Err(message) => prop_assert!(Error::from(message).summary().starts_with(&file)),
        }
    }
}
