//! Reads what users were told about the recommender's items.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use whyso_core::{
    Catalogue, Error, Histories, Item, Outcome, Result, Timelines,
    words::{count, some_of},
};
use whyso_models::{Inputs, Source};
use whyso_project::{GroupsPlan, Model, Plan, RecommenderPlan, warn_of_rejections};
use whyso_reasons::{Recommended, Statement};
use whyso_tables::{Explanations, Traits, read_explanations, read_interactions_and_replaced, read_items};

use super::{
    Decisions, Found,
    sheet::{entries, squeezed},
};
use crate::plan::MakerPlan;

/// A log, and for each of its rows what it said.
fn read_log(
    path: &str,
    system: &str,
    plan: &MakerPlan,
    warnings: &mut Vec<String>,
) -> Result<(Explanations, Vec<Statement>)> {
    let placed = |error: Error| error.in_table(&format!("reasons.read_files.{system}"));
    let mut options = plan.options_for(system);
    let chosen = options.columns.remove("cited");
    let headers = whyso_tables::columns(
        Path::new(path),
        &whyso_tables::ReadOptions {
            columns: Default::default(),
            header: options.header.or(Some(true)),
            ..options.clone()
        },
    )
    .map_err(placed)?;
    let cited = chosen.or_else(|| {
        headers
            .into_iter()
            .find(|name| ["cited", "citeditems", "citedids", "citations"].contains(&squeezed(name).as_str()))
    });
    let by_ids = cited.filter(|name| !name.is_empty()).map(|name| {
        let mut options = options.clone();
        options.columns.insert("text".into(), name);
        read_explanations(Path::new(path), &options)
    });
    let (by_ids, by_text) = (by_ids.transpose().map_err(placed)?, read_explanations(Path::new(path), &options));
    let cell = |log: Option<&(Explanations, whyso_tables::Report)>, at: usize| log?.0.rows[at].text.clone();
    let text_column = |log: &(Explanations, whyso_tables::Report)| log.1.detected.columns.get("text").cloned();
    let by_text = match &by_ids {
        Some(ids) => by_text
            .ok()
            .filter(|texts| texts.0.rows.len() == ids.0.rows.len() && text_column(texts) != text_column(ids)),
        None => Some(by_text.map_err(placed)?),
    };
    let rows = by_ids.iter().chain(&by_text).map(|log| log.0.rows.len()).max().unwrap_or_default();
    let statement = |at: usize| Statement {
        text: cell(by_text.as_ref(), at),
        cited: cell(by_ids.as_ref(), at).map(|cell| entries(&cell)),
        ..Statement::default()
    };
    let statements = (0..rows).map(statement).collect();
    let (log, report) = by_ids.or(by_text).expect("one of them was read");
    warn_of_rejections(path, "explanations", &report, warnings)?;
    Ok((log, statements))
}

/// The model knows only some items. A user who met one of the others did not make it up.
fn whole_catalogue(table: &RecommenderPlan, inputs: &Inputs, met: &[String]) -> Result<(Catalogue, Vec<String>)> {
    let mut catalogue = table
        .items
        .as_ref()
        .map(|path| read_items(Path::new(path), &table.read.items))
        .transpose()?
        .map(|read| read.0)
        .unwrap_or_default();
    catalogue.wording = inputs.catalogue.wording.clone();
    let mut ids: Vec<String> = inputs.catalogue.entries.iter().map(|entry| entry.id.clone()).collect();
    let mut seen: HashSet<String> = ids.iter().cloned().collect();
    ids.extend(
        catalogue.entries.iter().map(|entry| &entry.id).chain(met).filter(|id| seen.insert((*id).clone())).cloned(),
    );
    Ok((catalogue.aligned(&ids), ids))
}

pub(super) fn read(plan: &Plan, own: &MakerPlan, inputs: &Inputs, found: &mut Found) -> Result<Decisions> {
    let table = plan.recommender()?;
    let logs = own
        .shown
        .iter()
        .map(|(system, path)| read_log(path, system, own, &mut found.warnings))
        .collect::<Result<Vec<_>>>()?;
    let (data, replaced, _) = read_interactions_and_replaced(Path::new(&table.interactions), &table.read.interactions)?;
    let (catalogue, ids) = whole_catalogue(table, inputs, &data.items)?;
    let users: Vec<String> =
        HashSet::<&String>::from_iter(logs.iter().flat_map(|(log, _)| &log.rows).map(|row| &row.user))
            .into_iter()
            .cloned()
            .collect();
    let histories = Arc::new(Histories::gather(&data, table.min_rating, &ids).0);
    let timelines = Timelines::gather(histories.clone(), (&data, &replaced), table.min_rating, &ids, &users);
    let has_times = data.rows.iter().any(|row| row.time.is_some());
    drop((data, replaced));

    let known: HashMap<&String, Item> = ids.iter().zip(0..).take(inputs.catalogue.entries.len()).collect();
    let (mut shown, mut moments, mut repeats) = (Vec::new(), HashMap::new(), HashMap::<String, usize>::new());
    let everyone = inputs.histories.all().iter().filter(|history| !history.events.is_empty()).count();
    let (mut untimed, mut partial) = (Vec::new(), BTreeMap::<usize, Vec<String>>::new());
    for (system, (name, (log, statements))) in own.shown.keys().zip(logs).enumerate() {
        if log.is_timed && !has_times {
            let hint = format!(
                "Give interactions with times. If they all came first, set `columns.time = \"\"` under [reasons.read_files.{name}]."
            );
            return Err(Error::bad_file(
                format!("The explanations of {name} have times and the interactions have none."),
                hint,
            ));
        }
        untimed.extend((has_times && !log.is_timed).then(|| name.clone()));
        let mut explained = HashSet::new();
        for (row, statement) in log.rows.iter().zip(statements) {
            let stem = format!("{}:{}", row.user, row.item);
            let why = match (histories.of(&row.user), known.get(&row.item)) {
                (None, _) => "the user is not in the interactions",
                (_, None) => "the model does not know the item",
                _ if log.is_timed && row.time.is_none() => "the row has no time",
                (_, Some(&item)) => {
                    // Showings of one item on one history are one decision.
                    let moment = (stem.clone(), timelines.rows_at(&row.user, row.time).value().copied());
                    let name = moments.entry(moment).or_insert_with(|| {
                        match *repeats.entry(stem.clone()).and_modify(|last| *last += 1).or_insert(1) {
                            1 => stem,
                            turn => format!("{stem}#{turn}"),
                        }
                    });
                    let place = || {
                        shown.push(Recommended { user: row.user.clone(), item, time: row.time });
                        Outcome::Scored(shown.len() - 1)
                    };
                    found.cases.entry(name, &row.user, place);
                    found.cases.add_once(name, system, statement);
                    explained.insert(&row.user);
                    continue;
                }
            };
            found.cases.stray(&format!("{stem} (unmatched)"), &row.user, system, statement, why);
        }
        found.cases.unread(system, name, &log.unread);
        if explained.is_empty() {
            let message = format!(
                "None of the {} explanations of {name} is for a user in the data and an item that the model knows.",
                count(log.rows.len())
            );
            return Err(Error::bad_file(message, "Check that the log uses the same ids as the interactions."));
        }
        if 10 * explained.len() < 9 * everyone {
            partial.entry(explained.len()).or_default().push(name.clone());
        }
    }
    if !untimed.is_empty() {
        found.warnings.push(format!(
            "Without times, the explanations of {} are judged on whole histories, which may hold later events.",
            some_of(&untimed, 6)
        ));
    }
    found.selections.extend(partial.iter().map(|(&users, names)| {
        format!(
            "The explanations of {} cover {} of the {} users. If their owner chose those, the figures speak for no one else.",
            some_of(names, 6),
            count(users),
            count(everyone)
        )
    }));
    if matches!(table.named_model(), Model::BuiltIn(_)) && !table.simulated {
        found.warnings.push(
            "A model trained here stands in for the product's own, so these effects may not be the product's.".into(),
        );
    }
    if matches!(&inputs.source, Source::Given(model) if model.top_n().is_some()) {
        found.warnings.push(
            "The recommender gives only its top N, so effects are rough. A longer list, with scores, sharpens them."
                .into(),
        );
    }
    found.census.are_users = true;
    found.census.ids = users.into_iter().filter(|user| histories.of(user).is_some()).collect();
    found.census.ids.sort_unstable();
    let length = |user: &String| inputs.histories.of(user).map(|history| history.events.len() as f64);
    found.census.add(GroupsPlan::HISTORY, Traits::Numbers(found.census.ids.iter().map(length).collect()));
    Ok(Decisions::Recommendations {
        catalogue: Arc::new(catalogue),
        timelines: Arc::new(timelines),
        shown: shown.into(),
    })
}
