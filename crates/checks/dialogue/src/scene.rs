//! One dialogue as the responders meet it: each turn's cue, and which titles are new there.

use rand::Rng;
use whyso_core::{Cue, Dialogue, Message, Outcome, Response, Result, Seed, Turn, Utterance};

use crate::{Alignment, Respondent, responders::at_once, titles::identity};

pub(crate) struct Scene<'a> {
    check: &'a Alignment,
    pub dialogue: &'a Dialogue,
    /// Where each of the recommender's turns stands.
    pub places: Vec<usize>,
    /// The titles of each turn, of either side.
    titles: Vec<Vec<String>>,
    seed: Seed,
}

impl<'a> Scene<'a> {
    /// Where a file marks titles, the people's are those. Otherwise they are found as a responder's are.
    pub fn new(check: &'a Alignment, dialogue: &'a Dialogue, marks_titles: bool, seed: Seed) -> Self {
        let named = |turn: &Turn| match marks_titles {
            true => turn.utterances.iter().flat_map(|said| said.titles.clone()).collect(),
            false => check.titles.find(&turn.text()),
        };
        let titles = dialogue.turns.iter().map(named).collect();
        Self { check, dialogue, places: dialogue.places(), titles, seed: seed.child(&dialogue.id) }
    }

    /// Turns count from 1.
    pub fn turn(&self, turn: usize) -> &'a Turn {
        &self.dialogue.turns[self.places[turn - 1]]
    }

    pub fn person(&self, turn: usize) -> Utterance {
        Utterance { text: self.turn(turn).text(), label: None, titles: self.titles[self.places[turn - 1]].clone() }
    }

    /// The last `most` turns of either side before this one.
    pub fn context(&self, turn: usize, most: usize) -> Vec<Message> {
        let place = self.places[turn - 1];
        self.dialogue.turns[place.saturating_sub(most)..place].iter().map(Turn::message).collect()
    }

    fn named_before(&self, turn: usize) -> Vec<String> {
        self.titles[..self.places[turn - 1]].iter().flatten().map(|title| identity(title)).collect()
    }

    /// Those of a reply's titles that neither side has named yet.
    pub fn new_titles(&self, turn: usize, said: &Utterance) -> Vec<String> {
        let mut named = self.named_before(turn);
        let mut titles = said.titles.clone();
        titles.retain(|title| {
            let is_new = !named.contains(&identity(title));
            named.push(identity(title));
            is_new
        });
        titles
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
            if let Outcome::Scored(said) = &mut response.said
                && said.titles.is_empty()
            {
                let person = self.person(turn);
                said.titles = if said.text == person.text { person.titles } else { self.check.titles.find(&said.text) };
            }
        }
        Ok(responses)
    }

    /// All mixtures draw one number for a turn, so a richer one keeps every good reply of a poorer.
    fn planted(&self, share: f64, turn: usize) -> Response {
        let seed = self.seed.child(turn.to_string());
        let said = match seed.child("mixture").random().random::<f64>() < share {
            true => self.person(turn),
            false => at_once(&self.check.titles, &self.named_before(turn), seed.child("title")),
        };
        Response { said: Outcome::Scored(said), calls: Vec::new() }
    }

    /// How many turns pass before the first whose reply names a new title.
    pub fn turns_before_recommending(&self, replies: impl Iterator<Item = Outcome<Utterance>>) -> Outcome<f64> {
        for (before, reply) in replies.enumerate() {
            match reply {
                Outcome::Scored(said) if self.new_titles(before + 1, &said).is_empty() => {}
                reply => return reply.map(|_| before as f64),
            }
        }
        Outcome::unscored("no turn of the dialogue names a new title")
    }
}
