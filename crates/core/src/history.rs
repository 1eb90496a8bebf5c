//! Interactions as read from a file, and the histories that a model sees.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A column of the model. It also indexes an aligned [`crate::Catalogue`].
pub type Item = u32;

/// The accepted rows of a file, in file order, with at most one row for a user and an item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interactions {
    /// Ids, in order of first appearance.
    pub users: Vec<String>,
    pub items: Vec<String>,
    pub rows: Vec<Interaction>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interaction {
    /// Positions in [`Interactions::users`] and [`Interactions::items`].
    pub user: u32,
    pub item: u32,
    pub rating: Option<f32>,
    /// Milliseconds since 1970, UTC.
    pub time: Option<i64>,
}

impl Interaction {
    fn counts(&self, min_rating: Option<f64>) -> bool {
        min_rating.is_none_or(|least| self.rating.is_some_and(|rating| rating >= least as f32))
    }
}

impl Interactions {
    /// The ids of the items that at least `min_users` users rated `min_rating` or more: the columns
    /// of a built-in model.
    pub fn liked_items(&self, min_rating: Option<f64>, min_users: usize) -> Vec<String> {
        let mut counts = vec![0; self.items.len()];
        for row in self.rows.iter().filter(|row| row.counts(min_rating)) {
            counts[row.item as usize] += 1;
        }
        let kept = self.items.iter().zip(counts).filter(|&(_, count)| count >= min_users.max(1));
        kept.map(|(id, _)| id.clone()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub item: Item,
    pub rating: Option<f32>,
    /// Milliseconds since 1970, UTC.
    pub time: Option<i64>,
}

/// What one user liked among the items that the model knows: by time, ties in file order.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub user: String,
    pub events: Vec<Event>,
}

impl History {
    pub fn items(&self) -> Vec<Item> {
        self.events.iter().map(|event| event.item).collect()
    }
}

/// Every user's history, empty ones too, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Histories {
    all: Vec<History>,
    by_user: HashMap<String, usize>,
}

/// How much of the data the model can see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Coverage {
    /// Rows at or above the least rating, and those of them whose item the model knows.
    pub liked_rows: usize,
    pub covered_rows: usize,
    /// Distinct items in the liked rows, and those of them that the model knows.
    pub liked_items: usize,
    pub covered_items: usize,
    /// Users in the file, and those of them left with a history.
    pub users: usize,
    pub covered_users: usize,
    pub model_items: usize,
}

impl Histories {
    pub fn new(all: Vec<History>) -> Self {
        let by_user = all.iter().enumerate().map(|(at, history)| (history.user.clone(), at)).collect();
        Self { all, by_user }
    }

    /// `columns[n]` is the id of the model's column n.
    pub fn gather(data: &Interactions, min_rating: Option<f64>, columns: &[String]) -> (Self, Coverage) {
        let column_of: HashMap<&str, Item> = columns.iter().map(String::as_str).zip(0..).collect();
        let known: Vec<Option<Item>> = data.items.iter().map(|id| column_of.get(id.as_str()).copied()).collect();
        let mut all: Vec<History> =
            data.users.iter().map(|user| History { user: user.clone(), events: Vec::new() }).collect();
        let mut liked = vec![false; data.items.len()];
        let mut coverage = Coverage { users: all.len(), model_items: columns.len(), ..Coverage::default() };
        for row in data.rows.iter().filter(|row| row.counts(min_rating)) {
            coverage.liked_rows += 1;
            liked[row.item as usize] = true;
            if let Some(item) = known[row.item as usize] {
                coverage.covered_rows += 1;
                all[row.user as usize].events.push(Event { item, rating: row.rating, time: row.time });
            }
        }
        for history in &mut all {
            history.events.sort_by_key(|event| event.time);
            history.events.shrink_to_fit();
        }
        coverage.liked_items = liked.iter().filter(|&&liked| liked).count();
        coverage.covered_items = liked.iter().zip(&known).filter(|&(&liked, known)| liked && known.is_some()).count();
        coverage.covered_users = all.iter().filter(|history| !history.events.is_empty()).count();
        (Self::new(all), coverage)
    }

    pub fn all(&self) -> &[History] {
        &self.all
    }

    pub fn of(&self, user: &str) -> Option<&History> {
        self.by_user.get(user).map(|&at| &self.all[at])
    }
}
