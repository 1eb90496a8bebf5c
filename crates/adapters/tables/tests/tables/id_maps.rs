use proptest::{collection::hash_set, prelude::*, sample::select};
use whyso_tables::{read_id_map, read_text};

use crate::{
    properties::{config, jumble},
    *,
};

fn ids(bytes: impl AsRef<[u8]>) -> Result<Vec<String>> {
    read_id_map(file(bytes).path())
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn text_is_the_same_from_any_editor() {
    let clean = "verb = 'écouté'\nseed = 7\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let latin = clean.chars().map(|letter| letter as u8).collect();
    for bytes in [utf16(&windows), windows.into(), latin, clean.trim().replace('\n', "\r").into()] {
        assert_eq!(read_text(file(bytes).path()).unwrap(), clean);
    }
    for bytes in [&b"{\\rtf1\\ansi seed = 7}"[..], b"\0\0\0\0", &utf16(clean)] {
        assert_says(&read_text(file(bytes).path()).unwrap_err(), &["not plain text", "UTF-8"]);
    }
}

#[test]
fn id_maps_as_programs_write_them() {
    for text in [
        "0870\n870\n9007199254740993",
        "movieId\r\n0870\r\n870\r\n9007199254740993\r\n\r\n",
        "\"0870\"\n\"870\"\n 9007199254740993 \n",
        "0870.0\n870.0\n9007199254740993.0\n",
        "[\"0870\", 870,\n 9007199254740993]",
        "{\"870\": 1, \"9007199254740993\": 2, \"0870\": 0}",
        "{\"1\": 870, \"2\": 9007199254740993, \"0\": \"0870\"}",
        ",0\n0,0870\n1,870\n2,9007199254740993\n",
        "org_id remap_id\n870 1\n0870 0\n9007199254740993 2\n",
        "0\t0870\n1\t870\n2\t9007199254740993\n",
    ] {
        assert_eq!(ids(text).unwrap(), ["0870", "870", "9007199254740993"], "{text}");
    }
    assert_eq!(ids("{\"b\": 2, \"NA\": 1}").unwrap(), ["[PAD]", "NA", "b"]);
    assert_eq!(ids("Good, Bad\nFast, Cheap\n").unwrap(), ["Good, Bad", "Fast, Cheap"]);
    assert_eq!(ids("item,index\n1,0\n2,1\n").unwrap(), ["1", "2"]);
}

#[test]
fn doubtful_id_maps_are_refused() {
    for (text, words) in [
        ("id\na\nb\na\n", "\"a\" on both line 2 and line 4"),
        ("a\n \nb\n", "line 2: it has no id"),
        ("12\n1.23457E+18\n", "rounded"),
        ("{\"a\": 0, \"b\": 2}", "without a gap"),
        ("1,0\n2,1\n", "either of each pair"),
        ("\n", "empty"),
    ] {
        assert_says(&ids(text).unwrap_err(), &[words]);
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes_are_an_id_map_or_refused(bytes in jumble(30)) {
        prop_assert!(ids(bytes).map_or_else(|error| error.code == whyso_core::ErrorCode::BadFile, |ids| !ids.is_empty()));
    }

    #[test]
    fn numbered_pairs_come_back_in_order(names in hash_set("[A-Z]é[0-9]{0,3}", 1..20), mark in select(&[",", ";", "\t", " "][..])) {
        let mut names = Vec::from_iter(names);
        names.sort();
        let text: String = names.iter().enumerate().rev().map(|(at, name)| format!("{name}{mark}{at}\n")).collect();
        prop_assert_eq!(ids(text).unwrap(), names);
    }
}
