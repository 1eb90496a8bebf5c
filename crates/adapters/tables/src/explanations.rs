//! The explanations that a product really showed.

use std::{collections::HashSet, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;

use crate::{
    Kind, ReadOptions, Report,
    cells::{Ids, checked_id},
    front::Table,
};

/// What a user was told about a recommended item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Shown {
    pub user: String,
    pub item: String,
    pub text: String,
}

/// In file order. A user may have been shown the same item more than once, and each showing is kept.
pub fn read_explanations(path: &Path, options: &ReadOptions) -> Result<(Vec<Shown>, Report)> {
    let mut table = Table::open(path, Kind::Explanations, options)?;
    let [Some(user_at), Some(item_at), Some(text_at)] = table.roles(options)?[..] else {
        unreachable!("all three roles are required")
    };
    let (mut users, mut items, mut rows) = (Ids::default(), Ids::default(), Vec::new());
    let mut report = table.read(&mut |cells, _| {
        let user = checked_id(cells[user_at], "user", options)?;
        let item = checked_id(cells[item_at], "item", options)?;
        if options.is_missing(cells[text_at]) {
            return Err("it has no text".into());
        }
        rows.push((users.number(user) as usize, items.number(item) as usize, cells[text_at].to_owned()));
        Ok(())
    })?;
    let (users, user_places) = users.finish("user", &mut report);
    let (items, item_places) = items.finish("item", &mut report);
    let shown = |(user, item, text): (usize, usize, String)| Shown {
        user: users[user_places[user] as usize].clone(),
        item: items[item_places[item] as usize].clone(),
        text,
    };
    let shown: Vec<Shown> = rows.into_iter().map(shown).collect();
    let pairs: HashSet<_> = shown.iter().map(|shown| (&shown.user, &shown.item)).collect();
    report.count(
        shown.len() - pairs.len(),
        "row repeats",
        "rows repeat",
        "an earlier row's user and item. All are kept.",
    );
    Ok((shown, report))
}
