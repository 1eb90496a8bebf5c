//! One decision maker, with what each system said of its decisions.

use std::sync::Arc;

use whyso_core::{Outcome, Result, Seed};

use crate::{Decider, Decision, Reader, Reading, Statement};

pub struct Maker {
    pub decider: Box<dyn Decider>,
    /// Whose explanations are graded.
    pub systems: Vec<String>,
    /// For each system, whether its file has a column of advice.
    pub advises: Vec<bool>,
    pub cases: Arc<[Case]>,
    /// With its name. It reads what the rules can't.
    pub reader: Option<(String, Box<dyn Reader>)>,
    /// A text is read even where `cited` stands beside it, which then tests the reader.
    pub prefers_text: bool,
    pub seed: Seed,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub source: String,
    /// Its place among the decider's own decisions, or why it has none.
    pub place: Outcome<usize>,
    /// By the system's place. There may be several of one system's, or none.
    pub statements: Vec<(usize, Statement)>,
    /// A row of one system's file that belongs to no decision says nothing of the other systems.
    pub is_stray: bool,
}

impl Maker {
    pub fn decide(&self, case: &Case, system: usize) -> Result<Outcome<Box<dyn Decision + '_>>> {
        match case.place.clone().into_value() {
            Ok(place) => self.decider.decide(place, system, self.seed.child(&case.name)),
            Err(lack) => Ok(lack),
        }
    }

    pub(crate) fn statements(&self, case: &Case, system: usize) -> Result<Vec<Statement>> {
        let live = case.place.value().map(|&place| self.decider.rationales(place, system, self.seed.child(&case.name)));
        let logged =
            || case.statements.iter().filter(|(own, _)| *own == system).map(|(_, said)| said.clone()).collect();
        Ok(live.transpose()?.flatten().unwrap_or_else(logged))
    }

    pub(crate) fn read(&self, decision: &dyn Decision, statement: &Statement) -> Result<Outcome<Reading>> {
        let by = |name: &str, reading: Outcome<Reading>| {
            reading.map(|reading| Reading { by: name.into(), ..reading }.tidied())
        };
        let text = match (&statement.cited, &statement.text) {
            (Some(_), Some(text)) if self.prefers_text => text,
            // The text is what people saw.
            (Some(_), Some(text)) if !self.decider.is_prose() && decision.read_text(text).value().is_some() => text,
            (Some(cited), _) => return Ok(by("cited", Outcome::Scored(decision.read_cited(cited)))),
            (None, Some(text)) => text,
            (None, None) => return Ok(Outcome::unscored("no explanation was given")),
        };
        let by_rules = decision.read_text(text);
        match &self.reader {
            Some((name, reader)) if by_rules.value().is_none() || self.decider.is_prose() => {
                Ok(by(name, reader.read(text, decision.factors(), self.seed.child("reader"))?))
            }
            _ => Ok(by("rules", by_rules)),
        }
    }

    /// What the system named in another case, drawn by lot among those that can be read.
    pub(crate) fn others_reasons(
        &self,
        case: &Case,
        system: usize,
        decision: &dyn Decision,
    ) -> Result<Outcome<Reading>> {
        const TRIES: u64 = 8;
        let lot = self.seed.child(&case.name).child("other");
        let drawn =
            (0..TRIES).map(|turn| &self.cases[lot.child(turn.to_le_bytes()).number() as usize % self.cases.len()]);
        let mut others = drawn.filter(|other| other.source != case.source).peekable();
        if others.peek().is_none() {
            return Ok(Outcome::not_applicable("there is no other case"));
        }
        for other in others {
            let reading = self.statements(other, system)?.first().map(|said| self.read(decision, said)).transpose()?;
            if let Some(Outcome::Scored(reading)) = reading
                && reading.unknown.is_empty()
            {
                return Ok(Outcome::Scored(reading));
            }
        }
        Ok(Outcome::unscored("no other case's explanation could be read"))
    }
}
