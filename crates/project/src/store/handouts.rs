//! The tables of labels that have left a study, and whose answers each holds.

use rusqlite::params;
use whyso_core::Result;

use super::{Store, studies::Study};

#[derive(Clone, Debug)]
pub struct Handout {
    pub sha256: String,
    pub study: String,
    pub table: String,
    /// It holds the answers of someone who has since been excluded or deleted.
    pub is_revoked: bool,
}

impl Store {
    /// `raters` are the ids of those whose answers it holds.
    pub fn note_handout(&self, study: &Study, table: &str, sha256: &str, raters: &[i64]) -> Result<()> {
        self.atomically(|| {
            self.sql(|db| {
                db.execute("DELETE FROM handouts WHERE sha256 = ?1", [sha256])?;
                let values = params![sha256, study.id, table, raters.len() as i64];
                db.execute("INSERT INTO handouts VALUES (?1, ?2, ?3, ?4)", values)?;
                // Whoever was deleted since the table was made is missed here, which revokes it.
                let mut add = db.prepare("INSERT INTO handout_raters SELECT ?1, id FROM raters WHERE id = ?2")?;
                raters.iter().try_for_each(|rater| add.execute(params![sha256, rater]).map(drop))
            })
        })
    }

    pub fn handouts(&self) -> Result<Vec<Handout>> {
        let query = "SELECT sha256, studies.name, table_name, handouts.rater_count >
                (SELECT count(*) FROM handout_raters JOIN raters ON rater = raters.id
                 WHERE handout = sha256 AND excluded IS NULL)
            FROM handouts JOIN studies ON handouts.study = studies.id ORDER BY sha256";
        self.sql(|db| {
            let mut query = db.prepare(query)?;
            let handouts = query.query_map([], |row| {
                let (sha256, study, table, is_revoked) = row.try_into()?;
                Ok(Handout { sha256, study, table, is_revoked })
            })?;
            handouts.collect()
        })
    }

    pub fn revoked_handouts(&self) -> Result<Vec<Handout>> {
        Ok(self.handouts()?.into_iter().filter(|handout| handout.is_revoked).collect())
    }
}
