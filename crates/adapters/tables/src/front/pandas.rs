//! What pandas writes beside the data: numbers in place of the columns' names, and an index of the rows.

use super::record::Record;
use crate::cells::key;

/// Fewer rows than this may well be in order by chance.
const FEWEST_ROWS: usize = 5;

/// A first row such as `,0,1,2`, which names no column and is no data.
pub(super) enum Numbering {
    /// After this many columns of the index.
    Sure(usize),
    /// It has no index, and the rows below make it likely enough as data.
    Doubtful,
}

/// What an index without a name is called once it has been saved, read again or reset.
pub(super) fn names_index(name: &str) -> bool {
    let key = key(name);
    ["", "index", "unnamed", "level", "indexlevel"]
        .contains(&key.trim_end_matches(|letter: char| letter.is_ascii_digit()))
        && !key.starts_with(|letter: char| letter.is_ascii_digit())
}

fn whole_numbers<'a>(cells: impl Iterator<Item = &'a String>) -> Option<Vec<u64>> {
    cells.map(|cell| cell.strip_suffix(".0").unwrap_or(cell).parse().ok()).collect()
}

fn is_count(numbers: &[u64]) -> bool {
    numbers.iter().copied().eq(0..numbers.len() as u64)
}

fn are_distinct(mut numbers: Vec<u64>) -> bool {
    numbers.sort_unstable();
    numbers.is_sorted_by(|a, b| a < b)
}

/// `records` begin with the row in question.
pub(super) fn numbering(records: &[Record]) -> Option<Numbering> {
    let ([first, _, ..], below) = (records, records.get(1..)?) else { return None };
    let index = first.cells.iter().take_while(|cell| names_index(cell)).count();
    let filled = first.cells.iter().rposition(|cell| !cell.is_empty())? + 1;
    let numbers = whole_numbers(first.cells.get(index..filled)?.iter()).filter(|numbers| !numbers.is_empty())?;
    let column = |at: usize| below.iter().filter_map(move |row| row.cells.get(at));
    if index > 0 {
        // Columns may have been dropped or moved. A row of data may lack its first value, but not above an index.
        let is_index = whole_numbers(column(0)).is_some_and(are_distinct);
        let is_numbering = is_count(&numbers) || (is_index && numbers.iter().all(|&number| number < 100));
        return (is_numbering && are_distinct(numbers)).then_some(Numbering::Sure(index));
    }
    let fits = |at: usize| {
        let values = || column(at).filter_map(|cell| cell.replace(',', ".").parse::<f64>().ok());
        // Ids from 0 may come in any order, and any other value may lie just outside those below it.
        values().any(|value| value <= at as f64 + 1.0 || (at < 2 && value < 1e5 && column(0).any(|cell| cell == "0")))
    };
    let is_likely = (0..numbers.len()).all(fits);
    (numbers.len() > 1 && is_count(&numbers)).then_some(if is_likely {
        Numbering::Doubtful
    } else {
        Numbering::Sure(0)
    })
}

/// A row such as `id,0,1,2` is a header, though most of it is numbers.
pub(super) fn is_partly_numbered(cells: &[String]) -> bool {
    let runs = cells.split(|cell| cell.parse::<u64>().is_err());
    let numbers: Vec<u64> = runs.filter_map(|run| whole_numbers(run.iter())).flatten().collect();
    numbers.len() > 2 && numbers.len() < cells.len() && is_count(&numbers)
}

/// Whether a column holds 0, 1, 2 and so on.
pub(super) fn counts_rows(sample: &[Vec<String>], column: usize) -> bool {
    !sample.is_empty() && whole_numbers(sample.iter().map(|row| &row[column])).is_some_and(|numbers| is_count(&numbers))
}

/// Whether a column that is known to be an index numbers the rows, in any order, and so holds no ids.
pub(super) fn numbers_rows(sample: &[Vec<String>], column: usize) -> bool {
    whole_numbers(sample.iter().map(|row| &row[column])).is_some_and(are_distinct)
}

/// Whether the first column of a file without a header rises as an index does, if only after a filter.
/// A shuffled index shows only where it leaves a rating in the place of the time.
pub(super) fn may_be_index(sample: &[Vec<String>]) -> bool {
    let numbers = whole_numbers(sample.iter().map(|row| &row[0]));
    let is_rating = |cell: &String| cell.parse().is_ok_and(|number: f64| 0.0 < number && number <= 10.0);
    let ends_with_rating =
        sample.iter().all(|row| row.len() == 4 && is_rating(&row[3])) && !sample.iter().all(|row| is_rating(&row[2]));
    // Users rise too in a file that is sorted by item, though not one by one from 0.
    let has_one_item = sample.iter().all(|row| row.get(1) == sample[0].get(1));
    let is_index = |numbers: Vec<u64>| {
        is_count(&numbers)
            || (!has_one_item && numbers.is_sorted_by(|a, b| a < b))
            || (ends_with_rating && are_distinct(numbers))
    };
    sample.len() >= FEWEST_ROWS && numbers.is_some_and(is_index)
}
