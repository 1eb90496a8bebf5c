//! Answers a participant's requests. Each is safe to send twice, and reaches only its sender's own rows.

use std::path::Path;

use whyso_core::{Error, Fingerprint, Outcome, Result};
use whyso_project::{Answer, By, Rater, Store, Study};
use whyso_study::{Design, Purpose, Turn};

use crate::{
    making::{is_plain, pseudonym},
    views::{Action, Prolific, Sitting, Stage, Visit},
};

const PROLIFIC_RETURN: &str = "https://app.prolific.com/submissions/complete?cc=";
const INATTENTIVE: &str = "failed attention checks";
/// As many hexadecimal digits as make 128 bits.
const SHORTEST_TOKEN: usize = 32;

/// One request from the kiosk.
pub fn visit(project: &Path, name: &str, visit: &Visit) -> Result<Sitting> {
    let store = Store::open(project)?.durable()?;
    let study = store.study(name)?;
    let design = store.design(&study)?;
    let sitting = store.atomically(|| receive(&store, &study, &design, visit))?;
    if let Stage::Withdrawn = sitting.stage {
        // If a reader is in the way, the log goes when the last one closes the project.
        store.scrub(Store::SCRUB_PATIENCE)?;
    }
    Ok(sitting)
}

fn refusal(message: &str) -> Error {
    Error::usage(message, "Open the study's link again.")
}

/// Call it within a transaction, and pass the reply on only once that is committed.
pub fn receive(store: &Store, study: &Study, design: &Design, visit: &Visit) -> Result<Sitting> {
    if visit.token.len() < SHORTEST_TOKEN || !is_plain(&visit.token, 128) {
        return Err(refusal("The request has no valid token."));
    }
    let ids =
        visit.prolific.iter().flat_map(|ids| [&ids.participant].into_iter().chain(&ids.study).chain(&ids.session));
    if !ids.into_iter().all(|id| is_plain(id, 64)) {
        let hint = "Open the study from Prolific, which fills the ids in.";
        return Err(Error::usage("The Prolific ids in this link are not valid.", hint));
    }
    let desk = Desk { store, study, design, visit, token: Fingerprint::new("token").with(&visit.token).finish() };
    let (stage, overtaken) = match store.rater(study, By::Token, &desk.token)? {
        Some(rater) => desk.serve(rater)?,
        None => desk.greet()?,
    };
    Ok(Sitting { title: design.settings.title.clone(), stage, overtaken })
}

struct Desk<'a> {
    store: &'a Store,
    study: &'a Study,
    design: &'a Design,
    visit: &'a Visit,
    /// The hash of the visitor's.
    token: String,
}

impl Desk<'_> {
    /// For a token that is not known.
    fn greet(&self) -> Result<(Stage, bool)> {
        let Self { store, study, design, visit, .. } = *self;
        let unavailable = |why: &str| Ok((Stage::Unavailable { why: why.into() }, false));
        if let Some(Prolific { participant, session, .. }) = &visit.prolific
            && let Some(rater) = store.rater(study, By::OutsideId, participant)?
        {
            // Other researchers know a participant's id, but only the participant has this session's.
            return match session.is_some() && *session == rater.outside_session {
                true => store.set_token(&rater, &self.token).and_then(|()| self.serve(rater)),
                false => unavailable(
                    "This Prolific ID has taken part already. To go on, use the browser in which you began.",
                ),
            };
        }
        match visit.action {
            Action::Look | Action::Join => {}
            Action::Withdraw { .. } | Action::Stay { .. } => return Ok((Stage::Withdrawn, false)),
            _ => return Err(refusal("You are not, or no longer, taking part in this study.")),
        }
        if !study.open {
            return unavailable("This study is closed.");
        }
        let held = store.held_slots(study, design.settings.idle_minutes)?;
        let Some(slot) = (0..design.slots.len() as u32).find(|slot| !held.contains(slot)) else {
            return unavailable("All places in this study are taken. One may come free later.");
        };
        if visit.action == Action::Look {
            let (text, steps) = (design.settings.consent.clone(), design.slots[slot as usize].len());
            return Ok((Stage::Consent { text, steps }, false));
        }
        let ids = visit.prolific.clone();
        let (outside_id, outside_study, outside_session) =
            ids.map_or_else(Default::default, |ids| (Some(ids.participant), ids.study, ids.session));
        let name = pseudonym(&visit.token);
        let rater = Rater { name, outside_id, outside_study, outside_session, slot: Some(slot), ..Rater::default() };
        Ok((self.stage(&store.add_rater(study, rater, Some(&self.token))?), false))
    }

    fn turns(&self, rater: &Rater) -> &[Turn] {
        rater.slot.map_or(&[], |slot| &self.design.slots[slot as usize])
    }

    fn serve(&self, mut rater: Rater) -> Result<(Stage, bool)> {
        let (store, turns, mut overtaken) = (self.store, self.turns(&rater), false);
        let is_current = |turn: u32| turn == rater.turn && !rater.finished;
        match self.visit.action {
            Action::Answer { turn, step, place, millis } => {
                let answer =
                    self.answer(turns, step, place, millis).ok_or_else(|| refusal("There is no such answer."))?;
                if is_current(turn) && step == rater.answers {
                    store.put_answer(&rater, &answer)?;
                    (rater.turn, rater.answers) = (turn + 1, step + 1);
                } else {
                    overtaken =
                        store.answers(&rater)?.get(step as usize).is_none_or(|stored| stored.answer != answer.answer);
                }
            }
            Action::Undo { turn } if is_current(turn) && rater.answers > 0 => {
                (rater.turn, rater.answers) = (turn + 1, rater.answers - 1);
                store.delete_answer(&rater, rater.answers)?;
            }
            Action::Finish if !rater.finished && rater.answers as usize == turns.len() => {
                rater.finished = true;
                let is_inattentive = rater.checks_failed >= rater.checks_passed.max(1);
                rater.excluded = rater.excluded.take().or(is_inattentive.then(|| INATTENTIVE.into()));
            }
            Action::Stay { turn } if is_current(turn) => rater.turn = turn + 1,
            Action::Withdraw { turn } if is_current(turn.unwrap_or(rater.turn)) => {
                return store.delete_rater(&rater).map(|()| (Stage::Withdrawn, false));
            }
            _ => {}
        }
        rater.has_left = self.visit.action == Action::Leave;
        store.note_visit(&rater)?;
        Ok((self.stage(&rater), overtaken))
    }

    fn answer(&self, turns: &[Turn], step: u32, place: u32, millis: u32) -> Option<Answer> {
        let turn = *turns.get(step as usize)?;
        Some(Answer {
            step,
            item: turn.item as u32,
            practice: turn.purpose == Purpose::Practice,
            passed: if let Purpose::Attention(wanted) = turn.purpose { Some(wanted == place as usize) } else { None },
            flipped: Some(turn.flipped),
            answer: Outcome::Scored(self.design.answer(turn, place as usize)?.into()),
            millis: Some(millis),
        })
    }

    /// Whoever finishes gets the code, whether or not their answers are analysed.
    fn stage(&self, rater: &Rater) -> Stage {
        let (turns, code) = (self.turns(rater), self.study.code.clone());
        if rater.finished {
            let return_url = rater.outside_id.as_ref().map(|_| format!("{PROLIFIC_RETURN}{code}"));
            return Stage::Finished { code, pseudonym: rater.name.clone(), return_url };
        }
        let screen = turns.get(rater.answers as usize).map(|&turn| self.design.screen(turn));
        Stage::Rating { turn: rater.turn, step: rater.answers, steps: turns.len(), screen }
    }
}
