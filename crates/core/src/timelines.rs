//! Each audited user's rows through time, from which a history is taken as it stood at any moment.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use crate::{Event, Histories, History, Interaction, Interactions, Item, Outcome};

const DAY: i64 = 86_400_000;

#[derive(Default)]
pub struct Timelines {
    /// Everyone's, as they stand at the end.
    pub histories: Arc<Histories>,
    /// The rows that those lack: first the ones that a later row replaced, then those rated too low.
    set_aside: HashMap<String, Vec<Event>>,
    min_rating: Option<f64>,
    /// Whether the rows have dates and no time of day.
    is_daily: bool,
}

/// What was known of a user at one moment.
pub struct Past {
    pub history: History,
    /// The items that the user had met, and that `min_rating` keeps out of the history.
    pub unliked: Vec<Event>,
}

impl Timelines {
    /// `replaced` are the rows that `data` has a later one for, and `columns[n]` is the id of column n.
    pub fn gather(
        histories: Arc<Histories>,
        (data, replaced): (&Interactions, &[Interaction]),
        min_rating: Option<f64>,
        columns: &[String],
        users: &[String],
    ) -> Self {
        let is_daily = data.rows.iter().all(|row| row.time.is_none_or(|time| time % DAY == 0));
        let timelines = Self { histories, set_aside: HashMap::new(), min_rating, is_daily };
        let column_of: HashMap<&String, Item> = columns.iter().zip(0..).collect();
        let known: Vec<Option<Item>> = data.items.iter().map(|id| column_of.get(id).copied()).collect();
        let users: HashSet<&String> = users.iter().collect();
        let mut own: Vec<Option<Vec<Event>>> =
            data.users.iter().map(|user| users.contains(user).then(Vec::new)).collect();
        for row in replaced.iter().chain(data.rows.iter().filter(|row| !timelines.is_liked(row.rating))) {
            if let (Some(events), Some(item)) = (&mut own[row.user as usize], known[row.item as usize]) {
                events.push(Event { item, rating: row.rating, time: row.time });
            }
        }
        let set_aside = data.users.iter().zip(own).filter_map(|(user, events)| Some((user.clone(), events?)));
        Self { set_aside: set_aside.collect(), ..timelines }
    }

    /// The user's rows from before `time`, or all of them. Of several for one item the latest counts.
    pub fn at(&self, user: &str, time: Option<i64>) -> Outcome<Past> {
        self.before(user, time).map(|rows| {
            let mut events: Vec<Event> = rows.copied().collect();
            events.sort_by_key(|event| event.time);
            let mut met = HashSet::new();
            let latest: Vec<Event> = events.into_iter().rev().filter(|event| met.insert(event.item)).collect();
            let (events, unliked) = latest.into_iter().rev().partition(|event| self.is_liked(event.rating));
            Past { history: History { user: user.into(), events }, unliked }
        })
    }

    /// How many rows [`Self::at`] goes by. Two moments with the same count have the same past.
    pub fn rows_at(&self, user: &str, time: Option<i64>) -> Outcome<usize> {
        self.before(user, time).map(Iterator::count)
    }

    /// A row of the same instant, or of the same day where only days are known, may have come after.
    fn before<'a>(&'a self, user: &str, time: Option<i64>) -> Outcome<impl Iterator<Item = &'a Event> + use<'a>> {
        let Some(history) = self.histories.of(user) else {
            return Outcome::unscored("the user is not in the interactions");
        };
        let rows = self.set_aside.get(user).into_iter().flatten().chain(&history.events);
        if time.is_some() && rows.clone().any(|row| row.time.is_none()) {
            return Outcome::unscored("some of the user's interactions have no time");
        }
        let end = time.map(|time| if self.is_daily { time - time.rem_euclid(DAY) } else { time });
        Outcome::Scored(rows.filter(move |row| end.is_none() || row.time < end))
    }

    fn is_liked(&self, rating: Option<f32>) -> bool {
        self.min_rating.is_none_or(|least| rating.is_some_and(|rating| rating >= least as f32))
    }
}
