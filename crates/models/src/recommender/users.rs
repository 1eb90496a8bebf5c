//! Whose recommendations a plan audits.

use std::path::Path;

use whyso_core::{Error, Histories, Result, Seed, limits};
use whyso_project::{RecommenderPlan, Users, paths};

use super::logs::Logs;

/// What each user draws a number from, to be in a sample or not.
pub fn sample_seed(seed: Seed) -> Seed {
    seed.child("users")
}

pub(super) fn choose_users(
    table: &RecommenderPlan,
    histories: &Histories,
    logs: &Logs,
    seed: Seed,
) -> Result<Vec<String>> {
    let with_history =
        || histories.all().iter().filter(|history| !history.events.is_empty()).map(|history| &history.user);
    let mut everyone: Vec<&String> = logs.users(histories).unwrap_or_else(|| with_history().collect());
    match &table.users {
        None => {}
        // Each user draws a number, so a larger sample holds the smaller, whatever the file's order.
        Some(Users::Sample(size)) => {
            let seed = sample_seed(seed);
            let mut draws: Vec<(u64, usize)> = everyone.iter().map(|user| seed.child(user).number()).zip(0..).collect();
            draws.sort_unstable();
            draws.truncate(*size);
            draws.sort_unstable_by_key(|&(_, at)| at);
            everyone = draws.into_iter().map(|(_, at)| everyone[at]).collect();
        }
        Some(Users::Ids(ids)) => {
            if let Some(unknown) = ids.iter().find(|id| histories.of(id).is_none()) {
                let message = format!(
                    "`users` names \"{unknown}\", who is not in {}.",
                    paths::file_name(Path::new(&table.interactions))
                );
                return Err(Error::bad_plan(
                    message,
                    format!("Ids are compared as text. The file's look like \"{}\".", everyone[0]),
                ));
            }
            if let Some(unlogged) = logs.users(histories).and_then(|logged| ids.iter().find(|id| !logged.contains(id)))
            {
                let message = format!("`users` names \"{unlogged}\", for whom no logged explanation can be audited.");
                return Err(Error::bad_plan(message, "List only users who are in the log."));
            }
            everyone = ids.iter().collect();
        }
    }
    for history in everyone.iter().filter_map(|user| histories.of(user)) {
        limits::HISTORY.check(history.events.len(), format_args!("The history of user {:?} has", history.user))?;
    }
    Ok(everyone.into_iter().cloned().collect())
}
