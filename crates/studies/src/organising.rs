//! How far each study has got, and what the organiser may change.

use std::collections::HashSet;

use whyso_audit::StudyRecord;
use whyso_core::{Error, Fingerprint, Result};
use whyso_project::{By, Rater, Store, Study};
use whyso_study::{Design, Question, Settings, rater_kappas};

use crate::{
    handouts::following,
    making::is_plain,
    tables,
    views::{QuestionView, RaterStatus, RaterView, StudiesView, StudyChange, StudyState, StudyView},
};

fn question_view(question: Question, available: bool) -> QuestionView {
    QuestionView { question, wording: question.wording.into(), check: question.check.into(), available }
}

pub fn list(store: &Store) -> Result<StudiesView> {
    let run = store.latest_run()?;
    let is_finished = |check| run.as_ref().is_some_and(|run| run.part(check).is_ok_and(|part| part.finished));
    Ok(StudiesView {
        studies: store.studies()?.iter().rev().map(|study| state_of(store, study)).collect::<Result<_>>()?,
        questions: Question::all()
            .iter()
            .map(|&question| question_view(question, is_finished(question.check)))
            .collect(),
        defaults: Settings::default(),
    })
}

pub(super) fn status(rater: &Rater, design: &Design) -> RaterStatus {
    match rater {
        Rater { slot: None, .. } => RaterStatus::Imported,
        Rater { finished: true, .. } => RaterStatus::Finished,
        Rater { has_left: true, .. } => RaterStatus::Abandoned,
        _ if rater.idle_seconds < 60 * design.settings.idle_minutes as i64 => RaterStatus::Rating,
        _ => RaterStatus::Abandoned,
    }
}

pub fn state_of(store: &Store, study: &Study) -> Result<StudyState> {
    Ok(state(study, &store.design(study)?, &store.raters(study)?.iter().collect::<Vec<_>>()))
}

fn state(study: &Study, design: &Design, raters: &[&Rater]) -> StudyState {
    let slots = |wanted: RaterStatus| -> HashSet<u32> {
        let own = raters.iter().filter(|rater| rater.excluded.is_none() && status(rater, design) == wanted);
        own.filter_map(|rater| rater.slot).collect()
    };
    let filled = slots(RaterStatus::Finished);
    let analysed = raters.iter().filter(|rater| rater.finished && rater.excluded.is_none());
    StudyState {
        name: study.name.clone(),
        questions: design.settings.questions.iter().map(|&question| question_view(question, true)).collect(),
        simulated: study.simulated,
        open: study.open,
        path: format!("/study/{}", study.key),
        code: study.code.clone(),
        items: design.items.len(),
        slots: design.slots.len(),
        filled: filled.len(),
        in_use: slots(RaterStatus::Rating).difference(&filled).count(),
        counted: raters.iter().filter(|rater| rater.counts()).count(),
        revision: Fingerprint::new("raters")
            .with_json(&analysed.map(|rater| (rater.id, &rater.name, rater.answers, rater.turn)).collect::<Vec<_>>())
            .with_json(&raters.iter().filter(|rater| rater.excluded.is_some()).count())
            .finish(),
    }
}

pub fn view(store: &Store, name: &str, offset: usize, limit: usize) -> Result<StudyView> {
    let record = StudyRecord::load(store, name)?;
    let StudyRecord { study, design, raters } = &record;
    let raters: Vec<&Rater> = raters.iter().map(|(rater, _)| rater).collect();
    let people: Vec<&Rater> = raters.iter().rev().copied().filter(|rater| rater.model.is_none()).collect();
    let finished = record.ratings(|rater| rater.finished && rater.model.is_none());
    let kappas = rater_kappas(design, &record.ratings(Rater::counts), &finished);
    let row = |rater: &&Rater| RaterView {
        rater: rater.name.clone(),
        status: status(rater, design),
        answers: rater.answers,
        steps: rater.slot.map_or(rater.answers, |slot| design.slots[slot as usize].len() as u32),
        checks_passed: rater.checks_passed,
        checks_failed: rater.checks_failed,
        seconds: rater.slot.filter(|_| !study.simulated).map(|_| rater.seconds as f64),
        kappa: kappas.get(&rater.name).copied(),
        excluded: rater.excluded.clone(),
    };
    Ok(StudyView {
        state: state(study, design, &raters),
        settings: design.settings.clone(),
        raters: people.iter().skip(offset).take(limit).map(row).collect(),
        all_raters: people.len(),
        tables: tables::names(design).into_iter().map(Into::into).collect(),
    })
}

/// People's answers are never mixed with simulated ones.
pub(super) fn require_real(study: &Study) -> Result<()> {
    if study.simulated {
        let message = format!("The raters of \"{}\" are simulated, so people can't join it.", study.name);
        return Err(Error::usage(message, "Make a new study."));
    }
    Ok(())
}

/// Gives what the organiser should know of it.
pub fn change(store: &Store, name: &str, change: StudyChange) -> Result<Vec<String>> {
    let deletes = matches!(change, StudyChange::Delete | StudyChange::DeleteRater { .. });
    let mut notes = store.atomically(|| {
        let study = store.study(name)?;
        let find = |rater: &str| {
            let found = store.rater(&study, By::Name, rater)?.or(store.rater(&study, By::OutsideId, rater)?);
            let hint = "Give a pseudonym from its list of raters, or a Prolific ID.";
            let missing = || Error::not_found(format!("The study has no rater \"{rater}\"."), hint);
            found.filter(|rater| rater.model.is_none()).ok_or_else(missing)
        };
        let apply = || match change {
            StudyChange::Open { open } => {
                if open {
                    require_real(&study)?;
                }
                store.update_study(&study, open, &study.code)
            }
            StudyChange::Code { code } if is_plain(&code, 64) => store.update_study(&study, study.open, &code),
            StudyChange::Code { code } => {
                let hint = "Give just the code, such as C1A2B3C4: up to 64 letters, digits, hyphens and underscores.";
                Err(Error::usage(format!("\"{code}\" can't be a completion code."), hint))
            }
            StudyChange::Exclude { rater, reason } => store.exclude(&find(&rater)?, reason.as_deref()),
            StudyChange::DeleteRater { rater } => store.delete_rater(&find(&rater)?),
            StudyChange::Delete => store.delete_study(&study),
        };
        following(store, &study, deletes, apply)
    })?;
    if deletes && !store.scrub(Store::SCRUB_PATIENCE)? {
        notes.push(
            "Another program is reading the project, so its files hold traces of what was deleted until every program has closed it."
                .into(),
        );
    }
    Ok(notes)
}
