//! `PROPTEST_CASES=20000` makes these a longer search.

use std::collections::HashMap;

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::*;

const KINDS: [Kind; 7] = [
    Kind::Interactions,
    Kind::Items,
    Kind::Explanations,
    Kind::Labels,
    Kind::Comparisons,
    Kind::Dialogues,
    Kind::Table,
];

const PIECES: &[&[u8]] = &[
    b",",
    b",",
    b";",
    b"\t",
    b"::",
    b"|",
    b" ",
    b"\"",
    b"\"\"",
    b"\\",
    b"\n",
    b"\n",
    b"\r",
    b"\x1f",
    b"\0",
    b"\xe9",
    b"\xc3\xa9",
    b"\xef\xbb\xbf",
    b"user",
    b"item",
    b"id",
    b"title",
    b"genres",
    b"time",
    b"Total",
    b"sep=",
    b"1",
    b"20",
    b".",
    b"-",
    b"/",
    b":",
    b"2020",
    b"e99",
    b"(",
    b")",
    b"[",
    b"]",
    b"{\"",
    b"}",
    b"'",
    b"x^",
    b"pm",
    b"+",
    b"Mar",
];

pub fn jumble(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

pub fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

fn assert_read_or_refused(bytes: &[u8], kind: Kind) {
    if let Err(error) = read_path(file(bytes).path(), kind, &[]) {
        assert_eq!(error.code, whyso_core::ErrorCode::BadFile, "{error}");
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes_are_read_or_refused(bytes in jumble(60), kind in select(&KINDS[..])) {
        assert_read_or_refused(&bytes, kind);
    }

    #[test]
    fn any_cells_are_read_or_refused(cells in vec((jumble(9), jumble(9)), 1..8), kind in select(&KINDS[..2])) {
        let quoted = |cell: &[u8]| String::from_utf8_lossy(cell).replace('"', "\"\"");
        let row = |(at, (one, two)): (usize, &(Vec<u8>, Vec<u8>))| {
            format!("{at},{at},\"{0}\",\"{1}\",\"{0}\",\"{1}\"\n", quoted(one), quoted(two))
        };
        let rows: String = cells.iter().enumerate().map(row).collect();
        assert_read_or_refused(format!("user,item_id,time,title,year,genres\n{rows}").as_bytes(), kind);
    }

    #[test]
    fn quoted_text_comes_back_as_it_was(
        texts in vec("[a-zé\"][a-z日 ,;|:\t\"\n\u{1f}]{0,12}[a-z\"]", 1..6),
        separator in select(&[",", ";", "\t", "|"][..]),
        end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let row = |text: &String| format!("1,2,{text}\n").replacen(',', separator, 2);
        let rows: String = texts.iter().map(|text| row(&format!("\"{}\"", text.replace('"', "\"\"")))).collect();
        let text = (["user", "item", "text\n"].join(separator) + &rows).replace('\n', end);
        let (rows, _) = read(text, Kind::Explanations, &["missing="]);
        prop_assert_eq!(column(&rows, "text"), json!(texts));
    }

    #[test]
    fn repeats_agree_with_brute_force(rows in vec((0..4, 0..4, 0..3), 1..40), separator in select(&[",", "::", "\t", " "][..])) {
        let line = |(at, (user, item, time)): (usize, &(i32, i32, i32))| format!("{user},0{item},{at},160000000{time}\n");
        let text: String = rows.iter().enumerate().map(line).collect();
        let mut latest = HashMap::new();
        for (at, &(user, item, time)) in rows.iter().enumerate() {
            let best = latest.entry((user, item)).or_insert((time, at));
            *best = (time, at).max(*best);
        }
        let mut kept: Vec<f64> = latest.values().map(|&(_, at)| at as f64).collect();
        kept.sort_by(f64::total_cmp);
        prop_assert_eq!(column(&read(text.replace(',', separator), Kind::Interactions, &[]).0, "rating"), json!(kept));
    }

    #[test]
    fn dates_agree_with_chrono(
        seconds in 0..3_000_000_000i64,
        quarters in -48..56,
        (pattern, setting) in select(&[
            ("%Y-%m-%dT%H:%M:%S%:z", "header=true"),
            ("%a, %e %b %Y %H:%M:%S %z", "header=true"),
            ("%B %d, %Y %I:%M:%S %p %z", "header=true"),
            ("%d/%m/%y %H:%M:%S %z", "date_format=dmy"),
            ("%-m-%-d-%Y %-I:%M:%S%P %:z", "date_format=mdy"),
        ][..]),
    ) {
        let time = chrono::DateTime::from_timestamp(seconds, 0).unwrap();
        let local = time.with_timezone(&chrono::FixedOffset::east_opt(quarters * 900).unwrap());
        let (rows, _) = read(format!("user,item,time\n1,2,\"{}\"\n", local.format(pattern)), Kind::Interactions, &[setting]);
        prop_assert_eq!(&rows[0]["time"], &json!(time.format("%Y-%m-%dT%H:%M:%SZ").to_string()));
    }

    #[test]
    fn numbers_come_back_under_any_marks(
        cents in 0..10_000_000u32,
        (between, decimal) in select(&[("", "."), ("", ","), (",", "."), (".", ","), ("\u{a0}", ","), ("'", ".")][..]),
    ) {
        let whole = match (cents / 100_000, cents / 100 % 1_000) {
            (0, units) => units.to_string(),
            (thousands, units) => format!("{thousands}{between}{units:03}"),
        };
        let (rows, _) = read(format!("id;price\n1;{whole}{decimal}{:02}\n", cents % 100), Kind::Items, &[]);
        prop_assert_eq!(rows[0]["price"].as_f64(), Some(f64::from(cents) / 100.0));
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_dialogue_is_the_same_as_rows_and_as_messages(said in vec((select(&["user", "assistant"][..]), "[A-Z][a-zé ,\"\n]{0,9}[a-z]"), 1..8)) {
        let rows: String = said.iter().map(|(role, text)| format!("7,{role},\"{}\"\n", text.replace('"', "\"\""))).collect();
        let messages = Vec::from_iter(said.iter().map(|(role, text)| json!({ "role": role, "content": text })));
        let flat = read(format!("dialogue,speaker,text\n{rows}"), Kind::Dialogues, &["missing="]).0;
        prop_assert_eq!(column(&flat, "text"), json!(Vec::from_iter(said.iter().map(|(_, text)| text))));
        prop_assert_eq!(flat, read(json!({ "id": 7, "messages": messages }).to_string(), Kind::Dialogues, &[]).0);
    }
}
