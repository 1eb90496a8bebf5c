//! Who did what, how much they liked it, and when.

use std::path::Path;

use whyso_core::{Interaction, Interactions, Result};

use crate::{
    Kind, ReadOptions, Report,
    cells::{Ids, Numbers, Times, checked_id},
    front::Table,
    report::{listed, quoted},
};

pub fn read_interactions(path: &Path, options: &ReadOptions) -> Result<(Interactions, Report)> {
    read_interactions_and_replaced(path, options).map(|(data, _, report)| (data, report))
}

/// Also gives the rows that a later one of the same user and item replaced, in file order.
pub fn read_interactions_and_replaced(
    path: &Path,
    options: &ReadOptions,
) -> Result<(Interactions, Vec<Interaction>, Report)> {
    let mut table = Table::open(path, Kind::Interactions, options)?;
    let [Some(user_at), Some(item_at), rating_at, time_at] = table.roles(options)?[..] else {
        unreachable!("the user and the item are required")
    };
    let origin = table.origin.clone();
    let (mut users, mut items) = (Ids::default(), Ids::default());
    let (mut ratings, mut times) = (Numbers::new(options, &origin)?, Times::new(options, &origin)?);
    let mut rows: Vec<Interaction> = Vec::new();
    let mut report = table.read(&mut |cells, line| {
        let user = checked_id(cells[user_at], "user", options)?;
        let item = checked_id(cells[item_at], "item", options)?;
        let row = rows.len();
        let rating = options.given(cells, rating_at).map(|cell| {
            let rating = ratings.read(cell, row, line).map(|rating| rating as f32).filter(|rating| rating.is_finite());
            rating.ok_or_else(|| format!("the rating {} is not a number", quoted(cell)))
        });
        let rating = rating.transpose()?;
        let time = options.given(cells, time_at).map(|cell| times.read(cell, row, line));
        let time = time.transpose().inspect_err(|_| ratings.forget(row))?;
        rows.push(Interaction { user: users.number(user), item: items.number(item), rating, time });
        Ok(())
    })?;

    if let Some(at) = rating_at {
        for (row, rating) in ratings.finish(&report.columns[at].name.clone(), &origin, &mut report)? {
            rows[row].rating = Some(rating as f32);
        }
    }
    for (row, time) in times.finish(&origin, &mut report)? {
        rows[row].time = Some(time);
    }
    let (users, user_places) = users.finish("user", &mut report);
    let (items, item_places) = items.finish("item", &mut report);
    for row in &mut rows {
        (row.user, row.item) = (user_places[row.user as usize], item_places[row.item as usize]);
    }
    let mut data = Interactions { users, items, rows };
    let replaced = keep_latest(&mut data);
    let rule =
        "left out for a later one of the same user and item: the latest counts, and in a tie the last in the file.";
    report.count(replaced.len(), "row was", "rows were", rule);
    note_gaps(&data, rating_at.is_some(), time_at.is_some(), &mut report);
    Ok((data, replaced, report))
}

/// Leaves one row for each user and item, where it stood, and gives those that went.
fn keep_latest(data: &mut Interactions) -> Vec<Interaction> {
    const NONE: u32 = u32::MAX;
    // Chaining each user's rows takes four bytes a row, where a map of pairs would take twenty.
    let mut last = vec![NONE; data.users.len()];
    let earlier: Vec<u32> =
        data.rows.iter().zip(0..).map(|(row, at)| std::mem::replace(&mut last[row.user as usize], at)).collect();
    let mut best = vec![(NONE, 0); data.items.len()];
    let mut beaten = vec![false; data.rows.len()];
    for mut at in last {
        while at != NONE {
            let row = &data.rows[at as usize];
            let (user, winner) = &mut best[row.item as usize];
            if *user != row.user {
                (*user, *winner) = (row.user, at);
            } else if row.time > data.rows[*winner as usize].time {
                beaten[std::mem::replace(winner, at) as usize] = true;
            } else {
                beaten[at as usize] = true;
            }
            at = earlier[at as usize];
        }
    }
    let mut verdicts = beaten.iter();
    let replaced = data.rows.extract_if(.., |_| verdicts.next() == Some(&true)).collect();
    data.rows.shrink_to_fit();
    replaced
}

fn note_gaps(data: &Interactions, has_ratings: bool, has_times: bool, report: &mut Report) {
    let count = |holds: fn(&Interaction) -> bool| data.rows.iter().filter(|row| holds(row)).count();
    if has_ratings {
        let unrated = count(|row| row.rating.is_none());
        report.count(unrated, "row has", "rows have", "no rating, and will not count where `min_rating` is set.");
        let zeros = count(|row| row.rating == Some(0.0));
        report.count(zeros, "row has", "rows have", "a rating of 0, which is kept as a rating like any other.");
    } else {
        report.notes.push("There is no rating column, so every row counts as a liking.".into());
    }
    if has_times {
        let untimed = count(|row| row.time.is_none());
        report.count(untimed, "row has", "rows have", "no time, and will count as earlier than all others.");
    } else {
        report.notes.push("There is no time column, so the order of the file is the order of events.".into());
    }
    let unused = report.unused_columns();
    if !unused.is_empty() {
        let hint = match (has_ratings, has_times) {
            (true, true) => "",
            (false, true) => " If ratings are there, set `columns.rating`.",
            (true, false) => " If times are there, set `columns.time`.",
            (false, false) => " If ratings or times are there, set `columns.rating` or `columns.time`.",
        };
        report.notes.push(format!("Whyso did not use {}.{hint}", listed(unused)));
    }
}
