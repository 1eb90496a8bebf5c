use std::io::{Cursor, Write};

use whyso_tables::{
    Format,
    Kind::{Interactions, Items, Table},
    columns_of, write_rows,
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::*;

pub fn zipped(members: &[(&str, &str)], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn gzip_is_unpacked_and_a_cut_one_refused() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(CLEAN.as_bytes()).unwrap();
    let bytes = packer.finish().unwrap();
    assert_eq!(read(&bytes, Interactions, &[]).0, clean_rows());
    assert_says(&refusal(&bytes[..bytes.len() - 12], Interactions, &[]), &["cut short"]);
}

#[test]
fn each_kind_finds_its_member_of_an_archive() {
    let members = [
        ("ml/README.txt", "About"),
        ("__MACOSX/ml/._ratings.csv", "junk"),
        ("ml/ratings.csv", CLEAN),
        ("ml/movies.csv", "movieId,title\n12,Heat\n"),
        ("ml/tags.csv", "userId,movieId,tag\n9,12,tense\n"),
    ];
    let bytes = zipped(&members, CompressionMethod::DEFLATE);
    assert_eq!(read(&bytes, Interactions, &[]).0, clean_rows());
    assert_eq!(columns_of(file(&bytes).path(), Items, &options(&[])).unwrap(), ["movieId", "title"]);
    assert_says(&refusal(&bytes, Table, &[]), &["ml/tags.csv", "`member`"]);
    assert_eq!(read(&bytes, Interactions, &["member=tags.csv"]).0[0]["user"], "9");
}

#[test]
fn a_changed_byte_in_an_archive_is_noticed() {
    let mut bytes = zipped(&[("export.txt", CLEAN)], CompressionMethod::STORE);
    assert_eq!(read(&bytes, Interactions, &[]).0, clean_rows());
    let at = bytes.windows(3).position(|three| three == b"4.5").unwrap();
    bytes[at] = b'1';
    assert_says(&refusal(bytes, Interactions, &[]), &["checksum"]);
}

#[test]
fn each_kind_finds_its_sheet_of_a_workbook() {
    let path = fixture("workbook.xlsx");
    let (rows, report) = read_path(&path, Interactions, &[]).unwrap();
    assert_eq!((rows, rejected_lines(&report)), (clean_rows(), vec![7]));
    assert_eq!(read_path(&path, Items, &[]).unwrap().0[0]["title"], "Amélie (2001)");
    assert_says(&read_path(&path, Items, &["sheet=Other"]).unwrap_err(), &["\"Films\"", "`sheet`"]);
    assert_says(&read_path(&path, Table, &[]).unwrap_err(), &["`sheet`"]);
}

#[test]
fn parquet_in_the_types_of_other_writers() {
    assert_eq!(read_path(&fixture("spark.parquet"), Interactions, &[]).unwrap().0, clean_rows());
    let (rows, _) = read_path(&fixture("typed.parquet"), Table, &[]).unwrap();
    let expected = json!({"user_id": "1234567890123456789", "item_id": "0870", "rating": "4.5",
        "timestamp": "2020-03-14T10:00:00Z", "stars": "4", "day": "2020-03-14"});
    assert_eq!((&rows[0], &rows[2]["rating"]), (&expected, &Value::Null));
    let bytes = std::fs::read(fixture("typed.parquet")).unwrap();
    assert_says(&refusal(&bytes[..bytes.len() / 2], Table, &[]), &["damaged"]);
}

#[test]
fn parquet_s_rarer_types_and_encodings_keep_their_values() {
    let (rows, _) = read_path(&fixture("encodings.parquet"), Table, &[]).unwrap();
    for name in ["narrow", "wide", "widest"] {
        assert_eq!(column(&rows, name), json!(["4.05", "-0.5", "100", "0"]));
    }
    for name in ["prefixed", "lengths", "category"] {
        assert_eq!(column(&rows, name), json!(["drama", "dramedy", null, "drama"]));
    }
    assert_eq!(column(&rows, "seen"), json!(["true", "false", "true", null]));
    assert_eq!([&rows[0]["half"], &rows[0]["uuid"]], ["4.5", "00010203-0405-0607-0809-0a0b0c0d0e0f"]);
    assert_eq!(column(&rows, "count"), json!(["7", "8", "10", "-3"]));
}

/// A claim that got past the checks would end the test's process.
#[test]
fn no_byte_of_a_parquet_file_can_claim_all_memory() {
    let sound = std::fs::read(fixture("encodings.parquet")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (path, mut refusals) = (folder.path().join("damaged.parquet"), String::new());
    for at in 4..sound.len() - 8 {
        // The other sign of a number, and a number or a list's length of 2^31 - 1.
        for damage in [&[sound[at] ^ 1][..], &[0xFC, 0xFF, 0xFF, 0xFF, 0x07], &[0xFC, 0xFF, 0xFF, 0xFF, 0xFF, 0x07]] {
            let mut bytes = sound.clone();
            bytes[at..at + damage.len()].copy_from_slice(damage);
            std::fs::write(&path, bytes).unwrap();
            refusals.extend(read_path(&path, Table, &[]).err().map(|refusal| refusal.message));
        }
    }
    for claim in ["footer claims more", "negative size", "claims more values", "claims more text"] {
        assert!(refusals.contains(claim), "{claim}");
    }
}

#[test]
fn a_parquet_page_of_negative_length_is_refused() {
    let refusal = read_path(&fixture("page-of-negative-length.parquet"), Table, &[]).err().unwrap();
    assert!(refusal.message.contains("claims more values"), "{refusal}");
}

#[test]
fn a_parquet_folder_takes_columns_from_its_partitions() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, row: Value| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let rows = vec![row.as_object().unwrap().clone()];
        write_rows(&[], rows, Format::Parquet, &mut std::fs::File::create(path).unwrap()).unwrap();
    };
    write("user=a%2Fb/part-0.parquet", json!({"item": "07"}));
    write("user=c/part-0.parquet", json!({"item": "08"}));
    write("_temporary/part-0.parquet", json!({"item": "09"}));
    let (rows, _) = read_path(folder.path(), Interactions, &[]).unwrap();
    assert_eq!((column(&rows, "user"), column(&rows, "item")), (json!(["a/b", "c"]), json!(["07", "08"])));
    write("user=d/part-0.parquet", json!({"other": 1}));
    assert_says(&read_path(folder.path(), Interactions, &[]).unwrap_err(), &["different columns"]);
}

#[test]
fn json_keeps_every_digit_and_every_key() {
    let first = r#"{"user": 12345678901234567890123, "item": "NaN 1", "time": NaN}"#;
    let second = r#"{"item": "07", "user": 2, "rating": 4.5}"#;
    let expected = [
        json!({"user": "12345678901234567890123", "item": "NaN 1", "rating": null, "time": null}),
        json!({"user": "2", "item": "07", "rating": 4.5, "time": null}),
    ];
    let forms = [
        (format!("{first}\n\n{{broken\n{second}\n"), vec![3]),
        (format!("```json\n{first},\n{second}\n```\n"), vec![1, 4]),
        (format!("[\n{first},\n7,\n{second}\n]"), vec![3]),
    ];
    for (text, lines) in forms {
        let (rows, report) = read(text, Interactions, &[]);
        assert_eq!((&rows[..], rejected_lines(&report)), (&expected[..], lines));
    }
}
