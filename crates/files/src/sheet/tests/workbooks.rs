use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

/// Shared strings 0 and 1 are `name` and `type`, and 2 is `string`. Style 1 pads to five digits, 2 is a date,
/// and 3 is a date in East Asian locales.
fn parts(worksheet: &str, string: &str) -> Vec<(String, String)> {
    let links = |kind: &str, ids: &[(&str, &str)]| {
        let link = |(id, path): &(&str, &str)| {
            format!(r#"<Relationship Id="{id}" Type="x/relationships/{kind}" Target="{path}"/>"#)
        };
        format!("<Relationships>{}</Relationships>", ids.iter().map(link).collect::<String>())
    };
    let sheets = r#"<sheet name="Old" state="hidden" r:id="b"/><sheet name="Cards" r:id="a"/>"#;
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="16"/><xf numFmtId="56"/>
        <xf numFmtId="81"/></cellXfs>"#;
    let strings = format!("<si><t>name</t></si><si><t>type</t></si><si><t>{string}</t></si>");
    let parts = [
        ("_rels/.rels", links("officeDocument", &[("w", "xl/book.xml")])),
        ("xl/_rels/book.xml.rels", links("worksheet", &[("a", "/xl/a.xml"), ("b", "b.xml")])),
        ("xl/book.xml", format!("<workbook><sheets>{sheets}</sheets></workbook>")),
        ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/a.xml", format!("<worksheet><sheetData>{worksheet}</sheetData></worksheet>")),
    ];
    parts.map(|(path, xml)| (path.to_owned(), xml)).into()
}

fn packed(parts: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        archive.start_file(path, options).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn workbook(worksheet: &str, string: &str) -> Vec<u8> {
    packed(parts(worksheet, string))
}

/// A workbook of one card, with one replacement in its XML.
fn edited(from: &str, to: &str) -> Vec<u8> {
    packed(parts(&one_card("text", ""), "A").into_iter().map(|(path, xml)| (path, xml.replace(from, to))))
}

/// A worksheet of one card, in row 5, with one more column.
fn one_card(column: &str, cell: &str) -> String {
    format!(
        r#"<row r="2"><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>{column}</v></c></row>
        <row r="5"><c t="s"><v>2</v></c><c t="inlineStr"><is><t>unit</t></is></c>{cell}</row>"#
    )
}

#[test]
fn a_workbook_from_another_program_reads_as_its_csv() {
    let sheet =
        read(include_bytes!("../../../tests/fixtures/cards.xlsx"), Charset::default(), target()).unwrap();
    assert_eq!(sheet.rows, rows(layout::CLEAN));
    assert!(sheet.warnings[0].message.starts_with("Only the worksheet `Cards` is read, not `Notes`."));
}

#[test]
fn part_names_in_any_spelling_and_an_overstated_dimension_are_read() {
    let renamed = |rename: fn(&str) -> String| {
        packed(parts(&one_card("text", ""), "A").into_iter().map(|(path, xml)| (rename(&path), xml)))
    };
    let files = [
        renamed(str::to_uppercase),
        renamed(|path| path.replace('/', "\\")),
        edited("<sheetData>", r#"<dimension ref="A1:XFD1048576"/><sheetData>"#),
    ];
    for file in files {
        assert_eq!(rows(file), rows("name,type\nA,unit"));
    }
}

#[test]
fn cells_read_as_the_spreadsheet_shows_them() {
    let cells = [
        ("id", r#"<c s="1"><v>1001</v></c>"#, "01001"),
        ("cost", "<c><f>0.3/0.1</f><v>2.9999999999999996</v></c>", "3"),
        ("unique", r#"<c t="b"><v>1</v></c>"#, "yes"),
        (
            "text",
            r#"<c t="inlineStr"><is><r><t xml:space="preserve">R&amp;R </t></r><r><t>a_x000D_b</t></r><rPh><t>no</t></rPh></is></c>"#,
            "\"R&R a\nb\"",
        ),
    ];
    for (column, cell, text) in cells {
        assert_eq!(
            rows(workbook(&one_card(column, cell), "A")),
            rows(format!("name,type,{column}\nA,unit,{text}"))
        );
    }
}

#[test]
fn a_date_an_error_or_a_formula_without_a_result_is_a_fault() {
    for cell in [
        r#"<c s="2"><v>45000</v></c>"#,
        r#"<c s="3"><v>45000</v></c>"#,
        r#"<c s="4"><v>45000</v></c>"#,
        r#"<c s="9"><v>45000</v></c>"#,
        r#"<c t="e"><v>#REF!</v></c>"#,
        "<c><f>1+1</f><v/></c>",
    ] {
        assert_eq!(places(workbook(&one_card("faction", cell), "A")), "5 faction", "{cell}");
    }
}

#[test]
fn an_inspection_says_why_it_leaves_out_a_column_of_dates() {
    let file = workbook(&one_card("edited", r#"<c s="2"><v>45000</v></c>"#), "A");
    let found = inspect(&file, InspectOptions::default()).unwrap();
    let dates = found.columns.iter().find(|column| column.header == "edited").unwrap();
    assert_eq!((dates.proposed.as_str(), dates.unreadable_cells), ("", 1));
    assert!(found.warnings[0].to_string().starts_with("Row 5, column edited: The column is left out."));
    assert!(found.warnings[0].message.contains("date"));
}

/// A workbook of worksheets, each with its name and its rows as CSV without quotes.
fn worksheets(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut parts = parts("", "");
    let mut names = String::new();
    let mut links = String::new();
    for (index, (name, csv)) in sheets.iter().enumerate() {
        let cell = |text: &str| format!(r#"<c t="str"><v>{text}</v></c>"#);
        let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
        let rows: String = csv.lines().map(row).collect();
        parts.push((
            format!("xl/{index}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        names += &format!(r#"<sheet name="{name}" r:id="s{index}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{index}" Type="x/relationships/worksheet" Target="{index}.xml"/>"#
        );
    }
    parts[1].1 = format!("<Relationships>{links}</Relationships>");
    parts[2].1 = format!("<workbook><sheets>{names}</sheets></workbook>");
    packed(parts)
}

#[test]
fn a_worksheet_can_be_chosen_or_all_be_read() {
    let file = worksheets(&[
        ("To do", "Buy sleeves"),
        ("Units", "name,cost\nOar,1"),
        ("Crew", "Title,type\nCook,unit"),
    ]);
    let chosen = |worksheet| read(&file, Charset::default(), Target { worksheet, ..target() });
    let names =
        |worksheet| Vec::from_iter(chosen(worksheet).unwrap().rows.into_iter().map(|row| row.face.name));
    assert_eq!(names(None), ["Oar"]);
    assert_eq!(names(Some("crew")), ["Cook"]);
    assert_eq!(names(Some("*")), ["Oar", "Cook"]);
    assert_eq!(chosen(Some("Crew")).unwrap().warnings, []);
    assert!(chosen(Some("Ships")).unwrap_err().to_string().ends_with("It has `To do`, `Units` and `Crew`."));

    let twice = worksheets(&[("A", "name,type\nOar,unit"), ("B", "name,type\nOar,unit")]);
    let refusal = read(&twice, Charset::default(), Target { worksheet: Some("*"), ..target() }).unwrap_err();
    assert!(
        refusal.to_string().contains("In the worksheet `A`: Row 2 of `B` is also named `Oar`."),
        "{refusal}"
    );
}

#[test]
fn worksheets_without_a_type_column_are_proposed_as_types() {
    let file = worksheets(&[
        ("Notes", "Buy sleeves"),
        ("Gear", "Name,Cost\nOar,1"),
        ("Crew", "Name,Wage,Cost\nCook,2,X"),
    ]);
    let found = inspect(&file, InspectOptions { worksheet: Some("*"), ..InspectOptions::default() }).unwrap();
    assert_eq!(json!(found.system.types), json!({"Gear": "main", "Crew": "main"}));
    assert_eq!(json!(found.system.attributes), json!({"cost": "integer", "wage": "integer"}));
    assert_eq!((found.cards, found.faults), (2, vec![]));

    let own_headers = worksheets(&[
        ("Foes", "Qty,Monster,Text\n2,Rat,Bites.\n1,Bat,Flies.\n3"),
        ("Loot", "Qty,Item,Text\n1,Coin,Shiny."),
    ]);
    let found =
        inspect(&own_headers, InspectOptions { worksheet: Some("*"), ..InspectOptions::default() }).unwrap();
    assert_eq!(
        (found.cards, json!(found.system.sheet)),
        (3, json!({"columns": {"Monster": "name", "Item": "name"}, "skip_unnamed": true}))
    );

    let first = inspect(&file, InspectOptions::default()).unwrap();
    assert_eq!((first.worksheet.as_deref(), first.worksheets.len(), first.cards), (Some("Gear"), 3, 1));
}

/// Rewrites the size that the archive's directory claims for its last part.
fn claiming(mut workbook: Vec<u8>, size: usize) -> Vec<u8> {
    let entry = workbook.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    workbook[entry + 24..entry + 28].copy_from_slice(&u32::try_from(size).unwrap().to_le_bytes());
    workbook
}

#[test]
fn a_workbook_past_a_limit_is_refused() {
    let card = one_card("text", "");
    let repeats = format!("<row>{}</row>", r#"<c t="s"><v>2</v></c>"#.repeat(65));
    let files = [
        claiming(workbook(&card, "A"), MAX_UNPACKED_BYTES),
        edited("</sheets>", &r#"<sheet name="More" state="hidden" r:id="b"/>"#.repeat(1000)),
        edited(
            "<cellXfs>",
            &format!(r#"<fonts><font><name val="{}"/></font></fonts><cellXfs>"#, "a".repeat(300)),
        ),
        workbook(&one_card("text", r#"<c r="XFD5"><v>1</v></c>"#), "A"),
        workbook(&format!("{card}{repeats}"), &"a".repeat(1 << 20)),
    ];
    for file in files {
        let refusal = read(&file, Charset::default(), target());
        assert!(matches!(refusal, Err(SheetError::TooLarge(_))), "{refusal:?}");
    }
    assert!(matches!(
        read(&claiming(workbook(&card, "A"), 10), Charset::default(), target()),
        Err(SheetError::Unreadable(_))
    ));
}
