//! Reads the explanations that a product really showed, and makes a case of each showing. Whoever
//! hands over a log would like it to pass, so no row drops out for being unreadable or unknown.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use whyso_core::{
    Error, Histories, Interactions, Item, Outcome, Result, Seed, Showing, Subject, Timelines, words::count,
};
use whyso_project::{Model, Plan, warn_of_rejections};
use whyso_tables::{Explanations, Shown, read_explanations};

/// The plan's logs, by name, in its order.
#[derive(Default)]
pub struct Logs(Vec<(String, Explanations)>);

/// A row, with the place of its log.
type Row<'a> = (usize, &'a Shown);

impl Logs {
    pub fn read(plan: &Plan, warnings: &mut Vec<String>) -> Result<Self> {
        let logs = plan.logs().map(|(name, path, options)| {
            let (log, report) = read_explanations(Path::new(path), options)
                .map_err(|error| error.in_table(&format!("narrator.{name}.read")))?;
            warn_of_rejections(path, "explanations", &report, warnings)?;
            Ok((name.clone(), log))
        });
        logs.collect::<Result<_>>().map(Self)
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.0.iter().enumerate().flat_map(|(at, (_, log))| log.rows.iter().map(move |row| (at, row)))
    }

    /// `ids`, then the shown items that are not among them.
    pub fn with_shown_items(&self, ids: Vec<String>) -> Vec<String> {
        let (shown, mut seen) = (self.rows().map(|(_, row)| row.item.clone()), HashSet::new());
        ids.into_iter().chain(shown).filter(|id| seen.insert(id.clone())).collect()
    }

    /// Refuses a log that does not go with the data, and says what of it can't be scored.
    pub fn check(
        &self,
        plan: &Plan,
        (data, histories): (&Interactions, &Histories),
        ids: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let known: HashSet<&String> = ids.iter().collect();
        let has_times = data.rows.iter().any(|row| row.time.is_some());
        for (name, Explanations { rows, is_timed, .. }) in &self.0 {
            let (total, is_known) = (count(rows.len()), |row: &Shown| histories.of(&row.user).is_some());
            if !rows.iter().any(|row| is_known(row) && known.contains(&row.item)) {
                return Err(Error::bad_file(
                    format!(
                        "None of the {total} explanations of {name} is for a user in the data and an item that the model knows."
                    ),
                    "Check that the log uses the same ids as the interactions.",
                ));
            }
            if *is_timed && !has_times {
                return Err(Error::bad_file(
                    format!(
                        "The explanations of {name} have times and the interactions have none, so no history can be taken as it stood."
                    ),
                    format!(
                        "Give interactions with times. If they all came before the explanations, set `columns.time = \"\"` under [narrator.{name}.read]."
                    ),
                ));
            }
            let those = |has: &dyn Fn(&Shown) -> bool| rows.iter().filter(|row| has(row)).count();
            let faults = [
                (those(&|row| !is_known(row)), "their users are not in the interactions"),
                (those(&|row| !known.contains(&row.item)), "the model does not know their items"),
                (those(&|row| row.text.is_none()), "they have no text"),
                (those(&|row| *is_timed && row.time.is_none()), "they have no time"),
            ];
            for (faulty, why) in faults {
                let warning =
                    || format!("{} of the {total} explanations of {name} are unscored: {why}.", count(faulty));
                warnings.extend((faulty > 0).then(warning));
            }
            if has_times && !is_timed {
                warnings.push(format!(
                    "The log of {name} has no times, so its sentences are judged on whole histories, which may hold later events."
                ));
            }
        }
        if !self.0.is_empty() && matches!(plan.recommender()?.named_model(), Model::BuiltIn(_)) {
            warnings.push("A model trained here stands in for the product's own, so its removal sets may not be the product's real causes.".into());
        }
        Ok(())
    }

    /// A sentence for each log that leaves out many of the users.
    pub fn selections(&self, histories: &Histories) -> Vec<String> {
        let everyone = histories.all().iter().filter(|history| !history.events.is_empty()).count();
        let of_log = |(name, log): &(String, Explanations)| {
            let users = log.rows.iter().map(|row| &row.user).filter(|user| histories.of(user).is_some());
            let users = users.collect::<HashSet<_>>().len();
            (10 * users < 9 * everyone).then(|| format!(
                "The log of {name} holds {} of the {} users. If its owner chose them, its figures speak for no one else.",
                count(users), count(everyone)))
        };
        self.0.iter().filter_map(of_log).collect()
    }

    /// Those who are in the interactions too, in order of first appearance. `None` where there are no logs.
    pub fn users(&self, histories: &Histories) -> Option<Vec<&String>> {
        let (users, mut met) = (self.rows().map(|(_, row)| &row.user), HashSet::new());
        (!self.0.is_empty()).then(|| users.filter(|&user| histories.of(user).is_some() && met.insert(user)).collect())
    }

    /// One case for each showing to each of `users`, or else for their top recommendation.
    pub fn subjects(&self, users: &[String], timelines: &Timelines, ids: &[String], seed: Seed) -> Vec<Subject> {
        let Some(logged) = self.users(&timelines.histories) else {
            return users.iter().map(|user| Subject { case: user.clone(), user: user.clone(), shown: None }).collect();
        };
        let mut by_user = HashMap::<&String, Vec<Row<'_>>>::new();
        self.rows().for_each(|row| by_user.entry(&row.1.user).or_default().push(row));
        let mut subjects = Vec::new();
        for user in users {
            let showings = self.showings(by_user.get(user).map_or(&[][..], Vec::as_slice), timelines);
            let several = showings.len() > 1;
            subjects.extend(showings.into_iter().map(|shown| Subject {
                case: shown.item.as_ref().filter(|_| several).map_or(user.clone(), |item| format!("{user}:{item}")),
                user: user.clone(),
                shown: Some(shown),
            }));
        }
        for log in 0..self.0.len() {
            subjects.extend(self.strays(log, &timelines.histories, (users.len(), logged.len()), seed));
        }

        let columns: HashMap<&String, Item> = ids.iter().zip(0..).collect();
        let (mut taken, mut repeats) = (HashSet::new(), HashMap::<String, usize>::new());
        for Subject { case, shown, .. } in &mut subjects {
            shown
                .iter_mut()
                .for_each(|shown| shown.column = shown.item.as_ref().and_then(|id| columns.get(id).copied()));
            let stem = case.clone();
            // An item may be shown again, and ids may themselves hold these signs.
            while !taken.insert(case.clone()) {
                *case = format!("{stem}#{}", repeats.entry(stem.clone()).and_modify(|last| *last += 1).or_insert(2));
            }
        }
        subjects
    }

    /// One user's rows. Logs share a case where they explain one item on one history. A row that repeats
    /// another's sentence there too is no more evidence, and would let a log outvote its own faults.
    fn showings(&self, rows: &[Row<'_>], timelines: &Timelines) -> Vec<Showing> {
        let explained: HashSet<(usize, &String)> = rows.iter().map(|&(log, row)| (log, &row.item)).collect();
        let (mut showings, mut said) = (Vec::<Showing>::new(), HashSet::new());
        let (mut places, mut turns) = (HashMap::new(), HashMap::<_, usize>::new());
        for &(log, row) in rows {
            let past = match self.0[log].1.is_timed && row.time.is_none() {
                true => Outcome::unscored("the row has no time"),
                false => timelines.rows_at(&row.user, row.time),
            };
            let moment = (&row.item, past.value().copied());
            if moment.1.is_some() && row.text.is_some() && !said.insert((log, moment, &row.text)) {
                continue;
            }
            let turn = *turns.entry((log, moment)).and_modify(|turn| *turn += 1).or_default();
            let place = *places.entry((moment, turn)).or_insert_with(|| {
                let silence = |other: usize| match explained.contains(&(other, &row.item)) {
                    true => Outcome::not_applicable("the log explains this item in another showing"),
                    false => Outcome::unscored("the log has no explanation of this item for this user"),
                };
                let (texts, fault) = ((0..self.0.len()).map(silence).collect(), past.reason().map(Into::into));
                showings.push(Showing { item: Some(row.item.clone()), column: None, time: row.time, fault, texts });
                showings.len() - 1
            });
            showings[place].texts[log] = text_of(row);
        }
        showings
    }

    /// A log's rows that belong to no known user. Where users are sampled, so is the same share of these.
    fn strays(&self, log: usize, histories: &Histories, (audited, logged): (usize, usize), seed: Seed) -> Vec<Subject> {
        const UNREAD: &str = "the row could not be read";
        let (name, Explanations { rows, unread, .. }) = &self.0[log];
        let stray = |case: String, row: Option<&Shown>| {
            let mut texts = vec![Outcome::not_applicable("the row is another log's"); self.0.len()];
            texts[log] = row.map_or(Outcome::unscored(UNREAD), text_of);
            let (item, time) = (row.map(|row| row.item.clone()), row.and_then(|row| row.time));
            let shown = Showing { item, column: None, time, fault: row.is_none().then(|| UNREAD.into()), texts };
            Subject { case, user: row.map(|row| row.user.clone()).unwrap_or_default(), shown: Some(shown) }
        };
        let unknown = rows.iter().filter(|row| histories.of(&row.user).is_none());
        let unread =
            unread.iter().map(|line| line.map_or(format!("{name}:unread"), |line| format!("{name}:line {line}")));
        let all: Vec<Subject> =
            unknown.map(|row| stray(row.user.clone(), Some(row))).chain(unread.map(|case| stray(case, None))).collect();
        let mut drawn: Vec<(usize, Subject)> = all.into_iter().enumerate().collect();
        drawn.sort_by_cached_key(|(at, _)| seed.child("strays").child((*at as u64).to_le_bytes()).number());
        drawn.truncate((drawn.len() * audited).div_ceil(logged.max(1)));
        drawn.sort_by_key(|(at, _)| *at);
        drawn.into_iter().map(|(_, subject)| subject).collect()
    }
}

fn text_of(row: &Shown) -> Outcome<String> {
    Outcome::from_option(row.text.clone(), "the row has no text")
}
