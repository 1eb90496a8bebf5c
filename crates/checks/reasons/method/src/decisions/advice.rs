//! Reads what a person was told to do: `card_use_pct=29; savings+=500`, or "lower card use to 29%".

use std::sync::LazyLock;

use regex::Regex;
use whyso_core::{Outcome, Table, spellings_of};
use whyso_narrators::tokens;
use whyso_tabular::Space;

const UNREAD: &str = "the advice could not be read";

static STEPS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[;\n|]|\.\s|,\s+(?:and\s+)?|\s+and\s+").expect("it is sound"));
static STEP: LazyLock<Regex> = LazyLock::new(|| {
    let verb =
        r"(?:(?<verb>raise|increase|grow|lower|reduce|decrease|cut|bring|get|keep|change|set)\s+)?(?:your\s+|the\s+)?";
    let link =
        r"\s*(?<link>[+\-<>]?=|[:≤≥→]|->|\b(?:(?:from\s+\S+\s+|down\s+|up\s+)?to|by)\b)\s*(?:at\s+(?:least|most)\s+)?";
    let value = r"(?<value>.+?)(?:\s+or\s+(?:less|more|lower|higher|below|above))?\.?";
    Regex::new(&format!(r"(?i)^(?:please\s+)?{verb}(?<name>.+?){link}{value}$")).expect("it is sound")
});

/// Each column with its new value. Advice that nobody could follow is not put to the model: anyone wins with an
/// income of a billion.
pub fn read_advice(advice: &str, table: &Table, space: &Space, person: &[f64]) -> Outcome<Vec<(usize, f64)>> {
    let advice = advice.replace(['{', '}', '"', '\''], "");
    let steps = STEPS.split(&advice).map(str::trim).filter(|step| !step.is_empty());
    let Some(changes) = steps
        .map(|step| read_step(step, space, person))
        .collect::<Option<Vec<_>>>()
        .filter(|changes| !changes.is_empty())
    else {
        return Outcome::unscored(UNREAD);
    };
    for &(column, value) in changes.iter().filter(|&&(column, value)| value != person[column]) {
        let known =
            || table.rows.iter().map(|row| row[column]).filter(|&value| !table.fields[column].is_missing(value));
        if space.protected.contains(&column) {
            return Outcome::unscored("the advice is to change a protected column");
        }
        if !(known().any(|other| other <= value) && known().any(|other| other >= value)) {
            return Outcome::unscored("the advice goes beyond any value in the table");
        }
    }
    Outcome::Scored(changes)
}

fn read_step(step: &str, space: &Space, person: &[f64]) -> Option<(usize, f64)> {
    let parts = STEP.captures(step)?;
    let words = |text: &str| Vec::from_iter(tokens(text).into_iter().map(|token| token.word));
    let (name, text) = (words(&parts["name"]), parts["value"].trim());
    let columns = || 0..space.fields.len();
    // "Card use" is card_use_pct, unless another column begins so too.
    let begun: Vec<usize> = columns().filter(|&at| words(&space.fields[at].name).starts_with(&name)).collect();
    let column = columns()
        .find(|&at| words(&space.fields[at].name) == name || words(space.name(at)) == name)
        .or_else(|| begun.first().copied().filter(|_| begun.len() == 1))?;
    let field = &space.fields[column];
    if field.is_category() {
        return Some((column, *spellings_of(text, &field.levels).first()? as f64));
    }
    let amount = number(text)?;
    let verb = parts.name("verb").map(|verb| verb.as_str().to_lowercase()).unwrap_or_default();
    let sign = match (parts["link"].to_lowercase().as_str(), verb.as_str()) {
        ("+=", _) => 1.0,
        ("-=", _) => -1.0,
        // "By 10%" may be points or a share.
        ("by", _) if text.ends_with('%') => return None,
        ("by", "raise" | "increase" | "grow") => 1.0,
        ("by", "lower" | "reduce" | "decrease" | "cut") => -1.0,
        ("by", _) => return None,
        _ => return Some((column, amount)),
    };
    Some((column, person[column] + sign * amount)).filter(|(_, value)| value.is_finite())
}

/// A comma is taken only between thousands.
fn number(text: &str) -> Option<f64> {
    let text = text.trim_matches(|mark: char| mark.is_whitespace() || "$€£¥%".contains(mark));
    let is_grouped = text.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', "").parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
}
