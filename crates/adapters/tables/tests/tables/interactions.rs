use whyso_tables::{
    Kind::{Explanations, Interactions},
    preview, read_interactions,
};
use whyso_testing::shared;

use crate::*;

fn with_column(name: &str, cells: &[&str]) -> String {
    let rows = cells.iter().enumerate().map(|(item, cell)| format!("u,{item},\"{cell}\"\n"));
    format!("user,item,{name}\n{}", rows.collect::<String>())
}

fn values(name: &str, cells: &[&str], settings: &[&str]) -> Value {
    column(&read(with_column(name, cells), Interactions, settings).0, name)
}

#[test]
fn the_published_files_agree_with_a_plain_split() {
    let files = [("ml-latest-small/ratings.csv", ",", 1, 610), ("movietweetings-100k/ratings.dat", "::", 0, 16_554)];
    for (name, separator, header, users) in files {
        let Some(path) = shared(&format!("data/{name}")) else { return };
        let (data, report) = read_interactions(&path, &options(&[])).unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        assert_eq!((data.rows.len(), data.users.len(), report.rejected), (text.lines().count() - header, users, 0));
        for (row, line) in data.rows.iter().zip(text.lines().skip(header)) {
            let cells: Vec<&str> = line.split(separator).collect();
            assert_eq!((&*data.users[row.user as usize], &*data.items[row.item as usize]), (cells[0], cells[1]));
            assert_eq!((row.rating, row.time), (cells[2].parse().ok(), Some(cells[3].parse::<i64>().unwrap() * 1_000)));
        }
    }
}

#[test]
fn ids_are_text() {
    let (rows, report) =
        read("user,item\n1234567890123456789,0870\n1234567890123456788,870\n1.23457E+18,870\n", Interactions, &[]);
    assert_eq!(column(&rows, "user"), json!(["1234567890123456789", "1234567890123456788"]));
    assert_eq!(column(&rows, "item"), json!(["0870", "870"]));
    assert!(report.rejections[0].reason.contains("lost digits"));
    let (rows, report) = read("user,item\n12.0,1.0\n12,1.10\n", Interactions, &[]);
    assert_eq!((column(&rows, "user"), column(&rows, "item")), (json!(["12", "12"]), json!(["1.0", "1.10"])));
    assert_noted(&report, "1 user id was written like 12.0");
}

#[test]
fn the_latest_repeat_wins_and_ties_go_to_the_last() {
    let text = "user,item,rating,time\na,x,1,200\nb,x,2,100\na,x,3,100\nb,x,4,100\na,y,5,1\na,y,0,\n";
    let (rows, report) = read(text, Interactions, &[]);
    assert_eq!(column(&rows, "rating"), json!([1.0, 4.0, 5.0]));
    assert_noted(&report, "3 rows were left out");
}

#[test]
fn a_third_column_without_a_name_is_known_by_its_values() {
    assert_eq!(
        read("1,2,4\n1,3,5\n", Interactions, &[]).0[0],
        json!({"user": "1", "item": "2", "rating": 4.0, "time": null})
    );
    let (rows, report) = read("1,2,1584180000\n1,3,1584180001\n", Interactions, &[]);
    assert_eq!(rows[0], json!({"user": "1", "item": "2", "rating": null, "time": "2020-03-14T10:00:00Z"}));
    assert_noted(&report, "no rating column");
}

#[test]
fn ratings_in_every_spelling() {
    assert_eq!(
        values("rating", &["4.5e0", "４", "−1", "0", "n/a", "", "inf", "#DIV/0!"], &[]),
        json!([4.5, 4.0, -1.0, 0.0, null, null])
    );
    assert_eq!(values("rating", &["1,250", "4,5", "1.000"], &[]), json!([1.25, 4.5, 1000.0]));
    assert_eq!(values("rating", &["1,250", "4.5", "1.125"], &[]), json!([1250.0, 4.5, 1.125]));
    assert_says(
        &refusal(with_column("rating", &["3", "1,250"]), Interactions, &[]),
        &["\"1,250\"", "line 3", "`decimal`"],
    );
    assert_eq!(values("rating", &["1,250"], &["decimal=,"]), json!([1.25]));
}

#[test]
fn times_in_every_spelling() {
    let spellings = [
        "1584198000",
        "1584198000.0",
        "1.584198e9",
        "1584198000000",
        "1584198000000000",
        "1584198000000000000",
        "20200314150000",
        "43904.625",
        "2020-03-14T15:00:00Z",
        "2020-03-14 16:00:00.000+01:00",
        "2020-03-14T10:00-0500",
        "2020/3/14 15:00",
        "14.03.2020 15:00",
        "3/14/20 3:00 PM",
        "14-Mar-2020 15:00",
        "March 14th, 2020 at 3:00 pm",
        "Sat, 14 Mar 2020 15:00:00 GMT",
        "Sat Mar 14 15:00:00 +0000 2020",
        "2020年3月14日 15:00",
        "Sat Mar 14 12:00:00 -03 2020",
        "3/14/2020, 8:30:00 p.m. GMT+5:30",
        "2020-03-14 15:00:00,000 +0000 UTC",
    ];
    for cell in spellings {
        assert_eq!(values("time", &[cell], &[]), json!(["2020-03-14T15:00:00Z"]), "{cell}");
    }
    assert_eq!(
        values("time", &["12/31/69", "Tues 1st Sept 20"], &[]),
        json!(["1969-12-31T00:00:00Z", "2020-09-01T00:00:00Z"])
    );
    assert_eq!(values("time", &["20|03|14"], &["date_format=%y|%m|%d"]), json!(["2020-03-14T00:00:00Z"]));
    assert_eq!(values("time", &["43904"], &["date_format=seconds"]), json!(["1970-01-01T12:11:44Z"]));
    // Positions in a sequence keep their order, though one of them could be a spreadsheet's date.
    assert_eq!(values("time", &["43904", "70000"], &[]), json!(["1970-01-01T12:11:44Z", "1970-01-01T19:26:40Z"]));
    let odd = with_column("time", &["2020-03-14", "2020-02-30", "20-03-14", "2020-03-14 15:00 EST", "soon"]);
    assert_eq!(rejected_lines(&read(odd, Interactions, &[]).1), [3, 4, 5, 6]);
}

#[test]
fn the_whole_column_settles_day_and_month() {
    let first = |cells: &[&str], settings: &[&str]| values("time", cells, settings)[0].clone();
    assert_eq!(first(&["01/02/2024", "13/02/2024"], &[]), "2024-02-01T00:00:00Z");
    assert_eq!(first(&["01/02/2024", "02/13/2024"], &[]), "2024-01-02T00:00:00Z");
    assert_eq!(first(&["01/02/2024"], &["date_format=mdy"]), "2024-01-02T00:00:00Z");
    let refused = |cells: &[&str]| refusal(with_column("time", cells), Interactions, &[]);
    assert_says(&refused(&["01/01/2024", "01/02/2024"]), &["\"01/02/2024\"", "line 3", "`date_format`"]);
    assert_says(&refused(&["13/02/2024", "02/13/2024"]), &["both orders", "`date_format`"]);
}

#[test]
fn the_preview_sums_up_the_whole_file() {
    let text: String =
        (0..30).map(|at| format!("{}::{at}::{}.1::{}\n", at % 3, at % 5, 1_584_180_000 + at * 86_400)).collect();
    let preview = preview(file(text).path(), Interactions, &options(&[])).unwrap();
    assert_eq!((preview.rows.len(), preview.rating_range), (20, Some((0.1, 4.1))));
    assert_eq!(
        json!([preview.fields, preview.rows[1]]),
        json!([["user", "item", "rating", "time"], ["1", "1", "1.1", "2020-03-15T10:00:00Z"]])
    );
    let facts: Vec<String> = preview.facts.iter().map(|fact| format!("{} {}", fact.label, fact.value)).collect();
    assert_eq!(
        facts,
        ["Interactions 30", "Users 3", "Items 30", "Ratings 0.1 to 4.1", "Time span 2020-03-14 to 2020-04-12"]
    );
}

#[test]
fn explanations_keep_their_text_and_their_repeats() {
    let (rows, report) = read(
        "User ID,Item,Explanation\n1,07,\"Like \"\"Heat\"\",\nbut longer\"\n1,07,Again\n2,07,\n",
        Explanations,
        &[],
    );
    assert_eq!(rows[0], json!({"user": "1", "item": "07", "text": "Like \"Heat\",\nbut longer", "time": null}));
    assert_eq!((rows.len(), &rows[2]["text"], report.rejected), (3, &Value::Null, 0));
}

#[test]
fn explanations_have_the_time_of_their_showing() {
    let want = [json!({"user": "1", "item": "7", "text": "Like Heat", "time": "2020-03-14T10:00:00Z"})];
    for header in ["time", "timestamp", "Shown At", "served_at", "impression_time", "date", "created_at"] {
        assert_eq!(read(format!("user,item,text,{header}\n1,7,Like Heat,1584180000\n"), Explanations, &[]).0, want);
    }
    for text in [
        "1,7,Like Heat,2020-03-14 10:00\n",
        "1,7,2020-03-14 10:00,Like Heat\n",
        "user,item,text,timestamp,shown_at\n1,7,Like Heat,1700000000,14.03.2020 10:00\n",
    ] {
        assert_eq!(read(text, Explanations, &[]).0, want, "{text}");
    }
    let (rows, report) =
        read("user,item,text,time\n1,7,a,03/04/2020\n1,8,b,soon\n1,9,c,\n2,7,d,03/14/2020\n", Explanations, &[]);
    assert_eq!(column(&rows, "time"), json!(["2020-03-04T00:00:00Z", null, "2020-03-14T00:00:00Z"]));
    assert_eq!(rejected_lines(&report), [3]);
}
