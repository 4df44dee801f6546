use crate::data::Data;
use crate::data::tests::{PEOPLE, shown};
use std::io::{Cursor, Write};

fn workbook(rows: &str) -> Vec<u8> {
    two_sheets("hidden", "", rows)
}

fn two_sheets(state: &str, first: &str, rows: &str) -> Vec<u8> {
    zipped(parts(state, first, rows))
}

/// A workbook of one sheet, with a text of its XML replaced.
fn edited(rows: &str, old: &str, new: &str) -> Vec<u8> {
    zipped(parts("hidden", "", rows).map(|(name, text)| (name, text.replace(old, new))))
}

fn text(at: &str, text: &str) -> String {
    format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn number(at: &str, number: f64) -> String {
    format!(r#"<c r="{at}"><v>{number}</v></c>"#)
}

fn rows(rows: &[String]) -> String {
    rows.iter().map(|cells| format!("<row>{cells}</row>")).collect()
}

fn parts(state: &str, first: &str, rows: &str) -> [(&'static str, String); 7] {
    let schemas = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{schemas}/{kind}" Target="{target}"/>"#)
    };
    let sheets = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    [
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
        ("xl/sharedStrings.xml", r#"<sst uniqueCount="0"></sst>"#.to_owned()),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>"#.to_owned(),
        ),
    ]
}

fn zipped(parts: impl IntoIterator<Item = (&'static str, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_gives_the_first_sheet_that_it_shows() {
    let rows = [
        text("A1", "People"),
        text("B3", "id") + &text("C3", " pay ") + &text("D3", "sick?"),
        text("B4", "Zoë") + r#"<c r="C4"><f>2469/2</f><v>1234.5</v></c><c r="D4" t="b"><v>1</v></c>"#,
        text("B5", "bo") + &number("C5", -0.25) + r#"<c r="D5" t="b"><v>0</v></c>"#,
        text("B7", "cy") + r#"<c r="C7" t="str"><f>""</f><v></v></c><c r="D7" t="b"><v>1</v></c>"#,
    ];
    let bytes = workbook(&rows.map(|cells| format!("<row>{cells}</row>")).concat());
    assert_eq!(shown("t.xlsx", &*bytes, false), PEOPLE);
    assert_eq!(*Data::new("t.csv", bytes.clone()).contents(false).unwrap().row_numbers, [3, 4, 5, 7]);
    assert!(
        shown("t.xlsx", &bytes[..200], false)
            .starts_with("t.xlsx is no .xlsx or .ods workbook, or is damaged")
    );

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
fn a_text_cell_is_text_and_a_grid_begins_at_the_corner() {
    let cells = [
        text("A1", "code") + &text("B1", "n"),
        text("A2", "0412") + &number("B2", 1.234),
        text("A3", "7") + &text("B3", "NA"),
    ];
    assert_eq!(shown("t.xlsx", workbook(&rows(&cells)), false), r#"[["code" "n"] ["0412" 1.234] ["7" ""]]"#);
    let pasted = rows(&[text("A1", "pay"), number("A2", 3.0), text("A3", "1,5")]);
    assert_eq!(
        shown("t.xlsx", workbook(&pasted), false),
        "t.xlsx, row 3: `1,5` is text in a column of numbers"
    );
    let island = rows(&[number("B2", 5.0), r#"<c r="C3" t="inlineStr"/>"#.to_owned()]);
    assert_eq!(shown("t.xlsx", workbook(&island), false), r#"[["" "" ""] ["" 5 ""] ["" "" ""]]"#);
}

#[test]
fn formulas_must_have_their_results() {
    let formulas = |second: u8| {
        rows(&[format!(r#"<c r="A1"><f>1-1</f><v>0</v></c><c r="B1"><f>B2</f><v>{second}</v></c>"#)])
    };
    let to_calculate = |rows: &str| {
        shown("t.xlsx", edited(rows, "</sheets>", r#"</sheets><calcPr fullCalcOnLoad="1"/>"#), false)
    };
    assert_eq!(to_calculate(&formulas(0)), "t.xlsx, row 1: a formula here has never been worked out");
    assert_eq!(to_calculate(&formulas(5)), "[[0 5]]");
    assert_eq!(shown("t.xlsx", workbook(&formulas(0)), false), "[[0 0]]");
    let spilled = rows(&[number("A4", 1.0) + r#"<c r="B4" t="e"><v>#SPILL!</v></c>"#]);
    assert_eq!(
        shown("t.xlsx", workbook(&spilled), false),
        "t.xlsx, row 4: a cell in this row or the next holds the error `#SPILL!`"
    );
}

#[test]
fn a_merged_cell_holds_for_all_that_it_covers_unless_it_is_a_title() {
    let cells = [
        text("A1", "Towns"),
        text("A2", "land") + &text("B2", "n"),
        text("A3", "fr") + &number("B3", 1.0),
        number("B4", 2.0),
        text("A5", "de") + &number("B5", 3.0),
    ];
    let merged = r#"</sheetData><mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A3:A5"/></mergeCells>"#;
    assert_eq!(
        shown("t.xlsx", edited(&rows(&cells), "</sheetData>", merged), false),
        r#"[["land" "n"] ["fr" 1] ["fr" 2] ["de" 3]]"#
    );
}

#[test]
fn early_dates_and_negative_durations_are_spelled_rightly() {
    // Day 0 is 30 December 1899, and the year 1899 had 365 days.
    for (style, days, expected) in [
        (1, 45352.0, "2024-03-01"),
        (1, -365.0, "1898-12-30"),
        (1, -1.75, "1899-12-28 06:00:00"),
        (2, -0.0625, "-01:30:00"),
        (2, 1.5, "36:00:00"),
    ] {
        let cell = format!(r#"<row><c r="A1" s="{style}"><v>{days}</v></c></row>"#);
        assert_eq!(shown("t.xlsx", workbook(&cell), false), format!(r#"[["{expected}"]]"#));
    }
}

#[test]
fn a_count_that_a_workbook_claims_reserves_no_memory() {
    let formula = r#"<row><c r="A1"><f t="shared" ref="A1:A2" si="4000000000">1</f><v>1</v></c></row>"#;
    for bytes in [edited("", r#"uniqueCount="0""#, r#"uniqueCount="4000000000""#), workbook(formula)] {
        assert!(shown("t.xlsx", bytes, false).ends_with("at most 10,000,000 shared strings or formulas"));
    }
}

fn open_document(rows: &str) -> String {
    format!(
        r#"<o:document-content><s:style s:name="off"><s:table-properties t:display="false"/></s:style><o:spreadsheet>
        <t:table t:style-name="off"><t:table-row><t:table-cell o:value="9"/></t:table-row></t:table>
        <t:table t:name="New">{rows}<t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="1024"/></t:table-row>
        </t:table></o:spreadsheet></o:document-content>"#
    )
}

#[test]
fn an_open_document_reads_as_a_workbook_does() {
    let read = |content: String| shown("t.ods", zipped([("content.xml", content)]), false);
    let text =
        |text: &str| format!(r#"<t:table-cell o:value-type="string"><x:p>{text}</x:p></t:table-cell>"#);
    let header = ["id", "n", "m", "when"].map(text).concat();
    let cells = r#"<t:table-cell t:number-rows-spanned="2"><o:annotation><x:p>Ask!</x:p></o:annotation>
        <x:p>A<x:s x:c="2"/>&amp; <x:span>B</x:span></x:p></t:table-cell>
        <t:table-cell o:value="0.25" t:number-columns-repeated="2"><x:p>25%</x:p></t:table-cell>
        <t:table-cell o:date-value="1850-03-01T00:00:00"/></t:table-row>
        <t:table-row><t:covered-table-cell/><t:table-cell o:value="1"/><t:table-cell/><t:table-cell o:time-value="-PT01H30M00S"/>"#;
    let content =
        open_document(&format!("<t:table-row>{header}</t:table-row><t:table-row>{cells}</t:table-row>"));
    assert_eq!(
        read(content.clone()),
        r#"[["id" "n" "m" "when"] ["A  & B" 0.25 0.25 "1850-03-01"] ["A  & B" 1 "" "-01:30:00"]]"#
    );
    let cut = content[..content.find("<t:covered").unwrap()].to_owned();
    assert!(read(cut).starts_with("t.ods is no .xlsx or .ods workbook, or is damaged"));
    let vast = r#"<t:table-row t:number-rows-repeated="4000000000"><t:table-cell o:value="1" t:number-columns-repeated="9999"/></t:table-row>"#;
    assert!(read(open_document(vast)).starts_with("t.ods is too large"));
}
