use std::{fs, io::Write};

use flate2::{Compression, write::GzEncoder};
use whyso_core::limits::{self, Limit};
use zip::CompressionMethod;

use crate::{containers::zipped, *};

#[track_caller]
fn assert_past(error: Error, limit: Limit) {
    assert_says(&error, &[&format!("more than {}", limit.stated), limit.hint]);
}

#[test]
fn the_docs_state_every_limit() {
    let docs = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/limits.md")).unwrap();
    assert!(limits::ALL.iter().all(|limit| docs.contains(&format!("| {}", limit.stated))));
}

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    let sparse = file(CLEAN);
    sparse.as_file().set_len(limits::TABLE.most + 1).unwrap();
    assert_past(read_path(sparse.path(), Kind::Table, &[]).unwrap_err(), limits::TABLE);
    assert_past(whyso_tables::read_text(sparse.path()).unwrap_err(), limits::TEXT);
    assert_past(whyso_tables::read_id_map(sparse.path()).unwrap_err(), limits::WHOLE);
}

#[test]
fn what_unpacks_beyond_reason_is_refused_early() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&[b'a'; 1_000_000]).unwrap();
    assert_past(refusal(packer.finish().unwrap().repeat(20), Kind::Table, &[]), limits::PACKING);
    let members = [("[Content_Types].xml", ""), ("xl/sharedStrings.xml", &" ".repeat(17_000_000))];
    assert_past(refusal(zipped(&members, CompressionMethod::DEFLATE), Kind::Table, &[]), limits::PACKING);
}

#[test]
fn width_and_depth_have_limits() {
    let row = |width: usize| vec!["a"; width].join(",") + "\n";
    assert_past(refusal(row(30_000).repeat(2), Kind::Table, &[]), limits::COLUMNS);
    let names = whyso_tables::columns(file(row(20_000)).path(), &options(&["header=true"])).unwrap();
    assert_eq!(names[19_999], "a (20000)");

    let nested = |depth: usize| format!("{{\"a\": \"[[\", \"b\": {}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read(nested(63), Kind::Table, &[]).0.len(), 1);
    assert_past(refusal(nested(64), Kind::Table, &[]), limits::NESTING);
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("a/".repeat(9))).unwrap();
    assert_past(read_path(folder.path(), Kind::Table, &[]).unwrap_err(), limits::FOLDERS);
}

#[test]
fn a_sheet_with_a_far_stray_cell_is_refused() {
    let refusal_at = |row: u32| {
        let mut book = zip::ZipArchive::new(fs::File::open(fixture("workbook.xlsx")).unwrap()).unwrap();
        let stray = format!("<row r=\"{row}\"><c r=\"XFD{row}\"><v>1</v></c></row></sheetData>");
        let count = book.len();
        let member = |at| {
            let entry = book.by_index(at).unwrap();
            (entry.name().unwrap().to_string(), std::io::read_to_string(entry).unwrap().replace("</sheetData>", &stray))
        };
        let members: Vec<(String, String)> = (0..count).map(member).collect();
        let members: Vec<(&str, &str)> = members.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        refusal(zipped(&members, CompressionMethod::STORE), Kind::Items, &[])
    };
    assert!(refusal_at(5_000).message.contains("16384 columns that is nearly empty"));
    assert_past(refusal_at(1_000_000), limits::SHEET);
}
