use whyso_tables::{
    Kind::{Explanations, Interactions, Items, Table},
    columns,
};

use crate::*;

#[test]
fn every_way_of_saving_gives_the_clean_rows() {
    let bare = CLEAN.split_once('\n').unwrap().1;
    let renamed = |header: &str| format!("{header}\n{bare}");
    let forms = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "   "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n,,,\n  \n"),
        format!("\"{}\"", CLEAN.trim_end().replace(',', "\",\"").replace('\n', "\"\n\"")),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Ratings, by user\nExported,2024-01-31\n\n{CLEAN}"),
        format!("Who,,What,\n{CLEAN}"),
        format!("{CLEAN}userId,movieId,rating,timestamp\n"),
        renamed("User ID,Movie ID,RATING,Time"),
        renamed("user_id:token,item_id:token,rating:float,timestamp:float").replace(',', "\t"),
        bare.into(),
        bare.replace(',', "::"),
        bare.replace(',', "\t"),
        bare.replace(',', " "),
        bare.replace(',', ";").replace('.', ","),
        bare.replace('\n', ",\n"),
        format!("An export\n{bare}"),
    ];
    for form in forms {
        let (rows, report) = read(&form, Interactions, &[]);
        assert_eq!((rows, report.rejected), (clean_rows(), 0), "{form:?}");
    }
}

#[test]
fn what_was_detected_reads_the_file_again() {
    let file = file(format!("Title\n{}", CLEAN.replace(',', ";")));
    let (data, report) = whyso_tables::read_interactions(file.path(), &options(&[])).unwrap();
    assert_eq!(report.format, "Semicolon-separated text, UTF-8, with a header");
    assert_eq!(whyso_tables::read_interactions(file.path(), &report.detected).unwrap().0, data);
}

#[test]
fn ragged_rows_are_listed_by_their_true_lines() {
    let text = "Films\n\nid,title\n1,\"Two\nlines\"\n2,Too,many\n\n3\n,No id\n4,\"Never closed\n5,Fine\nTotal,2\n";
    let (rows, report) = read(text, Items, &[]);
    assert_eq!(column(&rows, "title"), json!(["Two lines", "Fine"]));
    assert_eq!(rejected_lines(&report), [6, 8, 9, 10, 12]);
    assert_eq!((&*report.rejections[0].reason, &*report.rejections[0].text), ("it has 3 fields, not 2", "2,Too,many"));
    assert_eq!(rejected_lines(&read("1::2\n1::3::4::5\n2::3::4::5\n", Interactions, &[]).1), [1]);
}

#[test]
fn lines_stay_true_across_blocks_and_only_the_first_rejections_are_kept() {
    let padding = "x".repeat(500);
    let row = |line: usize| match line % 10 {
        0 => format!("{line},1\r\n"),
        5 => format!("{line},1,high,{padding}\r\n"),
        _ => format!("{line},1,4,{padding}\r\n"),
    };
    let (rows, report) =
        read(format!("user,item,rating,note\r\n{}", (2..=6_000).map(row).collect::<String>()), Interactions, &[]);
    assert_eq!((rows.len(), report.rejected), (4_799, 1_200));
    assert_eq!(rejected_lines(&report), (1..=1_000).map(|at| at * 5).collect::<Vec<_>>());
}

#[test]
fn stray_quotes_swallow_no_rows() {
    let (rows, _) = read("id,title,genres\n1,\"Heat,Crime\n2,Big,Comedy\n3,Twelve\",Drama\n", Items, &[]);
    assert_eq!(column(&rows, "id"), json!(["1", "2", "3"]));
    let (rows, _) = read("user,item,text\n1,2,\"You liked\nAlien, Heat, and Fargo\"\n", Explanations, &[]);
    assert_eq!(column(&rows, "text"), json!(["You liked\nAlien, Heat, and Fargo"]));
    let tabs = "user\titem\ttext\n1\t2\t\"Heat\" is like it\n1\t3\t\"Try this\n1\t4\t\"Yes\"\n";
    let (rows, report) = read(tabs, Explanations, &[]);
    assert_eq!(column(&rows, "text"), json!(["\"Heat\" is like it", "\"Try this", "\"Yes\""]));
    assert_eq!(report.detected.quotes, Some(false));
    let (rows, _) = read("\"ISBN\";\"Book-Title\"\n\"034X\";\"The \\\"Best\\\"; or \\\"Not\\\"\"\n", Items, &[]);
    assert_eq!(rows[0]["title"], "The \"Best\"; or \"Not\"");
}

#[test]
fn no_letter_is_lost_to_an_encoding() {
    let text = "id,title\n1,Amélie’s café\n";
    let wide = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    let western = b"id,title\n1,Am\xe9lie\x92s caf\xe9\n".to_vec();
    let decomposed = text.replace('é', "e\u{301}").into_bytes();
    for bytes in [western, decomposed, wide(u16::to_le_bytes, &marked), wide(u16::to_be_bytes, &marked)] {
        assert_eq!(read(bytes, Items, &[]).0[0]["title"], "Amélie’s café");
    }
    let unmarked = wide(u16::to_le_bytes, text);
    assert_says(&refusal(&unmarked, Items, &[]), &["UTF-16", "`encoding`"]);
    assert_eq!(read(&unmarked, Items, &["encoding=utf-16le"]).0[0]["title"], "Amélie’s café");
    let late = [text.as_bytes(), "2,Alien\n".repeat(9000).as_bytes(), b"3,L\xe9on\n"].concat();
    assert_says(&refusal(late, Items, &[]), &["not UTF-8", "line 9003", "`encoding`"]);
}

#[test]
fn an_error_carries_its_file_and_its_setting_and_can_be_placed_in_a_plan() {
    let table = file(CLEAN);
    let error = read_path(table.path(), Table, &["skip=9"]).unwrap_err();
    assert_eq!(error.hint, "Set `skip` to a smaller number.");
    assert_says(&error, &["to a smaller number (with --set)."]);
    let placed = error.in_table("groups.read");
    assert_says(&placed, &["to a smaller number (under [groups.read] in the plan)."]);
    assert_eq!(json!(placed)["read"], json!({"file": table.path(), "key": "skip", "table": "groups.read"}));

    let empty = refusal("", Table, &[]).in_table("groups.read");
    let plain = json!({"code": "bad_file", "message": empty.message, "hint": empty.hint_in_terminal()});
    assert_eq!(json!(empty), plain);
    assert_eq!(serde_json::from_value::<Error>(plain).unwrap(), empty);
}

#[test]
fn other_code_pages_are_detected_or_can_be_named() {
    let pages: [(&[u8], _, _); 3] = [
        (b"\xc1\xf0\xe0\xf2", "encoding=windows-1251", "Брат"),
        (b"\x83\x41\x83\x4c\x83\x89", "encoding=cp932", "アキラ"),
        (b"L\x8eon", "encoding=macintosh", "Léon"),
    ];
    for (title, setting, expected) in pages {
        let bytes = [b"id,title\n1,", title].concat();

        assert_says(&refusal(&bytes, Items, &["encoding=utf-8"]), &["line 2", "not UTF-8"]);
        assert_eq!(read(&bytes, Items, &[setting]).0[0]["title"], expected);
    }
    for (page, title) in [
        (encoding_rs::WINDOWS_1251, "Брат и сестра"),
        (encoding_rs::SHIFT_JIS, "千と千尋の神隠し"),
        (encoding_rs::WINDOWS_1250, "Człowiek z żelaza"),
        (encoding_rs::WINDOWS_1252, "Les Misérables à Noël"),
    ] {
        let rows: String = (0..20).map(|id| format!("{id},{title}\n")).collect();
        assert_eq!(read(page.encode(&format!("id,title\n{rows}")).0, Items, &[]).0[0]["title"], title);
    }
}

#[test]
fn unknown_columns_are_offered_and_can_be_chosen() {
    let text = "who,what,mark\na,b,4\nc,d,5\n";
    assert_says(&refusal(text, Interactions, &[]), &["\"who\", \"what\"", "`columns.user` and `columns.item`"]);
    assert_eq!(columns(file(text).path(), &options(&[])).unwrap(), ["who", "what", "mark"]);
    let (rows, report) = read(text, Interactions, &["columns.user=Who", "columns.item=2"]);
    assert_eq!(rows[0], json!({"user": "a", "item": "b", "rating": null, "time": null}));
    assert_noted(&report, "`columns.rating`");
    assert_says(&refusal(text, Interactions, &["columns.user=4"]), &["no column \"4\""]);
    assert_says(&refusal(text, Interactions, &["columns.usr=1"]), &["no role \"usr\""]);
    assert_says(&refusal("user,movie_id,book_id\n1,2,3\n", Interactions, &[]), &["more than one", "`columns.item`"]);
    assert_says(&refusal("user,item,rating,rating\n1,2,3,4\n", Interactions, &[]), &["`columns.rating`"]);
    assert_says(&refusal("1,2,3,4,5\n6,7,8,9,1\n", Interactions, &[]), &["5 columns and no header"]);
    assert_eq!(read(CLEAN, Interactions, &["columns.rating="]).0[0]["rating"], Value::Null);
}

#[test]
fn a_header_is_never_taken_from_the_data_in_silence() {
    assert_eq!(read("s1,Heat,Movie\ns2,Lost,Series\n", Items, &[]).0.len(), 2);
    let by_number = ["columns.user=1", "columns.item=2", "header=false"];
    assert_noted(&read("ann,heat\nbo,alien\n", Interactions, &by_number[..2]).1, "`header`");
    assert_eq!(read("ann,heat\nbo,alien\n", Interactions, &by_number).0.len(), 2);
    assert_eq!(read("a,b\n1,2\nc,d\n3,4\n", Table, &["skip=2"]).0, [json!({"c": "3", "d": "4"})]);
}

#[test]
fn a_plain_table_keeps_its_text() {
    let (rows, _) = read("|junk\n25, Private, 007\n38, ?, 1.50\n", Table, &[]);
    assert_eq!(rows[1], json!({"column 1": "38", "column 2": null, "column 3": "1.50"}));
    let (rows, _) = read("land,score\nNA,-7\n", Table, &["missing=-7,-8"]);
    assert_eq!(rows, [json!({"land": "NA", "score": null})]);
    assert_eq!(read("name\nAnn Lee\nBo\n", Table, &[]).0, [json!({"name": "Ann Lee"}), json!({"name": "Bo"})]);
}

#[test]
fn what_is_no_table_is_refused() {
    assert_says(&refusal("", Interactions, &[]), &["is empty"]);
    assert_says(&refusal("user,item\n", Interactions, &[]), &["no rows"]);
    assert_says(&refusal("user,item,rating\n1,2,good\n", Interactions, &[]), &["Line 2", "\"good\" is not a number"]);
    assert_says(&refusal([0, 0, 0, 1, 2, 3].repeat(50), Table, &[]), &["not a table"]);
    let missing = read_path(Path::new("no/such.csv"), Table, &[]).unwrap_err();
    assert_eq!(missing.code, whyso_core::ErrorCode::MissingFile);
}

#[test]
fn settings_are_checked() {
    let parsed: ReadOptions = serde_json::from_value(json!({"header": false, "columns": {"user": 2}})).unwrap();
    assert_eq!(parsed, options(&["header=false", "columns.user=2"]));
    assert!(!parsed.is_default() && ReadOptions::default().is_default());
    assert!(serde_json::from_value::<ReadOptions>(json!({"seperator": ";"})).is_err());
    assert!(ReadOptions::default().set("header", "perhaps").is_err());
    for key in ["encoding", "decimal", "date_format"] {
        assert_says(&refusal(CLEAN, Interactions, &[&format!("{key}=odd")]), &["\"odd\"", &format!("`{key}`")]);
    }
}

#[test]
fn levels_that_differ_only_in_their_writing_are_pointed_out() {
    for twin in ["Café", "café.", "cafe\u{301}", "ｃａｆé"] {
        let table = file(format!("age,job\n1,café\n2,{twin}\n"));
        assert_noted(&whyso_tables::read_table(table.path(), &options(&[]), &[]).unwrap().1, "has both");
    }
}

#[test]
fn a_dialogue_s_id_from_pandas_joins_with_the_plain_one() {
    let (rows, _) = read("dialogue,speaker,text\n7.0,user,Hi\n8.0,user,Hello\n", Kind::Dialogues, &[]);
    assert_eq!(column(&rows, "dialogue"), json!(["7", "8"]));
    let beside = file("dialogue,turn,text,a,b,winner\n7.0,1.0,Hi,x,y,a\n");
    assert_eq!(whyso_tables::read_replies(beside.path(), &options(&[]), "x").unwrap().0[0].dialogue, "7");
    assert_eq!(whyso_tables::read_preferences(beside.path(), &options(&[])).unwrap().0[0].dialogue, "7");
}
