//! Reads the explanations that a product really showed, and joins them to the model's columns.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use whyso_core::{Error, ErrorCode, Histories, Item, Result};
use whyso_faithfulness::{Log, Subject};
use whyso_tables::{Shown, read_explanations};

use crate::{
    inputs::warn_of_rejections,
    plan::{Model, Plan},
    words::count,
};

#[derive(Default)]
pub(crate) struct Logs {
    pub named: Vec<(String, Arc<Log>)>,
    /// Each user in a log, with the items explained to them, in order of first appearance.
    explained: Vec<(String, Vec<Item>)>,
}

/// The rows of each of the plan's logs, by its name.
pub(crate) fn read(plan: &Plan, warnings: &mut Vec<String>) -> Result<Vec<(String, Vec<Shown>)>> {
    let logs = plan.logs().map(|(name, path, options)| {
        let (rows, report) = read_explanations(Path::new(path), options)?;
        warn_of_rejections(path, "explanations", &report, warnings);
        Ok((name.clone(), rows))
    });
    logs.collect()
}

/// `ids`, then the shown items that are not among them.
pub(crate) fn with_shown_items(ids: Vec<String>, logs: &[(String, Vec<Shown>)]) -> Vec<String> {
    let (shown, mut seen) = (logs.iter().flat_map(|(_, rows)| rows).map(|row| row.item.clone()), HashSet::new());
    ids.into_iter().chain(shown).filter(|id| seen.insert(id.clone())).collect()
}

impl Logs {
    pub fn join(
        plan: &Plan,
        logs: Vec<(String, Vec<Shown>)>,
        ids: &[String],
        histories: &Histories,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let columns: HashMap<&str, Item> = ids.iter().map(String::as_str).zip(0..).collect();
        let (mut all, mut places) = (Self::default(), HashMap::new());
        for (name, rows) in logs {
            let (mut log, total, mut strangers, mut unknown, mut repeated) = (BTreeMap::new(), rows.len(), 0, 0, 0);
            for Shown { user, item, text } in rows {
                let (Some(_), Some(&item)) = (histories.of(&user), columns.get(item.as_str())) else {
                    *(if histories.of(&user).is_none() { &mut strangers } else { &mut unknown }) += 1;
                    continue;
                };
                let place = *places.entry(user.clone()).or_insert_with(|| {
                    all.explained.push((user.clone(), Vec::new()));
                    all.explained.len() - 1
                });
                if !all.explained[place].1.contains(&item) {
                    all.explained[place].1.push(item);
                }
                repeated += usize::from(log.insert((user, item), text).is_some());
            }
            if log.is_empty() {
                let message = format!(
                    "None of the {} explanations of {name} is for a user in the data and an item that the model knows.",
                    count(total)
                );
                return Err(Error::new(
                    ErrorCode::BadFile,
                    message,
                    "Check that the log uses the same ids as the interactions.",
                ));
            }
            let left_out = [
                (strangers, "their users are not in the interactions"),
                (unknown, "the model does not know their items"),
                (repeated, "a later row explains the same item to the same user"),
            ];
            for (rows, why) in left_out.into_iter().filter(|&(rows, _)| rows > 0) {
                warnings.push(format!(
                    "{} of the {} explanations of {name} are left out: {why}.",
                    count(rows),
                    count(total)
                ));
            }
            all.named.push((name, Arc::new(Log::new(log, histories))));
        }
        if !all.named.is_empty() && matches!(plan.recommender()?.named_model(), Model::BuiltIn(_)) {
            warnings.push("A model trained here stands in for the product's own, so its removal sets may not be the product's real causes.".into());
        }
        Ok(all)
    }

    /// `None` where there are no logs.
    pub fn users(&self) -> Option<Vec<&String>> {
        (!self.named.is_empty()).then(|| self.explained.iter().map(|(user, _)| user).collect())
    }

    /// One case for each item explained to each of `users`, or else for their top recommendation.
    pub fn subjects(&self, users: &[String], ids: impl Fn(Item) -> String) -> Vec<Subject> {
        let explained: HashMap<&String, &Vec<Item>> =
            self.explained.iter().map(|(user, items)| (user, items)).collect();
        let (mut subjects, mut taken) = (Vec::new(), HashSet::new());
        for user in users {
            let items: Vec<Option<Item>> =
                explained.get(user).map_or(vec![None], |items| items.iter().copied().map(Some).collect());
            for &item in &items {
                let mut case =
                    item.filter(|_| items.len() > 1).map_or(user.clone(), |item| format!("{user}:{}", ids(item)));
                // Ids may themselves hold a colon.
                while !taken.insert(case.clone()) {
                    case.push('+');
                }
                subjects.push(Subject { case, user: user.clone(), item });
            }
        }
        subjects
    }
}
