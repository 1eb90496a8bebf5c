//! Plans as TOML.

use std::path::Path;

use toml::{Table, Value, de::DeTable};
use whyso_core::{Error, Fingerprint, Result, words::suggest};
use whyso_http::LlmSettings;

use super::{
    FORMAT, Plan,
    checks::{CheckPlans, Schema},
};
use crate::paths;

const BACKSLASHES: &str = "Put a path with backslashes in 'single quotes', or write it with forward slashes.";

impl Plan {
    /// Reads and checks a plan file, and makes its paths absolute.
    pub fn read(path: &Path) -> Result<Self> {
        let plan = Self::from_text(&whyso_tables::read_text(path)?, &paths::file_name(path))?;
        let path = paths::absolute(path);
        Ok(plan.resolved(path.parent().unwrap_or(&path)))
    }

    /// Parses and checks a plan as a person wrote it. It touches no file.
    pub fn from_text(text: &str, name: &str) -> Result<Self> {
        let mut plan = Self::parse(text, name)?;
        plan.validate()?;
        // In "data\new.csv" TOML sees a line break.
        match plan.paths_mut().into_iter().find(|path| path.contains(char::is_control)) {
            Some(path) => {
                let message = format!("{name} has a path in which a backslash was read as an escape: {path:?}.");
                Err(Error::bad_plan(message, BACKSLASHES))
            }
            None => Ok(plan),
        }
    }

    pub fn parse(text: &str, name: &str) -> Result<Self> {
        // The format comes first, since a newer plan's keys would otherwise be called unknown.
        let table: Table = toml::from_str(text).map_err(|cause| explain(&cause, text, name))?;
        if let Some(format) = table.get("format").and_then(Value::as_integer).filter(|&format| format > FORMAT.into()) {
            let message = format!("{name} has format {format}, and this version of Whyso reads format {FORMAT}.");
            return Err(Error::bad_plan(message, "Use a newer Whyso."));
        }
        let mut plan = Self::from_toml(text).map_err(|cause| explain(&cause, text, name))?;
        // A product's logs say nothing of a model trained here, so none stands in unless it is asked for.
        let names_a_model = table.get("recommender").is_some_and(|recommender| recommender.get("model").is_some());
        if plan.logs().next().is_some() && !names_a_model {
            plan.recommender.iter_mut().for_each(|recommender| recommender.model = "none".into());
        }
        Ok(plan)
    }

    fn from_toml(text: &str) -> Result<Self, toml::de::Error> {
        let (mut document, mut checks) = (DeTable::parse(text)?, CheckPlans::default());
        for schema in Schema::all() {
            if let Some(table) = document.get_mut().remove(schema.name) {
                checks.0.insert(schema.name, (schema.table.from_toml)(table.into())?);
            }
        }
        Ok(Self { checks, ..Self::deserialize(toml::Deserializer::from(document))? })
    }

    /// What an edit or a run names to say which plan it saw.
    pub fn version(&self) -> String {
        Fingerprint::new("plan").with_json(self).finish()
    }

    /// Whether `text` is a plan just as Whyso writes one, with no comment or layout of a person's.
    pub fn is_as_written(text: &str) -> bool {
        Self::parse(text, "").and_then(|plan| plan.to_short_toml()).is_ok_and(|written| written == text)
    }

    /// Every key, so that the plan means the same if a default ever changes.
    pub fn to_toml(&self) -> Result<String> {
        let mut table = Table::try_from(self).map_err(Error::internal)?;
        drop_empty_tables(&mut table);
        toml::to_string(&table).map_err(Error::internal)
    }

    /// For people: without the settings of unused models, or servers' defaults.
    pub fn to_short_toml(&self) -> Result<String> {
        let mut table = Table::try_from(self).map_err(Error::internal)?;
        if let Some((Value::Table(written), plan)) = table.get_mut("recommender").zip(self.recommender.as_ref()) {
            written.retain(|key, value| match key {
                "ease" | "item-knn" | "vae" => key == plan.model,
                "min_item_users" => plan.min_item_users != 1,
                _ => *value != Value::Boolean(false),
            });
        }
        for (check, own) in self.checks.iter() {
            let usual = own
                .defaults()
                .map_or_else(|| Table::try_from((Schema::named(check)?.table.blank)()).map_err(Error::internal), Ok)?;
            for written in table.get_mut(check).into_iter().flat_map(tables_in) {
                written.retain(|key, value| own.always_writes(key) || usual.get(key) != Some(value));
            }
        }
        let usual = Table::try_from(LlmSettings::default()).map_err(Error::internal)?;
        for (_, server) in table.get_mut("llm").and_then(Value::as_table_mut).into_iter().flatten() {
            server
                .as_table_mut()
                .into_iter()
                .for_each(|server| server.retain(|key, value| usual.get(key) != Some(value)));
        }
        drop_empty_tables(&mut table);
        toml::to_string(&table).map_err(Error::internal)
    }
}

/// A table, or each in an array of them.
fn tables_in(value: &mut Value) -> Vec<&mut Table> {
    match value {
        Value::Array(list) => list.iter_mut().filter_map(Value::as_table_mut).collect(),
        other => other.as_table_mut().into_iter().collect(),
    }
}

fn drop_empty_tables(table: &mut Table) {
    table.retain(|key, value| {
        tables_in(value).into_iter().for_each(drop_empty_tables);
        match value {
            Value::Array(thresholds) if key == "thresholds" => !thresholds.is_empty(),
            Value::Table(inner) => !inner.is_empty() || Schema::named(key).is_ok(),
            _ => true,
        }
    });
}

/// Serde's "unknown field `x`, expected one of `a`, `b`" becomes a cause and a hint.
fn explain(cause: &toml::de::Error, text: &str, name: &str) -> Error {
    let place = match cause.span().and_then(|span| text.get(..span.start)) {
        Some(before) => format!("{name}, line {}", before.matches('\n').count() + 1),
        None => name.into(),
    };
    let message = cause.message().trim_end();
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let mut quoted = message.split('`').skip(1).step_by(2);
    match what.zip(quoted.next()) {
        Some(((_, what), unknown)) => {
            let mut known: Vec<&str> = quoted.collect();
            // The plan's own keys are listed without the checks' tables.
            known.extend(Schema::all().iter().map(|schema| schema.name).filter(|_| message.contains("`thresholds`")));
            Error::bad_plan(format!("{place}: unknown {what} `{unknown}`."), suggest(unknown, &known))
        }
        None => {
            let message = message
                .replace("usize", "a whole number")
                .replace("u64", "a whole number")
                .replace("u32", "a whole number")
                .replace("f64", "a number")
                .replace("a sequence", "a list in [brackets]");
            Error::bad_plan(format!("{place}: {message}."), hint_for(cause, text))
        }
    }
}

/// Word processors, web pages and Windows paths leave marks that look right and are not.
fn hint_for(cause: &toml::de::Error, text: &str) -> &'static str {
    let before = cause.span().and_then(|span| text.get(..span.start));
    let line = before.and_then(|before| text.lines().nth(before.matches('\n').count())).unwrap_or_default();
    if line.contains(['“', '”', '„', '‘', '’']) {
        "That line has curly quotation marks. Type straight ones."
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{3000}', '\u{feff}']) {
        "That line has a special space or an invisible character. Type the line again."
    } else if line.contains('\\') && line.contains('"') {
        BACKSLASHES
    } else {
        "Correct that line. docs/plans.md lists each key with an example."
    }
}
