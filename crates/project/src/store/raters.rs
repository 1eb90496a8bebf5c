//! A study's raters and their answers.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Row, params};
use whyso_core::{Outcome, Result};

use super::{Store, studies::Study, study_seals::seal_rater};

#[derive(Clone, Debug, Default)]
pub struct Rater {
    pub id: i64,
    pub name: String,
    pub model: Option<String>,
    /// The id by which a platform, or an imported file, knows them.
    pub outside_id: Option<String>,
    pub outside_study: Option<String>,
    pub outside_session: Option<String>,
    /// `None` for those who were not dealt one: models and imported raters.
    pub slot: Option<u32>,
    pub turn: u32,
    /// From joining to their last request, and from then to now.
    pub seconds: i64,
    pub idle_seconds: i64,
    pub finished: bool,
    /// They gave up the kiosk to someone else.
    pub has_left: bool,
    /// Why they are left out of the analysis.
    pub excluded: Option<String>,
    pub answers: u32,
    pub checks_passed: u32,
    pub checks_failed: u32,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub step: u32,
    pub item: u32,
    pub practice: bool,
    /// Set for an attention check.
    pub passed: Option<bool>,
    pub flipped: Option<bool>,
    pub answer: Outcome<String>,
    pub millis: Option<u32>,
}

const RATER: &str = "SELECT id, name, model, outside_id, outside_study, outside_session, slot, turn, seen - started,
    unixepoch() - seen, finished, excluded, count(step), count(*) FILTER (WHERE passed), count(*) FILTER (WHERE NOT passed),
    has_left FROM raters LEFT JOIN answers ON rater = id WHERE study = ?1";

fn rater(row: &Row<'_>) -> rusqlite::Result<Rater> {
    Ok(Rater {
        id: row.get(0)?,
        name: row.get(1)?,
        model: row.get(2)?,
        outside_id: row.get(3)?,
        outside_study: row.get(4)?,
        outside_session: row.get(5)?,
        slot: row.get(6)?,
        turn: row.get(7)?,
        seconds: row.get(8)?,
        idle_seconds: row.get(9)?,
        finished: row.get(10)?,
        excluded: row.get(11)?,
        answers: row.get(12)?,
        checks_passed: row.get(13)?,
        checks_failed: row.get(14)?,
        has_left: row.get(15)?,
    })
}

fn put_answer(db: &Connection, rater: &Rater, answer: &Answer) -> rusqlite::Result<()> {
    let Answer { step, item, practice, passed, flipped, answer, millis } = answer;
    let values = params![rater.id, step, item, practice, passed, flipped, answer.value(), answer.reason(), millis];
    let insert = "INSERT OR REPLACE INTO answers VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
    db.prepare_cached(insert)?.execute(values).map(drop)
}

/// A column by which one rater can be found.
#[derive(Clone, Copy)]
pub enum By {
    Name,
    Token,
    OutsideId,
}

impl Answer {
    /// A rating that was not given on the participant's page.
    pub fn of(item: usize, flipped: Option<bool>, answer: Outcome<String>) -> Self {
        Self { step: item as u32, item: item as u32, practice: false, passed: None, flipped, answer, millis: None }
    }

    pub fn is_rating(&self) -> bool {
        !self.practice && self.passed.is_none()
    }
}

impl Rater {
    /// Whether their answers are analysed as people's.
    pub fn counts(&self) -> bool {
        self.finished && self.excluded.is_none() && self.model.is_none()
    }
}

impl Store {
    /// In the order in which they came.
    pub fn raters(&self, study: &Study) -> Result<Vec<Rater>> {
        self.sql(|db| db.prepare(&format!("{RATER} GROUP BY id ORDER BY id"))?.query_map([study.id], rater)?.collect())
    }

    pub fn rater(&self, study: &Study, by: By, value: &str) -> Result<Option<Rater>> {
        let column = match by {
            By::Name => "name",
            By::Token => "token",
            By::OutsideId => "outside_id",
        };
        let query = format!("{RATER} AND {column} = ?2 GROUP BY id");
        self.sql(|db| db.prepare_cached(&query)?.query_row(params![study.id, value], rater).optional())
    }

    /// The slots whose raters have finished and count, or are at work.
    pub fn held_slots(&self, study: &Study, idle_minutes: usize) -> Result<HashSet<u32>> {
        let query = "SELECT slot FROM raters WHERE study = ?1 AND slot IS NOT NULL AND excluded IS NULL
            AND (finished OR NOT has_left AND unixepoch() - seen < 60 * ?2)";
        let values = params![study.id, idle_minutes as i64];
        self.sql(|db| db.prepare_cached(query)?.query_map(values, |row| row.get(0))?.collect())
    }

    /// Gives the rater with their id.
    pub fn add_rater(&self, study: &Study, rater: Rater, token: Option<&str>) -> Result<Rater> {
        let Rater { name, model, outside_id, outside_study, outside_session, slot, finished, .. } = &rater;
        let values = params![study.id, name, token, model, outside_id, outside_study, outside_session, slot, finished];
        let insert =
            "INSERT INTO raters (study, name, token, model, outside_id, outside_study, outside_session, slot, finished)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
        let id = self.atomically(|| {
            let id = self.sql(|db| db.prepare_cached(insert)?.insert(values))?;
            self.sql(|db| seal_rater(db, id)).map(|()| id)
        })?;
        Ok(Rater { id, ..rater })
    }

    /// Notes a request of the rater's own, with the state that it leaves them in.
    pub fn note_visit(&self, rater: &Rater) -> Result<()> {
        let update =
            "UPDATE raters SET turn = ?2, seen = iif(finished, seen, unixepoch()), finished = ?3, excluded = ?4,
            has_left = ?5 WHERE id = ?1";
        let values = params![rater.id, rater.turn, rater.finished, rater.excluded, rater.has_left];
        self.changing(rater, |db| db.prepare_cached(update)?.execute(values).map(drop))
    }

    /// Moves the rater to another browser.
    pub fn set_token(&self, rater: &Rater, token: &str) -> Result<()> {
        self.sql(|db| db.execute("UPDATE raters SET token = ?2 WHERE id = ?1", params![rater.id, token]).map(drop))
    }

    pub fn exclude(&self, rater: &Rater, reason: Option<&str>) -> Result<()> {
        self.changing(rater, |db| {
            db.execute("UPDATE raters SET excluded = ?2 WHERE id = ?1", params![rater.id, reason]).map(drop)
        })
    }

    /// For answers that were not given on the participant's page.
    pub fn put_answers(&self, rater: &Rater, answers: &[Answer]) -> Result<()> {
        self.changing(rater, |db| {
            answers.iter().try_for_each(|answer| put_answer(db, rater, answer))?;
            db.execute("UPDATE raters SET turn = turn + 1 WHERE id = ?1", [rater.id]).map(drop)
        })
    }

    /// It takes the place of any answer at the same step.
    pub fn put_answer(&self, rater: &Rater, answer: &Answer) -> Result<()> {
        self.changing(rater, |db| put_answer(db, rater, answer))
    }

    pub fn delete_answer(&self, rater: &Rater, step: u32) -> Result<()> {
        let delete = "DELETE FROM answers WHERE rater = ?1 AND step = ?2";
        self.changing(rater, |db| db.prepare_cached(delete)?.execute(params![rater.id, step]).map(drop))
    }

    /// In order of step.
    pub fn answers(&self, rater: &Rater) -> Result<Vec<Answer>> {
        let query = "SELECT step, item, practice, passed, flipped, answer, reason, millis FROM answers
            WHERE rater = ?1 ORDER BY step";
        let answer = |row: &Row<'_>| {
            let (step, item, practice, passed, flipped, answer, reason, millis): (_, _, _, _, _, _, Option<String>, _) =
                row.try_into()?;
            let answer = Outcome::from_option(answer, reason.as_deref().unwrap_or_default());
            Ok(Answer { step, item, practice, passed, flipped, answer, millis })
        };
        self.sql(|db| db.prepare_cached(query)?.query_map([rater.id], answer)?.collect())
    }
}
