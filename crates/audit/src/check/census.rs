//! Whom each check's cases come from, and what is known of them that could divide them into groups.

use std::{collections::HashSet, path::Path};

use whyso_core::{Error, Progress, Result, words::count};
use whyso_models::Inputs;
use whyso_project::{GroupsPlan, warn_of_rejections};
use whyso_tables::{Traits, read_users};
use whyso_tabular::Space;

/// A column of numbers with more values than this is cut at its median.
const MOST_NUMBERS: usize = 6;

/// Everyone whom a sample could have held.
#[derive(Clone, Default)]
pub struct Census {
    /// The name of each who is in the sample, as cases give it.
    pub audited: Vec<Option<String>>,
    /// The id of each in the users file. Empty if that file can't be about them.
    pub ids: Vec<String>,
    /// They are some of the recommender's users.
    pub are_users: bool,
    /// Whether each could have been drawn at all. Empty if all could.
    pub eligible: Vec<bool>,
    pub columns: Vec<Column>,
    /// The name of every column that could be asked for.
    pub known: Vec<String>,
}

#[derive(Clone)]
pub struct Column {
    /// As the plan spells it, and as it is shown.
    pub key: String,
    pub name: String,
    pub traits: Traits,
}

impl Census {
    /// The recommender's users.
    pub(super) fn of_users(inputs: &Inputs) -> Self {
        let audited: HashSet<&String> = inputs.users.iter().collect();
        let histories = inputs.histories.all().iter().filter(|history| !history.events.is_empty());
        let (mut ids, mut lengths): (Vec<String>, Vec<_>) =
            histories.map(|history| (history.user.clone(), Some(history.events.len() as f64))).unzip();
        // A log may name users who have no history.
        ids.extend(
            inputs
                .users
                .iter()
                .filter(|user| inputs.histories.of(user).is_none_or(|history| history.events.is_empty()))
                .cloned(),
        );
        lengths.resize(ids.len(), None);
        let mut census = Self {
            audited: ids.iter().map(|id| audited.contains(id).then(|| id.clone())).collect(),
            ids,
            ..Self::default()
        };
        census.add(GroupsPlan::HISTORY, Traits::Numbers(lengths));
        census
    }

    pub fn add(&mut self, name: &str, traits: Traits) {
        self.known.push(name.into());
        self.columns.push(Column { key: name.into(), name: name.into(), traits });
    }

    /// Adds those of the wanted columns that a table has, where its rows are the census.
    pub fn add_columns<'a>(
        &mut self,
        table: &whyso_core::Table,
        space: &Space,
        wanted: impl Iterator<Item = &'a String>,
        settings: Option<&GroupsPlan>,
    ) {
        self.known.extend(table.fields.iter().map(|field| field.name.clone()));
        for (key, column) in wanted.filter_map(|key| Some((key, table.column(key)?))) {
            let field = &table.fields[column];
            let values = || table.rows.iter().map(|row| Some(row[column]).filter(|&value| !field.is_missing(value)));
            let numbers: Vec<Option<f64>> = values().collect();
            let is_cut = settings.is_some_and(|settings| settings.cuts.contains_key(key)) || median(&numbers).is_some();
            let traits = match !field.is_category() && is_cut {
                true => Traits::Numbers(numbers),
                false => Traits::Words(values().map(|value| Some(space.words(column, value?))).collect()),
            };
            self.columns.push(Column { key: key.clone(), name: space.name(column).into(), traits });
        }
    }

    /// Adds the wanted columns of the users file.
    pub(super) fn join(&mut self, settings: &GroupsPlan, noun: &str, progress: &dyn Progress) -> Result<()> {
        let (Some(path), ids) = (&settings.users, &self.ids) else { return Ok(()) };

        let (table, report) =
            read_users(Path::new(path), &settings.read, &settings.by).map_err(|error| error.in_table("groups.read"))?;
        let mut notes = Vec::new();
        warn_of_rejections(path, "table", &report, &mut notes)?;
        let audited: Vec<&String> =
            ids.iter().zip(&self.audited).filter_map(|(id, is)| is.as_ref().and(Some(id))).collect();
        let strangers = audited.iter().filter(|id| !table.rows.contains_key(**id)).count();
        if let Some(first) = audited.first().filter(|_| strangers == audited.len()) {
            let message = format!("{path} has a row for none of the audited {noun}, such as \"{first}\".");
            let hint = "Head the column of ids `user`, or put it first. Ids are compared as text.";
            return Err(Error::bad_plan(message, hint));
        }
        notes.extend((strangers > 0).then(|| format!("The users file lacks {} audited {noun}.", count(strangers))));
        notes.iter().for_each(|note| progress.note(note));
        let rows = || ids.iter().map(|id| table.rows.get(id).copied());
        for (name, traits) in table.columns {
            let traits = match traits {
                Traits::Numbers(all) => Traits::Numbers(rows().map(|row| all[row?]).collect()),
                Traits::Words(all) => Traits::Words(rows().map(|row| all[row?].clone()).collect()),
            };
            self.columns.push(Column { key: name.clone(), name, traits });
        }
        self.known.extend(table.names);
        Ok(())
    }
}

/// `None` for a column with so few values that each is a group.
pub fn median(values: &[Option<f64>]) -> Option<f64> {
    let mut values: Vec<f64> = values.iter().flatten().copied().collect();
    values.sort_unstable_by(f64::total_cmp);
    (values.chunk_by(|a, b| a == b).count() > MOST_NUMBERS).then(|| values[values.len() / 2])
}
