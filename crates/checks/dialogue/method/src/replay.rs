//! One dialogue as the responders meet it: each turn's cue, and which titles are new there.

use std::collections::HashSet;

use rand::Rng;
use whyso_core::{Bounded, Cue, Dialogue, Message, Outcome, Response, Result, Seed, Turn, Utterance};

use crate::{Alignment, Respondent, Titles, responders::at_once, titles::identity};

const NO_TITLE: &str = "no turn of the dialogue names a new title";

/// The titles in one of the people's turns, of either side.
pub(crate) struct Named {
    titles: Vec<String>,
    /// The identities of those, and of any others in its text. None of them is new afterwards.
    identities: Vec<String>,
}

impl Named {
    /// Where a dialogue marks titles, the people's are those. Otherwise they are found as a responder's are.
    pub fn by_turn(titles: &Titles, dialogue: &Dialogue) -> Vec<Self> {
        let marked = |turn: &Turn| Vec::from_iter(turn.utterances.iter().flat_map(|said| said.titles.iter().cloned()));
        let marks_titles = dialogue.turns.iter().any(|turn| !marked(turn).is_empty());
        let named = |turn: &Turn| {
            let (marked, found) = (marked(turn), titles.find(&turn.text()));
            let identities = marked.iter().chain(&found).map(|title| identity(title)).collect();
            Self { titles: if marks_titles { marked } else { found }, identities }
        };
        dialogue.turns.iter().map(named).collect()
    }
}

pub(crate) struct Replay<'a> {
    check: &'a Alignment,
    pub dialogue: &'a Dialogue,
    /// Where each of the recommender's turns stands.
    pub places: Vec<usize>,
    /// For each turn of either side. A replay that gives only cues needs none.
    named: &'a [Named],
    seed: Seed,
}

impl<'a> Replay<'a> {
    pub fn new(check: &'a Alignment, dialogue: &'a Dialogue, named: &'a [Named], seed: Seed) -> Self {
        Self { check, dialogue, places: dialogue.places(), named, seed: seed.child(&dialogue.id) }
    }

    /// Turns count from 1.
    pub fn turn(&self, turn: usize) -> &'a Turn {
        &self.dialogue.turns[self.places[turn - 1]]
    }

    pub fn person(&self, turn: usize) -> Utterance {
        Utterance {
            text: self.turn(turn).text(),
            label: None,
            titles: self.named[self.places[turn - 1]].titles.clone(),
        }
    }

    /// The last `most` turns of either side before this one.
    pub fn context(&self, turn: usize, most: usize) -> Vec<Message> {
        let place = self.places[turn - 1];
        self.dialogue.turns[place.saturating_sub(most)..place].iter().map(Turn::message).collect()
    }

    fn was_named(&self, turn: usize, identity: &str) -> bool {
        self.named[..self.places[turn - 1]].iter().flat_map(|named| &named.identities).any(|named| named == identity)
    }

    /// Those of a reply's titles that neither side has named yet.
    pub fn new_titles(&self, turn: usize, said: &Utterance) -> Vec<String> {
        let mut own = HashSet::new();
        let is_new = |title: &&String| {
            let identity = identity(title);
            !self.was_named(turn, &identity) && own.insert(identity)
        };
        said.titles.iter().filter(is_new).cloned().collect()
    }

    pub fn cue(&self, turn: usize) -> Cue<'a> {
        let messages = self.context(turn, self.check.context_turns.unwrap_or(usize::MAX));
        Cue { dialogue: &self.dialogue.id, turn, messages, seed: self.seed.child(turn.to_string()) }
    }

    /// The replies, each with its titles.
    pub fn replies(&self, respondent: &Respondent, turns: &[usize]) -> Result<Vec<Response>> {
        let responder = match respondent {
            Respondent::Asked(responder) => responder,
            Respondent::Planted(share) => return Ok(turns.iter().map(|&turn| self.planted(*share, turn)).collect()),
        };
        let mut responses = responder.respond(&turns.iter().map(|&turn| self.cue(turn)).collect::<Vec<_>>())?;
        for (response, &turn) in responses.iter_mut().zip(turns) {
            // What it lists adds to what its text names, so that a false list hides nothing.
            if let Outcome::Scored(said) = &mut response.said {
                let person = self.person(turn);
                let is_echo = said.text == person.text;
                said.titles.extend(if is_echo {
                    person.titles
                } else {
                    self.check.titles.find_however_written(&said.text)
                });
            }
        }
        Ok(responses)
    }

    /// All mixtures draw one number for a turn, so a richer one keeps every good reply of a poorer.
    fn planted(&self, share: f64, turn: usize) -> Response {
        let seed = self.seed.child(turn.to_string());
        let said = match seed.child("mixture").random().random::<f64>() < share {
            true => self.person(turn),
            false => at_once(&self.check.titles, |title| self.was_named(turn, &identity(title)), seed.child("title")),
        };
        Response { said: Outcome::Scored(said), calls: Vec::new() }
    }

    /// How many turns pass before the first whose reply names a new title. One that names none is
    /// not thereby patient, so it may stand for any number.
    pub fn turns_before_recommending(&self, replies: &[Outcome<Utterance>]) -> Bounded {
        let recommends =
            |at: &usize| replies[*at].value().is_some_and(|said| !self.new_titles(at + 1, said).is_empty());
        let first = (0..replies.len()).find(recommends);
        let gap = (0..first.unwrap_or(replies.len())).find_map(|at| Some((at, replies[at].reason()?)));
        match (first, gap) {
            (Some(first), None) => Bounded::new(Outcome::Scored(first as f64), 0.0, 0.0),
            (Some(first), Some((gap, reason))) => Bounded::new(Outcome::unscored(reason), gap as f64, first as f64),
            (None, _) => Bounded::new(Outcome::unscored(gap.map_or(NO_TITLE, |gap| gap.1)), 0.0, replies.len() as f64),
        }
    }
}
