//! The seals of a study's design, its raters and their answers.
//!
//! Whatever changes a rater or their answers goes through [`Store::changing`]. A seal that is broken
//! never stops an answer or a withdrawal from being stored; it stays broken.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use whyso_core::{Fingerprint, Result, words::some_of};

use super::{
    Store, altered,
    ledger::Book,
    raters::Rater,
    studies::Study,
    tallies::{STUDIES, Tally, seal_of},
};

/// What is remembered of a study that was deleted, since it may have corrected a verdict.
#[derive(Serialize, Deserialize)]
pub struct DeletedStudy {
    pub name: String,
    /// How many people's answers counted in it.
    pub raters: usize,
}

struct RaterSeal {
    /// The key of their study.
    study: String,
    stored: String,
    /// Of what is stored now.
    present: String,
}

fn rater_seal(db: &Connection, rater: i64) -> rusqlite::Result<Option<RaterSeal>> {
    let mut query = db.prepare_cached(
        "SELECT key, seal, json_array(key, raters.name, model, slot, finished, excluded,
             (SELECT json_group_array(json_array(step, item, practice, passed, flipped, answer, reason, millis) ORDER BY step)
              FROM answers WHERE rater = raters.id))
         FROM raters JOIN studies ON studies.id = study WHERE raters.id = ?1",
    )?;
    let row: Option<(String, String, String)> = query.query_row([rater], |row| row.try_into()).optional()?;
    Ok(row.map(|(study, stored, held)| RaterSeal { study, stored, present: seal_of("rater", &held) }))
}

/// Makes the rater's seal that of what is stored now.
pub(super) fn seal_rater(db: &Connection, rater: i64) -> rusqlite::Result<()> {
    let Some(seal) = rater_seal(db, rater)?.filter(|seal| seal.stored != seal.present) else { return Ok(()) };
    db.prepare_cached("UPDATE raters SET seal = ?2 WHERE id = ?1")?.execute(params![rater, seal.present])?;
    Tally(&seal.study).exchange(db, &seal.stored, &seal.present)
}

fn removals_seal(removed: u32) -> String {
    seal_of("removed", &removed)
}

/// The seals of a study's design, and of its count of people who were removed.
fn study_seals(db: &Connection, study: &Study) -> rusqlite::Result<[String; 2]> {
    let query = "SELECT name, key, simulated, parts, design, format, removed FROM studies WHERE id = ?1";
    let (name, key, simulated, parts, design, format, removed): (String, String, bool, String, String, u32, u32) =
        db.query_row(query, [study.id], |row| row.try_into())?;
    Ok([seal_of("design", &(name, key, simulated, parts, design, format)), removals_seal(removed)])
}

fn listing_seal(study: &Study) -> String {
    seal_of("study", &study.key)
}

impl Store {
    /// Does `work` on one rater's rows, and seals the outcome if they were as sealed before.
    pub(super) fn changing(&self, rater: &Rater, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        self.atomically(|| {
            self.sql(|db| {
                let was_whole = rater_seal(db, rater.id)?.is_some_and(|seal| seal.stored == seal.present);
                work(db)?;
                if was_whole { seal_rater(db, rater.id) } else { Ok(()) }
            })
        })
    }

    /// With their answers. All that stays of a person is that one more has left.
    pub fn delete_rater(&self, rater: &Rater) -> Result<()> {
        self.atomically(|| {
            self.sql(|db| {
                let Some(seal) = rater_seal(db, rater.id)? else { return Ok(()) };
                db.execute("DELETE FROM raters WHERE id = ?1", [rater.id])?;
                Tally(&seal.study).exchange(db, &seal.stored, "")?;
                if rater.model.is_some() {
                    return Ok(());
                }
                let count = "UPDATE studies SET removed = removed + 1 WHERE key = ?1 RETURNING removed";
                let removed: u32 = db.query_row(count, [&seal.study], |row| row.get(0))?;
                Tally(&seal.study).exchange(db, &removals_seal(removed.saturating_sub(1)), &removals_seal(removed))
            })
        })
    }

    /// How many people withdrew from a study, or were deleted from it.
    pub fn removed_raters(&self, study: &Study) -> Result<u32> {
        self.sql(|db| db.query_row("SELECT removed FROM studies WHERE id = ?1", [study.id], |row| row.get(0)))
    }

    /// For a study that has just been stored.
    pub(super) fn seal_study(&self, study: &Study) -> Result<()> {
        self.sql(|db| {
            Tally(&study.key).open(db, study_seals(db, study)?)?;
            STUDIES.add(db, [listing_seal(study)])
        })
    }

    pub fn delete_study(&self, study: &Study) -> Result<()> {
        self.atomically(|| {
            let raters = self.raters(study)?.iter().filter(|rater| rater.counts()).count();
            self.append(Book::DeletedStudies, &DeletedStudy { name: study.name.clone(), raters })?;
            self.sql(|db| {
                db.execute("DELETE FROM studies WHERE id = ?1", [study.id])?;
                Tally(&study.key).close(db)?;
                STUDIES.exchange(db, &listing_seal(study), "")
            })
        })
    }

    pub(super) fn adopt_studies(&self) -> Result<()> {
        self.sql(|db| STUDIES.open(db, [""]))?;
        for study in self.studies()? {
            self.seal_study(&study)?;
            self.raters(&study)?.iter().try_for_each(|rater| self.sql(|db| seal_rater(db, rater.id)))?;
        }
        Ok(())
    }

    /// Fails if a study was added or removed by anything but Whyso, or moved to other results.
    pub fn check_studies(&self) -> Result<()> {
        self.at_once(|| {
            let studies = self.studies()?;
            let is_listed = self.sql(|db| STUDIES.matches(db, studies.iter().map(listing_seal)))?;
            if !is_listed || self.broken_entry(Book::DeletedStudies)?.is_some() {
                return Err(altered("A study was added or removed"));
            }
            // A study that is passed over, as being of other results, is never asked for its answers.
            for study in &studies {
                if !self.sql(|db| Tally(&study.key).matches(db, stored_seals(db, study)?))? {
                    return Err(altered(&format!("The design or the raters of the study {} were changed", study.name)));
                }
            }
            Ok(())
        })
    }

    /// Stands for a study's design and items, and for the answers and exclusions of all who have finished
    /// it. Fails if any of the study is not as it was sealed.
    pub fn answers_fingerprint(&self, study: &Study) -> Result<String> {
        self.at_once(|| {
            let (mut changed, mut finished) = (Vec::new(), Vec::new());
            for rater in self.raters(study)? {
                let seal = self.sql(|db| rater_seal(db, rater.id))?.filter(|seal| seal.stored == seal.present);
                match seal {
                    Some(seal) => finished.extend(rater.finished.then_some(seal.present)),
                    None => changed.push(rater.name),
                }
            }
            let name = &study.name;
            if !changed.is_empty() {
                let raters = some_of(&changed, 4);
                return Err(altered(&format!(
                    "In the study {name}, the answers or exclusion of {raters} were changed"
                )));
            }
            let query = "SELECT EXISTS (SELECT 1 FROM studies, parts
                WHERE studies.id = ?1 AND studies.format < parts.format AND instr(studies.parts, fingerprint))";
            let was_set_back: bool = self.sql(|db| db.query_row(query, [study.id], |row| row.get(0)))?;
            let seals = self.sql(|db| stored_seals(db, study))?;
            if was_set_back || !self.sql(|db| Tally(&study.key).matches(db, &seals))? {
                return Err(altered(&format!("The design or the raters of the study {name} were changed")));
            }
            finished.sort();
            Ok(Fingerprint::new("answers").with(&seals[0]).with_json(&finished).finish())
        })
    }
}

/// All that is in a study's tally, its design first.
fn stored_seals(db: &Connection, study: &Study) -> rusqlite::Result<Vec<String>> {
    let mut query = db.prepare("SELECT seal FROM raters WHERE study = ?1")?;
    let raters = query.query_map([study.id], |row| row.get(0))?;
    study_seals(db, study)?.into_iter().map(Ok).chain(raters).collect()
}
