//! Made-up rows, laid out as pandas saves a frame with and without its index and its columns' names.

use serde_json::json;
use whyso_tables::{Kind, read_table, read_users};

use crate::{assert_case_holds, assert_says, column, file, options, read, refusal};

const RATINGS: [&str; 6] = ["7,50,1", "7,52,3", "8,50,2", "8,57,5", "9,53,1", "9,50,4"];

/// With each row after its entry of `index`.
fn saved(header: &str, index: [&str; 6]) -> String {
    format!("{header}{}", index.iter().zip(RATINGS).map(|(index, row)| format!("{index}{row}\n")).collect::<String>())
}

const COUNTED: [&str; 6] = ["0,", "1,", "2,", "3,", "4,", "5,"];

#[test]
fn neither_the_index_nor_the_numbers_of_the_columns_are_data() {
    assert_case_holds("pandas-header", Kind::Interactions);
    let (clean, _) = read(saved("user,item,rating\n", [""; 6]), Kind::Interactions, &[]);
    for (text, settings) in [
        (saved(",0,1,2\n", COUNTED), &[][..]),
        (saved(",0,1,2\n", COUNTED).replace(',', "\t"), &[]),
        (saved(",0,1,3\n", ["40,", "2,", "17,", "3,", "9,", "0,"]), &[]),
        (saved(",0.0,1.0,2.0\n", COUNTED).replace('\n', ",\n"), &[]),
        (saved("index,0,1,2\n", COUNTED), &[]),
        (saved(",Unnamed: 0,0,1,2\n", ["0,0,", "1,1,", "2,2,", "3,3,", "4,4,", "5,5,"]), &[]),
        (saved("0,1,2\n", [""; 6]), &[]),
        (saved(",user,item,rating\n", COUNTED), &[]),
        (saved("", COUNTED), &["columns.user=2"]),
        (saved(",0,1,2\n", ["0,", "1,", "2,", "0,", "1,", "2,"]), &["columns.user=2"]),
    ] {
        assert_eq!(read(&text, Kind::Interactions, settings).0, clean, "{text}");
    }
    let (items, _) = read(",0,1,2\n0,31,Heat,Crime\n1,44,Up,Comedy\n", Kind::Items, &[]);
    assert_eq!((column(&items, "id"), column(&items, "title")), (json!(["31", "44"]), json!(["Heat", "Up"])));
}

#[test]
fn what_may_be_an_index_or_data_is_asked_about() {
    let shuffled = ["40,", "2,", "17,", "3,", "9,", "0,"];
    for text in [saved("", COUNTED), saved("", shuffled), saved(",0,1,2\n", ["0,", "1,", "2,", "0,", "1,", "2,"])] {
        assert_says(&refusal(text, Kind::Interactions, &[]), &["pandas", "`columns.user`"]);
    }
    let items: String = (0..6).map(|row| format!("{row},{},Film {row},Drama\n", 30 + row)).collect();
    assert_says(&refusal(items, Kind::Items, &[]), &["pandas", "`columns.id`"]);

    let by_item: String = (0..6).map(|row| format!("{},50,4\n", 3 * row + 1)).collect();
    assert_eq!(read(by_item, Kind::Interactions, &[]).0.len(), 6);
    assert_says(&refusal(r#"{"user":{"0":7},"item":{"0":50}}"#, Kind::Interactions, &[]), &["records"]);

    let reindexed = "0,1,2\n0,4,5\n1,0,3\n";
    assert_says(&refusal(reindexed, Kind::Interactions, &[]), &["`header` to false", "`skip` to 1"]);
    let rows = |setting| read(reindexed, Kind::Interactions, &[setting]).0.len();
    assert_eq!(["header=false", "skip=1"].map(rows), [3, 2]);

    let users = file(",viewer,age\n0,1,30\n1,2,40\n");
    assert_says(&read_users(users.path(), &options(&[]), &[]).err().unwrap(), &["pandas", "user_id"]);
}

#[test]
fn a_table_of_people_has_just_its_own_columns_and_rows() {
    let names = ["age", "hours", "cars"].map(String::from);
    for text in [saved(",0,1,2\n", COUNTED), saved("0,1,2\n", [""; 6])] {
        let (table, _) = read_table(file(text).path(), &options(&[]), &names).unwrap();
        assert_eq!((table.rows.len(), &table.rows[0][..], &*table.fields[0].name), (6, &[7.0, 50.0, 1.0][..], "age"));
    }
    let (rows, _) = read(saved("id,0,1,2\n", COUNTED), Kind::Table, &[]);
    assert_eq!((rows.len(), &rows[0]["2"]), (6, &json!("1")));
}
