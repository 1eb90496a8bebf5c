//! Reads what a plan's `[recourse]` table names. Nothing here touches a project.

use std::{collections::HashMap, path::Path, sync::Arc};

use whyso_core::{Error, Progress, Result, Seed, Table, words::count};
use whyso_models::{ClassifierKeys, OpenedClassifier, columns};
use whyso_project::{InputFile, Plan, Users, warn_of_rejections};
use whyso_recourse::{Change, Decision, Rules, Search, Space};
use whyso_tables::{Compared, Report, read_comparisons};

use crate::{cautions, known_values::kept_to, plan::RecoursePlan, presets};

pub(crate) struct Applicants {
    /// With its preset filled in.
    pub plan: RecoursePlan,
    pub table: Arc<Table>,
    /// Each row's, if the plan names their column.
    pub ids: Arc<[String]>,
    pub space: Space,
    pub decision: Decision,
    /// The rows to find recourse for, and the columns to group them by.
    pub people: Vec<usize>,
    pub groups: Vec<usize>,
    /// All the rows that the model refuses, or gives no answer for.
    pub refused: Vec<usize>,
    pub imported: Vec<Compared<Change>>,
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Why no threshold can be met, as a lower-case phrase.
    pub no_verdict: Option<String>,
}

/// The table alone with its rows' ids, and the plan with its preset filled in.
pub(crate) fn open_table(plan: &RecoursePlan) -> Result<(Table, Vec<String>, Report, RecoursePlan)> {
    let (preset, mut options) = (presets::of(plan), plan.read.clone());
    options.missing = options.missing.or(preset.read.missing.clone());
    let names = if plan.columns.is_empty() { &preset.columns } else { &plan.columns };
    let (table, ids, report) =
        ClassifierKeys { columns: names.clone(), read: options, ..plan.classifier() }.read_table()?;
    let mut plan = presets::fill(plan.clone(), preset, &table);
    plan.ignore.retain(|name| plan.id.as_ref() != Some(name));
    Ok((table, ids, report, plan))
}

impl Applicants {
    pub fn of(plan: &Plan, progress: &dyn Progress) -> Result<Self> {
        Self::read(plan.checks.get()?, Seed::new(plan.seed), progress)
    }

    pub fn read(plan: &RecoursePlan, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        progress.step("Reading the table", 0, 0)?;
        let (table, ids, report, plan) = open_table(plan)?;
        let (mut files, mut warnings) = (vec![InputFile::hash("table", Path::new(&plan.table))?], Vec::new());
        warn_of_rejections(&plan.table, "table", &report, &mut warnings)?;

        progress.step("Opening the classifier", 0, 0)?;
        let keys = plan.classifier();
        let model = OpenedClassifier::open(&keys, &table, &mut files)?;
        let rules = Rules {
            features: kept_to(&plan.features, &table, &model.known)?,
            most_changes: plan.most_changes,
            limits: plan.limits.clone(),
            protected: plan.protected.clone(),
            names: plan.names.clone(),
            meanings: plan.meanings.clone(),
        };
        let read = model.classifier.columns();
        let space = Space::new(&table, &read, &rules)?;
        for feature in space.features.iter().filter(|feature| !feature.columns().any(|column| read.contains(&column))) {
            warnings.push(format!(
                "The model does not read \"{}\", so changing it can't help.",
                table.fields[feature.column].name
            ));
        }
        plan.wishes.iter().try_for_each(|wish| wish.sentence(&space).map(drop))?;
        let (decision, rulings, passed) = keys.decide(&table, &ids, &model)?;
        let refused: Vec<usize> =
            (0..rulings.len()).filter(|&row| !rulings[row].accepted && !rulings[row].chance.is_nan()).collect();

        warnings.extend(model.warnings.into_iter().chain(passed.warnings));
        // To give no answer is no way to leave the sample.
        let ungranted: Vec<usize> = (0..rulings.len()).filter(|&row| !rulings[row].accepted).collect();
        let people = choose(&plan, &ungranted, &ids, table.rows.len(), seed)?;
        warnings.extend(cautions::of_features(&table, &space, &read, &people));
        let share = format!(
            "It refuses {} of the {} rows, and the plan audits {}.",
            count(refused.len()),
            count(table.rows.len()),
            count(people.len())
        );

        let mut imported = Vec::new();
        if let Some(path) = &plan.comparisons {
            let change = |row: usize, changes: &[(String, String)]| {
                let person = table.rows.get(row).ok_or_else(|| format!("the table has no row {row}"))?;
                Ok(Change { row, target: space.target(person, changes)? })
            };
            let (rows, report) = read_comparisons(Path::new(path), &plan.read_comparisons, change)
                .map_err(|error| error.in_table("recourse.read_comparisons"))?;
            warn_of_rejections(path, "comparisons", &report, &mut warnings)?;
            files.push(InputFile::hash("comparisons", Path::new(path))?);
            imported = cautions::sift_comparisons(rows, &table, &space, &mut warnings);
        }
        let groups = columns(&table, "groups", if plan.groups.is_empty() { &plan.protected } else { &plan.groups })?;
        let mut notes = [report.notes, vec![model.description], passed.notes, vec![share]].concat();
        notes.extend(plan.searches.contains(&Search::Wachter).then(|| match decision.network() {
            Some(_) => "The search `wachter` follows the model's gradients.".into(),
            None => "The model gives no gradients, so the search `wachter` goes by differences.".into(),
        }));
        // They may all have been refused, and may be all of one group.
        let unread = (report.rejected > 1 + ungranted.len() / 100).then(|| {
            format!(
                "{} rows of the table could not be read, and may be those of people with no recourse",
                count(report.rejected)
            )
        });
        let (table, ids, no_verdict) = (Arc::new(table), ids.into(), passed.no_verdict.or(unread));
        Ok(Self {
            plan,
            table,
            ids,
            space,
            decision,
            people,
            groups,
            refused: ungranted,
            imported,
            files,
            notes,
            warnings,
            no_verdict,
        })
    }
}

fn choose(plan: &RecoursePlan, refused: &[usize], ids: &[String], rows: usize, seed: Seed) -> Result<Vec<usize>> {
    let mut people = match &plan.people {
        Users::Sample(_) if refused.is_empty() => {
            let message = format!("The model refuses \"{}\" to no row of the table.", plan.classifier().wanted_label());
            return Err(Error::bad_plan(message, "Check that `wanted` is the good outcome."));
        }
        // Each row draws a number, so a larger sample holds the smaller.
        Users::Sample(size) => {
            let (mut people, seed) = (refused.to_vec(), seed.child("people"));
            people.sort_by_cached_key(|row| seed.child(row.to_string()).number());
            people.truncate(*size);
            people
        }
        Users::Ids(named) if !ids.is_empty() => {
            let rows: HashMap<&String, usize> = ids.iter().zip(0..).collect();
            let hint = format!("With `id` set, list people by it, such as \"{}\".", ids[0]);
            let row = |id: &String| {
                let message = || format!("`people` names \"{id}\", which is no id in the table.");
                rows.get(id).copied().ok_or_else(|| Error::bad_plan(message(), &hint))
            };
            named.iter().map(row).collect::<Result<_>>()?
        }
        Users::Ids(ids) => {
            let hint = format!("Rows are counted from 0 to {}.", rows - 1);
            let row = |id: &String| {
                let row = id.parse().ok().filter(|&row| row < rows);
                row.ok_or_else(|| Error::bad_plan(format!("`people` names {id}, which is no row of the table."), &hint))
            };
            ids.iter().map(row).collect::<Result<_>>()?
        }
    };
    people.sort_unstable();
    people.dedup();
    Ok(people)
}
