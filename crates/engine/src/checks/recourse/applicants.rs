//! Reads what a plan's `[recourse]` table names. Nothing here touches a project.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use whyso_core::{Classifier, Error, ErrorCode, Progress, Result, Seed, Table};
use whyso_onnx::{Encoding, OnnxClassifier};
use whyso_recourse::{Change, Decision, Logistic, Rules, Space, column_named};
use whyso_tables::{Compared, Report, read_comparisons, read_table, read_text};

use super::{cautions, presets};
use crate::{
    inputs::{InputFile, warn_of_rejections},
    plan::{RecoursePlan, Users},
    words::{count, percent},
};

pub(crate) struct Applicants {
    /// With its preset filled in.
    pub plan: RecoursePlan,
    pub table: Arc<Table>,
    pub space: Space,
    pub decision: Decision,
    /// The rows to find recourse for, and the columns to group them by.
    pub people: Vec<usize>,
    pub groups: Vec<usize>,
    /// All the rows that the model refuses.
    pub refused: Vec<usize>,
    pub imported: Vec<Compared<Change>>,
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

fn bad_plan(message: impl Into<String>, cure: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadPlan, message, cure)
}

/// The table alone, and the plan with its preset filled in.
pub(super) fn open_table(plan: &RecoursePlan) -> Result<(Table, Report, RecoursePlan)> {
    let (preset, mut options) = (presets::of(plan), plan.read.clone());
    options.missing = options.missing.or(preset.read.missing.clone());
    let names = if plan.columns.is_empty() { &preset.columns } else { &plan.columns };
    let (table, report) = read_table(Path::new(&plan.table), &options, names)?;
    let plan = presets::fill(plan.clone(), preset, &table);
    Ok((table, report, plan))
}

fn columns(table: &Table, key: &str, names: &[String]) -> Result<Vec<usize>> {
    let mut columns = names.iter().map(|name| column_named(table, key, name)).collect::<Result<Vec<_>>>()?;
    columns.sort_unstable();
    columns.dedup();
    Ok(columns)
}

impl Applicants {
    pub fn read(plan: &RecoursePlan, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        progress.step("Reading the table", 0, 0)?;
        let (table, report, plan) = open_table(plan)?;
        let (mut files, mut warnings) = (vec![InputFile::hash("table", Path::new(&plan.table))?], Vec::new());
        warn_of_rejections(&plan.table, "table", &report, &mut warnings)?;

        progress.step("Opening the classifier", 0, 0)?;
        let (model, description) = classifier(&plan, &table, &mut files)?;
        let rules = Rules {
            features: plan.features.clone(),
            protected: plan.protected.clone(),
            names: plan.names.clone(),
            meanings: plan.meanings.clone(),
        };
        let (read, space) = (model.columns(), Space::new(&table, &model.columns(), &rules)?);
        for feature in space.features.iter().filter(|feature| !feature.columns().any(|column| read.contains(&column))) {
            warnings.push(format!(
                "The model does not read \"{}\", so changing it can't help.",
                table.fields[feature.column].name
            ));
        }
        plan.wishes.iter().try_for_each(|wish| wish.sentence(&space).map(drop))?;
        let decision = Decision::new(model, &plan.wanted, plan.threshold)?;
        let rulings = decision.rule(&table.rows)?;
        let refused: Vec<usize> =
            (0..rulings.len()).filter(|&row| !rulings[row].accepted && !rulings[row].chance.is_nan()).collect();
        let unanswered = rulings.iter().filter(|ruling| ruling.chance.is_nan()).count();
        if unanswered > 0 {
            warnings.push(format!(
                "The model gives no answer for {} rows, most likely for their blank cells.",
                count(unanswered)
            ));
        }
        // To give no answer is no way to leave the sample.
        let ungranted: Vec<usize> = (0..rulings.len()).filter(|&row| !rulings[row].accepted).collect();
        let people = choose(&plan, &ungranted, table.rows.len(), seed)?;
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
            let (rows, report) = read_comparisons(Path::new(path), &plan.read_comparisons, change)?;
            warn_of_rejections(path, "comparisons", &report, &mut warnings)?;
            files.push(InputFile::hash("comparisons", Path::new(path))?);
            imported = cautions::sift_comparisons(rows, &table, &space, &mut warnings);
        }
        let groups = columns(&table, "groups", if plan.groups.is_empty() { &plan.protected } else { &plan.groups })?;
        let notes = [report.notes, vec![description, share]].concat();
        Ok(Self {
            plan,
            table: Arc::new(table),
            space,
            decision,
            people,
            groups,
            refused,
            imported,
            files,
            notes,
            warnings,
        })
    }
}

/// The model, and what it is in a sentence or two.
fn classifier(plan: &RecoursePlan, table: &Table, files: &mut Vec<InputFile>) -> Result<(Arc<dyn Classifier>, String)> {
    let (outcome, ignored) =
        (columns(table, "outcome", plan.outcome.as_slice())?, columns(table, "ignore", &plan.ignore)?);
    if plan.is_built_in() {
        let cure = "Name an ONNX file, or the column from which the built-in classifier should learn.";
        let outcome =
            *outcome.first().ok_or_else(|| bad_plan("[recourse] has neither a `model` nor an `outcome`.", cure))?;
        let model = Logistic::fit(
            table,
            outcome,
            &plan.wanted,
            &[ignored, columns(table, "protected", &plan.protected)?].concat(),
        )?;
        let description = format!(
            "The classifier is a stand-in: a logistic regression, fitted here without the protected columns. It gets {} of held-out rows right, and the commonest outcome {}.",
            percent(model.accuracy.0),
            percent(model.accuracy.1)
        );
        return Ok((Arc::new(model), description));
    }
    let mut codes = BTreeMap::new();
    if let Some(path) = plan.codes.as_deref().map(Path::new) {
        codes = serde_json::from_str(&read_text(path)?).map_err(|cause| {
            let cure =
                "Write each column's values in the order of their codes, such as {\"job\": [\"clerk\", \"trade\"]}.";
            Error::new(ErrorCode::BadFile, format!("{} is not a file of codes: {cause}.", path.display()), cure)
        })?;
        files.push(InputFile::hash("codes", path)?);
    }
    let encoding = Encoding { inputs: plan.inputs.clone(), codes, unused: [outcome, ignored].concat() };
    let model = OnnxClassifier::open(Path::new(&plan.model), table, &encoding)?;
    files.extend(model.files.iter().map(|path| InputFile::hash("classifier", path)).collect::<Result<Vec<_>>>()?);
    let description = format!("The classifier answers \"{}\". {}", model.labels().join("\" or \""), model.binding);
    Ok((Arc::new(model), description))
}

fn choose(plan: &RecoursePlan, refused: &[usize], rows: usize, seed: Seed) -> Result<Vec<usize>> {
    let mut people = match &plan.people {
        Users::Sample(_) if refused.is_empty() => {
            let message = format!("The model refuses \"{}\" to no row of the table.", plan.wanted);
            return Err(bad_plan(message, "Check that `wanted` is the good outcome."));
        }
        // Each row draws a number, so a larger sample holds the smaller.
        Users::Sample(size) => {
            let (mut people, seed) = (refused.to_vec(), seed.child("people"));
            people.sort_by_cached_key(|row| seed.child(row.to_string()).number());
            people.truncate(*size);
            people
        }
        Users::Ids(ids) => {
            let cure = format!("Rows are counted from 0 to {}.", rows - 1);
            let row = |id: &String| {
                let row = id.parse().ok().filter(|&row| row < rows);
                row.ok_or_else(|| bad_plan(format!("`people` names {id}, which is no row of the table."), &cure))
            };
            ids.iter().map(row).collect::<Result<_>>()?
        }
    };
    people.sort_unstable();
    people.dedup();
    Ok(people)
}
