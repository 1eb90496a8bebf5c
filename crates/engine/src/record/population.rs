//! Whom each check's cases come from, and what is known of them that could divide them into groups.

use std::{collections::HashSet, path::Path};

use whyso_concepts::Concepts;
use whyso_core::{Check, Error, ErrorCode, Progress, Result};
use whyso_tables::{Traits, read_users};

use crate::{
    inputs::{Inputs, warn_of_rejections},
    plan::{GroupsPlan, Plan, Users},
    runner::prepare_seed,
    words::count,
};

/// A column of numbers with more values than this is cut at its median, as the recourse check does.
const MOST_NUMBERS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Population {
    Users,
    Applicants,
    Dialogues,
    Texts,
}

/// Everyone whom a sample could have held.
#[derive(Default)]
pub(super) struct Census {
    /// The name of each who is in the sample, as cases give it.
    pub audited: Vec<Option<String>>,
    /// Whether each could have been drawn at all. Empty if all could.
    pub eligible: Vec<bool>,
    pub columns: Vec<Column>,
    /// The name of every column that could be asked for.
    pub known: Vec<String>,
}

pub(super) struct Column {
    /// As the plan spells it, and as it is shown.
    pub key: String,
    pub name: String,
    pub traits: Traits,
}

impl Census {
    fn add(&mut self, name: &str, traits: Traits) {
        self.known.push(name.into());
        self.columns.push(Column { key: name.into(), name: name.into(), traits });
    }

    /// Adds the wanted columns of the users file, in which `ids` are looked up.
    fn join(&mut self, settings: &GroupsPlan, ids: &[&String], noun: &str, progress: &dyn Progress) -> Result<()> {
        let Some(path) = &settings.users else { return Ok(()) };
        // It is read as any table of people is, but its settings have another place in the plan.
        let placed = |error: Error| Error { cure: error.cure.replace("[recourse.read]", "[groups.read]"), ..error };
        let (table, report) = read_users(Path::new(path), &settings.read, &settings.by).map_err(placed)?;
        let mut notes = Vec::new();
        warn_of_rejections(path, "table", &report, &mut notes)?;
        let audited: Vec<&String> =
            ids.iter().zip(&self.audited).filter_map(|(id, is)| is.as_ref().and(Some(*id))).collect();
        let strangers = audited.iter().filter(|id| !table.rows.contains_key(**id)).count();
        if let Some(first) = audited.first().filter(|_| strangers == audited.len()) {
            let message = format!("{path} has a row for none of the audited {noun}, such as \"{first}\".");
            let cure = "Head the column of ids `user`, or put it first. Ids are compared as text.";
            return Err(Error::new(ErrorCode::BadPlan, message, cure));
        }
        notes.extend((strangers > 0).then(|| format!("The users file lacks {} audited {noun}.", count(strangers))));
        notes.iter().for_each(|note| progress.note(note));
        let rows = || ids.iter().map(|id| table.rows.get(*id).copied());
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
pub(super) fn median(values: &[Option<f64>]) -> Option<f64> {
    let mut values: Vec<f64> = values.iter().flatten().copied().collect();
    values.sort_unstable_by(f64::total_cmp);
    (values.chunk_by(|a, b| a == b).count() > MOST_NUMBERS).then(|| values[values.len() / 2])
}

impl Population {
    pub const ALL: [Self; 4] = [Self::Users, Self::Applicants, Self::Dialogues, Self::Texts];

    /// The key under which the plan lists its sample by hand, if it does.
    pub fn listed_by(self, plan: &Plan) -> Option<&'static str> {
        let (key, sample) = match self {
            Self::Users => ("users", plan.recommender.as_ref()?.users.as_ref()?),
            Self::Applicants => ("people", &plan.recourse.as_ref()?.people),
            Self::Dialogues | Self::Texts => return None,
        };
        matches!(sample, Users::Ids(_)).then_some(key)
    }

    /// The columns that divide it whatever `[groups]` says.
    pub(super) fn protected(self, inputs: &Inputs) -> Vec<String> {
        let applicants = inputs.applicants.iter().filter(|_| self == Self::Applicants);
        let columns = applicants.flat_map(|all| {
            all.space.protected.iter().chain(&all.groups).map(|&column| all.table.fields[column].name.clone())
        });
        columns.collect()
    }

    /// `None` if the plan has no such people. The users file is of the recommender's users; without a
    /// recommender, of the dialogues; and without those, of the texts.
    pub(super) fn census(
        self,
        plan: &Plan,
        inputs: &Inputs,
        settings: &GroupsPlan,
        progress: &dyn Progress,
    ) -> Result<Option<Census>> {
        let mut census = Census::default();
        match (self, &inputs.applicants, &inputs.conversations, &inputs.concepts) {
            (Self::Users, ..) if plan.recommender.is_some() => {
                let audited: HashSet<&String> = inputs.users.iter().collect();
                let histories = inputs.histories.all().iter().filter(|history| !history.events.is_empty());
                let (mut ids, mut lengths): (Vec<&String>, Vec<_>) =
                    histories.map(|history| (&history.user, Some(history.events.len() as f64))).unzip();
                // A log may name users who have no history.
                let listed: HashSet<&String> = ids.iter().copied().collect();
                ids.extend(inputs.users.iter().filter(|user| !listed.contains(user)));
                lengths.resize(ids.len(), None);
                census.audited = ids.iter().map(|&id| audited.contains(id).then(|| id.clone())).collect();
                census.add(GroupsPlan::HISTORY, Traits::Numbers(lengths));
                census.join(settings, &ids, "users", progress)?;
            }
            (Self::Applicants, Some(all), ..) => {
                let (table, rows) = (&all.table, 0..all.table.rows.len());
                let is_among = |rows: &[usize], row: usize| rows.binary_search(&row).is_ok();
                census.audited = rows.clone().map(|row| is_among(&all.people, row).then(|| row.to_string())).collect();
                // A group in which nobody was refused has no need of recourse.
                census.eligible = rows.map(|row| is_among(&all.refused, row)).collect();
                census.known = table.fields.iter().map(|field| field.name.clone()).collect();
                let protected = self.protected(inputs);
                for (key, column) in
                    settings.by.iter().chain(&protected).filter_map(|key| Some((key, table.column(key)?)))
                {
                    let field = &table.fields[column];
                    let values =
                        || table.rows.iter().map(|row| Some(row[column]).filter(|&value| !field.is_missing(value)));
                    let numbers: Vec<Option<f64>> = values().collect();
                    let is_cut = settings.cuts.contains_key(key) || median(&numbers).is_some();
                    let traits = match !field.is_category() && is_cut {
                        true => Traits::Numbers(numbers),
                        false => Traits::Words(values().map(|value| Some(all.space.words(column, value?))).collect()),
                    };
                    census.columns.push(Column { key: key.clone(), name: all.space.name(column).into(), traits });
                }
            }
            (Self::Dialogues, _, Some(all), _) => {
                let audited: HashSet<&usize> = all.audited.iter().collect();
                let ids: Vec<&String> = all.dialogues.iter().map(|dialogue| &dialogue.id).collect();
                census.audited =
                    ids.iter().zip(0..).map(|(&id, at)| audited.contains(&at).then(|| id.clone())).collect();
                let turns = all.dialogues.iter().map(|dialogue| Some(dialogue.places().len() as f64));
                census.add(GroupsPlan::TURNS, Traits::Numbers(turns.collect()));
                if plan.recommender.is_none() {
                    census.join(settings, &ids, "dialogues", progress)?;
                }
            }
            (Self::Texts, .., Some(all)) => {
                let (graph, cases) = (all.truth.graph(), all.truth.cases());
                let seed = prepare_seed(inputs.seed, Concepts::NAME);
                let texts = cases.iter().map(|case| all.truth.original(case, seed)).collect::<Result<Vec<_>>>()?;
                census.audited = cases.into_iter().map(Some).collect();
                for (at, node) in graph.nodes.iter().enumerate() {
                    let values = texts.iter().map(|(_, values)| Some(node.values[values[at]?].clone()));
                    census.add(&node.name, Traits::Words(values.collect()));
                }
                if plan.recommender.is_none() && plan.dialogue.is_none() {
                    census.join(settings, &texts.iter().map(|(id, _)| id).collect::<Vec<_>>(), "texts", progress)?;
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(census))
    }
}
