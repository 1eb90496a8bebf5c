//! Small spreadsheets of each format, with a stray cell far from the table.

use std::io::{Cursor, Write};

use whyso_core::limits;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::*;

/// A cell's row and column, from 0. Each holds the number 7.
type Place = (u32, u32);

const TABLE: [Place; 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods_of(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><table:table table:name=\"S\">{rows}</table:table></office:document-content>"
    );
    zip_of(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

fn ods_row(rows: u32, cells: &[(u32, bool)]) -> String {
    let cell = |&(columns, is_filled): &(u32, bool)| {
        let value = if is_filled { "office:value-type=\"float\" office:value=\"7\"" } else { "" };
        format!("<table:table-cell table:number-columns-repeated=\"{columns}\" {value}/>")
    };
    let cells: String = cells.iter().filter(|(columns, _)| *columns > 0).map(cell).collect();
    format!("<table:table-row table:number-rows-repeated=\"{rows}\">{cells}</table:table-row>")
}

/// As LibreOffice does, it ends with empty rows as far as a sheet goes.
fn ods(stray: Option<Place>) -> Vec<u8> {
    let far =
        stray.map(|(row, column)| ods_row(row - 2, &[(1024, false)]) + &ods_row(1, &[(column, false), (1, true)]));
    ods_of(
        &(ods_row(2, &[(2, true), (1022, false)]) + &far.unwrap_or_default() + &ods_row(1_048_000, &[(1024, false)])),
    )
}

fn xlsx(stray: Option<Place>) -> Vec<u8> {
    let cell = |(row, column): Place| {
        let letters: String =
            [column / 26, column % 26 + 1].iter().filter(|&&at| at > 0).map(|&at| char::from(64 + at as u8)).collect();
        format!("<row r=\"{0}\"><c r=\"{letters}{0}\"><v>7</v></c></row>", row + 1)
    };
    let sheet = format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        TABLE.into_iter().chain(stray).map(cell).collect::<String>()
    );
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |to: &str, target: &str| {
        format!("<Relationships><Relationship Id=\"r\" Type=\"{kind}/{to}\" Target=\"{target}\"/></Relationships>")
    };
    let book = format!(
        "<workbook xmlns:r=\"{kind}\"><sheets><sheet name=\"S\" sheetId=\"1\" r:id=\"r\"/></sheets></workbook>"
    );
    zip_of(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/s.xml").as_bytes()),
        ("xl/worksheets/s.xml", sheet.as_bytes()),
    ])
}

fn xlsb(stray: Option<Place>) -> Vec<u8> {
    let record =
        |kind: u8, body: &[u8]| [&[kind, 1][..1 + usize::from(kind > 127)], &[body.len() as u8], body].concat();
    let cell = |(row, column): Place| {
        [record(0, &row.to_le_bytes()), record(5, &[&column.to_le_bytes()[..], &[0; 4], &7_f64.to_le_bytes()].concat())]
            .concat()
    };
    let cells: Vec<u8> = TABLE.into_iter().chain(stray).flat_map(cell).collect();
    let names = [&[0; 8][..], b"\x01\0\0\0r\0", b"\x01\0\0\0S\0"].concat();
    zip_of(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("xl/workbook.bin", &[record(0x9C, &names), record(0x90, &[]), record(0x84, &[])].concat()),
        (
            "xl/_rels/workbook.bin.rels",
            b"<Relationships><Relationship Id=\"r\" Target=\"worksheets/s.bin\"/></Relationships>",
        ),
        ("xl/worksheets/s.bin", &[record(0x94, &[0; 16]), record(0x91, &[]), cells, record(0x92, &[])].concat()),
    ])
}

fn xls(stray: Option<Place>) -> Vec<u8> {
    let record = |kind: u16, body: &[u8]| [&kind.to_le_bytes()[..], &(body.len() as u16).to_le_bytes(), body].concat();
    let cell = |(row, column): Place| {
        record(
            0x203,
            &[&(row as u16).to_le_bytes()[..], &(column as u16).to_le_bytes(), &[0; 2], &7_f64.to_le_bytes()].concat(),
        )
    };
    let (begin, end) = (|kind: u8| record(0x809, &[0, 6, kind, 0]), record(0xA, &[]));
    // The sheet begins after the workbook's own three records, which take 25 bytes.
    let book = [begin(5), record(0x85, &[25, 0, 0, 0, 0, 0, 1, 0, b'S']), end.clone()].concat();
    let sheet = [begin(0x10), TABLE.into_iter().chain(stray).flat_map(cell).collect(), end].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&[book, sheet].concat()).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn a_far_stray_cell_is_refused_in_every_format() {
    let far = [(999_999, 0), (999_999, 99)];
    type Maker = fn(Option<Place>) -> Vec<u8>;
    let formats: [(Maker, _); 4] = [(ods, far), (xlsx, far), (xlsb, far), (xls, [(65_535, 30), (65_535, 255)])];
    for (book, places) in formats {
        assert_eq!(read(book(None), Kind::Table, &["header=false"]).0.len(), 2);
        assert_eq!(read(book(Some((5000, 1))), Kind::Table, &["header=false"]).0.len(), 3);
        for place in places {
            assert_says(&refusal(book(Some(place)), Kind::Table, &[]), &["nearly empty", limits::SHEET.hint]);
        }
    }
}

#[test]
fn repeats_in_an_ods_file_count_as_unpacking() {
    assert_says(&refusal(ods_of(&ods_row(1_000_000, &[(99, true)])), Kind::Table, &[]), &[limits::PACKING.stated]);
    assert_eq!(read(ods_of(&ods_row(1000, &[(9, true)])), Kind::Table, &["header=false"]).0.len(), 1000);
}
