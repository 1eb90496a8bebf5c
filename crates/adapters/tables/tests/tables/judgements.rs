//! Labels and comparisons.

use crate::*;

#[test]
fn labels_are_found_by_any_spelling_and_rejected_by_line() {
    let text = "Rated in May\n\nExplanationText;Overall \nsad films;WAHR\nwesterns;3\n;1\nold films;0,00E+00\n";
    let (rows, report) = read(text, Kind::Labels, &[]);
    assert_eq!(
        [column(&rows, "text"), column(&rows, "label")],
        [json!(["sad films", "old films"]), json!(["yes", "no"])]
    );
    assert_eq!(rejected_lines(&report), [5, 6]);

    let unusual = "phrase,verdict\nsad films,1\n";
    assert_says(&refusal(unusual, Kind::Labels, &[]), &["`columns.text` and `columns.label`"]);
    assert_eq!(read(unusual, Kind::Labels, &["columns.text=1", "columns.label=verdict"]).0[0]["label"], "yes");
}

#[test]
fn comparisons_take_a_spreadsheet_s_numbers_and_other_names() {
    let text = "Row A\tChanges A\tRow B\tChanges B\tverdict\n1,234\thours=45; job=clerk\t7.0\t{\"hours\": 50}\t0,5\n";
    assert_says(&refusal(text, Kind::Comparisons, &[]), &["`columns.harder`", "--set"]);
    let expected = json!({"row_a": "1234", "changes_a": "hours=45; job=clerk", "row_b": "7", "changes_b": "hours=50", "harder": "0.5"});
    assert_eq!(read(text, Kind::Comparisons, &["columns.harder=verdict"]).0, [expected]);
}
