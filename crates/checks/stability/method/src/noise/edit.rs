//! A change to a history, small enough to store for every variant.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Event, Item};

/// Places count from 0, oldest first, in the changed history. `Id` is a column, or an id in a stored row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Edit<Id = Item> {
    /// Places ascend. A new event has the rating and time of the one before it, or else of the first.
    Insert {
        places: Vec<usize>,
        items: Vec<Id>,
    },
    /// The event at each place moves to the next place listed, and the last to the first. Times stay
    /// where they were, or sorting by time would undo the change.
    Move {
        places: Vec<usize>,
    },
    /// Ratings and times stay.
    Replace {
        places: Vec<usize>,
        items: Vec<Id>,
    },
    Blank {
        places: Vec<usize>,
        fields: Vec<Field>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Rating,
    Time,
    Category,
}

/// What happened to one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "EventMark")]
pub enum Mark {
    Added,
    Moved,
    Replaced,
    NoRating,
    NoTime,
    NoCategory,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edited {
    pub events: Vec<Event>,
    /// One for each event.
    pub marks: Vec<Option<Mark>>,
}

impl Edited {
    pub(crate) fn unchanged(events: &[Event]) -> Self {
        Self { events: events.to_vec(), marks: vec![None; events.len()] }
    }

    /// The items whose category is withheld.
    pub fn blanked(&self) -> Vec<Item> {
        let marked = self.events.iter().zip(&self.marks);
        marked.filter(|(_, mark)| **mark == Some(Mark::NoCategory)).map(|(event, _)| event.item).collect()
    }
}

impl<Id> Edit<Id> {
    pub fn map<New>(&self, mut rename: impl FnMut(&Id) -> New) -> Edit<New> {
        let mut renamed = |items: &[Id]| items.iter().map(&mut rename).collect();
        match self {
            Self::Insert { places, items } => Edit::Insert { places: places.clone(), items: renamed(items) },
            Self::Move { places } => Edit::Move { places: places.clone() },
            Self::Replace { places, items } => Edit::Replace { places: places.clone(), items: renamed(items) },
            Self::Blank { places, fields } => Edit::Blank { places: places.clone(), fields: fields.clone() },
        }
    }
}

impl Edit {
    /// `history` is the one for which this was drawn.
    pub fn apply(&self, history: &[Event]) -> Edited {
        let Edited { mut events, mut marks } = Edited::unchanged(history);
        match self {
            Self::Insert { places, items } => {
                for (&at, &item) in places.iter().zip(items) {
                    let (rating, time) =
                        events.get(at.saturating_sub(1)).map_or((None, None), |near| (near.rating, near.time));
                    events.insert(at, Event { item, rating, time });
                    marks.insert(at, Some(Mark::Added));
                }
            }
            Self::Move { places } => {
                for (&from, &to) in places.iter().zip(places.iter().cycle().skip(1)) {
                    events[to] = Event { time: history[to].time, ..history[from] };
                    marks[to] = Some(Mark::Moved);
                }
            }
            Self::Replace { places, items } => {
                for (&at, &item) in places.iter().zip(items) {
                    events[at].item = item;
                    marks[at] = Some(Mark::Replaced);
                }
            }
            Self::Blank { places, fields } => {
                for (&at, field) in places.iter().zip(fields) {
                    let event = events[at];
                    (events[at], marks[at]) = match field {
                        Field::Rating => (Event { rating: None, ..event }, Some(Mark::NoRating)),
                        Field::Time => (Event { time: None, ..event }, Some(Mark::NoTime)),
                        Field::Category => (event, Some(Mark::NoCategory)),
                    };
                }
            }
        }
        Edited { events, marks }
    }
}
