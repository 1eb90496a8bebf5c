//! How one plan differs from another, as phrases. The members of a list are told by what they are, and not by place.

use std::collections::BTreeMap;

use toml::Value;
use whyso_core::{
    Error, Result, Unit,
    words::{exactly, some_of},
};

use super::{Plan, Threshold};

/// Each value by its dotted key.
type Keys = BTreeMap<String, Value>;

/// Caps and the pace of calls are left out, since they change no result.
pub(super) fn between(old: Plan, new: Plan) -> Result<Vec<String>> {
    let split = |plan: Plan| {
        let mut plan = plan.unpaced();
        let criteria = std::mem::take(&mut plan.thresholds).into_iter().map(|one| Ok((keys(&value(&one)?), one)));
        Ok::<_, Error>((value(&plan)?, criteria.collect::<Result<Vec<_>>>()?))
    };
    let ((old, old_criteria), (new, new_criteria)) = (split(old)?, split(new)?);
    Ok([of_key("", Some(&old), Some(&new)), of_criteria(&old_criteria, &new_criteria)].concat())
}

fn value(part: &impl serde::Serialize) -> Result<Value> {
    Value::try_from(part).map_err(Error::internal)
}

fn within(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { format!("{outer}{inner}") } else { format!("{outer}.{inner}") }
}

/// An empty list or table is as good as none.
fn keys(value: &Value) -> Keys {
    match value {
        Value::Table(table) => (table.iter())
            .flat_map(|(outer, value)| {
                keys(value).into_iter().map(move |(inner, value)| (within(outer, &inner), value))
            })
            .collect(),
        Value::Array(list) if list.is_empty() => Keys::new(),
        value => Keys::from([(String::new(), value.clone())]),
    }
}

/// The same for equal values, whatever the order of their tables.
fn shown(value: &Value) -> String {
    match value {
        Value::Table(_) => {
            format!(
                "{{ {} }}",
                Vec::from_iter(keys(value).iter().map(|(key, value)| format!("{key} = {}", shown(value)))).join(", ")
            )
        }
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(shown)).join(", ")),
        value => value.to_string(),
    }
}

fn differing<'a>(old: &'a Keys, new: &'a Keys) -> Vec<&'a str> {
    let all = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    all.filter(|key| old.get(*key).map(shown) != new.get(*key).map(shown)).map(String::as_str).collect()
}

fn of_key(key: &str, old: Option<&Value>, new: Option<&Value>) -> Vec<String> {
    let is_given = |value: Option<&Value>| value.is_some_and(|value| !keys(value).is_empty());
    match (old, new) {
        (Some(Value::Table(old)), Some(Value::Table(new))) => {
            let all = old.keys().chain(new.keys().filter(|inner| !old.contains_key(*inner)));
            all.flat_map(|inner| of_key(&within(key, inner), old.get(inner), new.get(inner))).collect()
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => of_list(key, old, new),
        (Some(Value::Array(old)), None) => of_list(key, old, &[]),
        (None, Some(Value::Array(new))) => of_list(key, &[], new),
        _ => match (old.filter(|_| is_given(old)).map(shown), new.filter(|_| is_given(new)).map(shown)) {
            (Some(was), Some(is)) if was != is => vec![format!("`{key}` went from {was} to {is}")],
            (Some(was), None) => vec![format!("`{key}` = {was} was taken out")],
            (None, Some(is)) => vec![format!("`{key}` = {is} was added")],
            _ => Vec::new(),
        },
    }
}

/// Which members of two lists are the same one.
struct Matched<'a, T> {
    kept: Vec<(&'a T, &'a T)>,
    dropped: Vec<&'a T>,
    added: Vec<&'a T>,
    is_reordered: bool,
}

type Likeness<T> = fn(&T, &T) -> bool;

/// Pairs members by each of `likenesses` in turn, so the closest goes first.
fn matched<'a, T>(old: &'a [T], new: &'a [T], likenesses: &[Likeness<T>]) -> Matched<'a, T> {
    let (mut places, mut free) = (vec![None; old.len()], Vec::from_iter(0..new.len()));
    for is_like in likenesses {
        for (was, place) in old.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = free.iter().position(|&at| is_like(was, &new[at])).map(|at| free.remove(at));
        }
    }
    Matched {
        kept: old.iter().zip(&places).filter_map(|(was, place)| Some((was, &new[(*place)?]))).collect(),
        dropped: old.iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(was, _)| was).collect(),
        added: free.into_iter().map(|at| &new[at]).collect(),
        is_reordered: !places.iter().flatten().is_sorted(),
    }
}

fn of_list(key: &str, old: &[Value], new: &[Value]) -> Vec<String> {
    let is_edited: Likeness<Value> = |was, is| {
        let (was, is) = (keys(was), keys(is));
        was.len().min(is.len()) > 1 && differing(&was, &is).len() == 1
    };
    let Matched { kept, dropped, added, is_reordered } =
        matched(old, new, &[|was, is| shown(was) == shown(is), is_edited]);
    let mut changes = Vec::new();
    for (members, what) in [(dropped, "dropped from"), (added, "added to")] {
        let members: Vec<String> = members.into_iter().map(shown).collect();
        let verb = if members.len() == 1 { "was" } else { "were" };
        changes
            .extend((!members.is_empty()).then(|| format!("{} {verb} {what} `{key}`", some_of(&members, usize::MAX))));
    }
    for (was, is) in kept.into_iter().filter(|(was, is)| shown(was) != shown(is)) {
        let edits = of_key("", Some(was), Some(is));
        changes.extend(edits.iter().map(|edit| format!("{} in `{key}` was changed: {edit}", shown(was))));
    }
    changes.extend(is_reordered.then(|| format!("`{key}` was put in another order")));
    changes
}

type Criterion = (Keys, Threshold);

/// Whether both bound the same figure from the same side.
fn is_alike((_, was): &Criterion, (_, is): &Criterion) -> bool {
    let sides = |one: &Threshold| (one.at_least.is_some(), one.at_most.is_some());
    (&was.check, &was.metric, &was.subject, &was.conditions, sides(was))
        == (&is.check, &is.metric, &is.subject, &is.conditions, sides(is))
}

/// A draft may name a metric that there is not.
fn name(criterion: &Threshold) -> String {
    format!("criterion \"{}\"", criterion.phrase().unwrap_or_else(|_| criterion.metric.clone()))
}

fn of_criteria(old: &[Criterion], new: &[Criterion]) -> Vec<String> {
    let is_equal: Likeness<Criterion> = |(was, _), (is, _)| differing(was, is).is_empty();
    let Matched { kept, dropped, added, is_reordered } = matched(old, new, &[is_equal, is_alike]);
    let dropped = dropped.into_iter().map(|(_, was)| format!("{} was dropped", name(was)));
    let added = added.into_iter().map(|(_, is)| format!("{} was added", name(is)));
    let changed = kept.into_iter().filter_map(|(was, is)| of_criterion(was, is));
    dropped
        .chain(added)
        .chain(changed)
        .chain(is_reordered.then(|| "the criteria were put in another order".into()))
        .collect()
}

fn of_criterion((old, was): &Criterion, (new, is): &Criterion) -> Option<String> {
    let unit = was.measure().map_or(Unit::Score, |metric| metric.unit);
    let went = |what: &str, key: &str, sign: &str| {
        let amount = |keys: &Keys| {
            keys.get(key).and_then(Value::as_float).map_or("none".into(), |one| exactly(one, unit).replace('%', sign))
        };
        format!("its {what} went from {} to {}", amount(old), amount(new))
    };
    let edit = |key: &str| match key {
        "at_least" | "at_most" => went("limit", key, "%"),
        "gap_at_most" => went("limit on the gap between groups", key, " points"),
        "margin" => went("margin", key, " points"),
        "by_group" if is.by_group => "it must now hold in each group".into(),
        "by_group" => "it need no longer hold in each group".into(),
        _ => of_key(key, old.get(key), new.get(key)).join(", "),
    };
    let edits: Vec<String> = differing(old, new).into_iter().map(edit).collect();
    let (label, whose) = (was.measure().map_or(was.metric.as_str(), |metric| metric.label), was.whose());
    (!edits.is_empty()).then(|| format!("criterion \"{label}{whose}\" was changed: {}", some_of(&edits, usize::MAX)))
}
