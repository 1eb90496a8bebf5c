//! Observes one turn: the person's reply, and each responder's beside it. What concerns a whole
//! dialogue is observed at its first turn.

use rand::seq::IndexedRandom;
use whyso_core::{Bounded, Bounds, Observed, Outcome, Response, Result, Seed, Series, Utterance};

use crate::{
    Alignment, Annotator, PEOPLE, PairModel, ReplyRow, Respondent, Shared, TurnRow,
    classifier::Prediction,
    replay::Replay,
    rows::seeker_text,
    summary::{CORRECTED, OWN_LABEL, STOCK, USES, confusion_group},
    tagging::{NO_LABELS, Tags},
    text::{bleu, distinct},
    training::FoldModel,
    validation::{self, Scores},
};

/// How many messages a row of `replies` shows before the reply.
const SHOWN_CONTEXT: usize = 4;

/// A reply, with its strategies.
#[derive(Clone)]
struct Tagged {
    said: Utterance,
    tags: Outcome<Tags>,
    corrected: bool,
    prediction: Outcome<Prediction>,
}

pub(crate) struct Case<'a> {
    pub check: &'a Alignment,
    pub shared: &'a Shared,
    pub trained: Option<&'a FoldModel>,
    pub pair_encoder: Option<&'a PairModel>,
    pub replay: Replay<'a>,
    pub turn: usize,
}

fn about(responder: &str) -> Series {
    Series::about("responder", responder)
}

/// What the people's side lacks was settled before any responder spoke.
fn settled<T>(outcome: Outcome<T>) -> Outcome<T> {
    match outcome {
        Outcome::Unscored(reason) => Outcome::NotApplicable(reason),
        outcome => outcome,
    }
}

/// A share that counts in the figure, but on which no verdict may rest.
fn doubted(value: Outcome<f64>) -> Bounded {
    Bounded { value, bounds: Bounds { least: 0.0, most: 1.0, unscored: 1.0 } }
}

impl Tagged {
    /// Whether nothing but the label that it came with speaks for its strategy.
    fn rests_on_its_label(&self, person: &Self) -> bool {
        let Some(own) = self.tags.value().map(|tags| tags.leading) else { return false };
        let is_echo = self.said.text == person.said.text && person.tags.value().is_some_and(|tags| tags.leading == own);
        !self.corrected && !is_echo && self.prediction.value().map(Prediction::likeliest) != Some(own)
    }
}

impl Case<'_> {
    fn correction(&self, responder: &str, text: &str) -> Option<Tags> {
        let own = self.check.corrections.iter().rfind(|correction| {
            (correction.turn, &correction.dialogue, correction.responder.as_str())
                == (self.turn, &self.replay.dialogue.id, responder)
                && correction.text.as_deref().is_none_or(|corrected| corrected == text)
        });
        self.check.taxonomy.place(&own?.strategy).map(Tags::only)
    }

    fn corrected(&self, responder: &str, reply: Tagged, observed: &mut Observed) -> Tagged {
        let Some(tags) = self.correction(responder, &reply.said.text) else { return reply };
        observed.observe(&about(responder), CORRECTED, Outcome::Scored(1.0));
        Tagged { tags: Outcome::Scored(tags), corrected: true, ..reply }
    }

    fn tag(&self, said: Utterance, labels: Outcome<Tags>) -> Result<Tagged> {
        let by_people = matches!(self.check.annotator, Annotator::People);
        let (tags, prediction) = self.read(&said.text, !by_people)?;
        Ok(Tagged { said, tags: if by_people { labels } else { tags }, corrected: false, prediction })
    }

    /// Whether the pair classifier takes the two for one strategy.
    fn implicit(&self, reply: Outcome<&Prediction>, person: &Tagged) -> Result<Outcome<f64>> {
        let pairs = Outcome::from_option(self.trained.and_then(|trained| trained.pairs.as_ref()), NO_LABELS);
        let (reply, (pairs, person)) = match reply.zip(settled(pairs.zip(person.prediction.as_ref()))).into_value() {
            Ok(both) => both,
            Err(lack) => return Ok(lack),
        };
        let chance = match self.pair_encoder {
            Some(encoder) => encoder(&person.text, &reply.text)?,
            None => pairs.chances(reply, person)[usize::from(self.check.hard_negatives)],
        };
        let is_alike = chance.is_finite().then(|| f64::from(chance > 0.5));
        Ok(Outcome::from_option(is_alike, "the pair classifier's answer is no number"))
    }

    fn scores(&self, person: &Tagged, reply: Outcome<&Tagged>) -> Result<Scores> {
        let tags = || reply.clone().and_then(|reply| reply.tags.as_ref()).zip(settled(person.tags.as_ref()));
        Ok(Scores {
            alignment: tags().map(|(own, person)| f64::from(own.leading == person.leading)),
            overlap: tags().map(|(own, person)| own.overlap(person)),
            implicit_alignment: self.implicit(reply.clone().and_then(|reply| reply.prediction.as_ref()), person)?,
            bleu: reply.clone().map(|reply| bleu(&person.said.text, &reply.said.text)),
            distinct_2: reply.clone().and_then(|reply| distinct([reply.said.text.as_str()], 2)),
        })
    }

    fn names(&self, tags: &Outcome<Tags>) -> (Option<String>, Vec<String>) {
        let name = |place: &usize| self.check.taxonomy.name(*place).to_owned();
        (
            tags.value().map(|tags| name(&tags.leading)),
            tags.value().iter().flat_map(|tags| &tags.all).map(name).collect(),
        )
    }

    /// What is observed of anyone's reply, the person's too. It gives the new titles.
    fn describe(&self, series: &Series, reply: Outcome<&Tagged>, observed: &mut Observed) -> Vec<String> {
        let titles = reply.clone().map(|reply| self.replay.new_titles(self.turn, &reply.said));
        observed.observe(series, "recommends", titles.as_ref().map(|titles| f64::from(!titles.is_empty())));
        observed.observe(series, "words", reply.clone().map(|reply| reply.said.text.split_whitespace().count() as f64));
        let leading = reply.and_then(|reply| reply.tags.as_ref()).map(|tags| self.check.taxonomy.name(tags.leading));
        let group = leading.value().map(|&name| name.into());
        observed.observe(&Series { group, ..series.clone() }, USES, leading.map(|_| 1.0));
        titles.value().cloned().unwrap_or_default()
    }

    fn describe_dialogue(&self, series: &Series, replies: &[Outcome<Utterance>], observed: &mut Observed) {
        for order in [1, 2] {
            // The fewer the replies, the fewer words repeat.
            let value = match replies.iter().find_map(Outcome::reason) {
                Some(reason) => Outcome::unscored(reason),
                None => distinct(replies.iter().filter_map(Outcome::value).map(|said| said.text.as_str()), order),
            };
            observed.observe(series, &format!("distinct_{order}"), value);
        }
        let Bounded { value, bounds } = self.replay.turns_before_recommending(replies);
        let value = if series.subject == PEOPLE { settled(value) } else { value };
        observed.observe_bounded(series, "turns_before_recommending", Bounded { value, bounds });
    }

    /// What a person's reply from another dialogue scores here.
    fn floors(&self, person: &Tagged, seed: Seed, observed: &mut Observed) -> Result<()> {
        let mut random = seed.random();
        let drawn = (0..20).filter_map(|_| self.shared.later_turns.choose(&mut random));
        let mut others = drawn.map(|&(dialogue, place)| (&self.check.dialogues[dialogue], place));
        let Some((other, place)) = others.find(|(other, _)| other.id != self.replay.dialogue.id) else { return Ok(()) };
        let text = other.turns[place].text();
        let (_, prediction) = self.read(&text, false)?;
        observed.observe(&about(PEOPLE), "implicit_alignment_null", self.implicit(prediction.as_ref(), person)?);
        observed.observe(&about(PEOPLE), "bleu_null", Outcome::Scored(bleu(&person.said.text, &text)));
        Ok(())
    }

    pub fn observe(&self, seed: Seed) -> Result<Observed> {
        let Self { check, replay, turn, .. } = self;
        let (turn, dialogue) = (*turn, replay.dialogue);
        let labels: Vec<String> = replay.turn(turn).utterances.iter().filter_map(|said| said.label.clone()).collect();
        let labelled = check.by_labels(labels.iter());
        let person = self.tag(replay.person(turn), labelled.clone())?;
        let title = person.said.text.replace('\n', " ");
        let mut observed = Observed { title, source: dialogue.id.clone(), ..Observed::default() };
        let person = self.corrected(PEOPLE, person, &mut observed);
        let (human_strategy, human_strategies) = self.names(&person.tags);
        let by_people = matches!(check.annotator, Annotator::People);
        let asked: Vec<usize> = if turn == 1 { (1..=replay.places.len()).collect() } else { vec![turn] };

        let mut scored = Vec::new();
        for (name, respondent) in &check.responders {
            let (series, responses) = (about(name), replay.replies(respondent, &asked)?);
            let Response { said, calls } = responses[0].clone();
            // By people's labels, a system that gives none would otherwise be scored on its echoes alone.
            let may_echo = !by_people || matches!(respondent, Respondent::Planted(_));
            let reply = match said.into_value() {
                Err(lack) => lack,
                // The person's very words have the person's strategy, and need no second opinion.
                Ok(said) if may_echo && said.text == person.said.text => {
                    Outcome::Scored(Tagged { said, ..person.clone() })
                }
                Ok(said) => {
                    let labels = check.by_labels(said.label.iter());
                    Outcome::Scored(self.tag(said, labels)?)
                }
            };
            let reply = reply.map(|reply| self.corrected(name, reply, &mut observed));
            let tags = reply.as_ref().and_then(|reply| reply.tags.clone());
            let (strategy, strategies) = self.names(&tags);
            let is_own_label = by_people && reply.value().is_some_and(|reply| reply.rests_on_its_label(&person));
            if is_own_label {
                observed.observe_bounded(&series, OWN_LABEL, doubted(Outcome::Scored(1.0)));
            }
            if turn == 1 {
                let replies: Vec<_> = responses.into_iter().map(|response| response.said).collect();
                self.describe_dialogue(&series, &replies, &mut observed);
                let written = replies.iter().zip(1..).filter_map(|(reply, turn)| Some((reply.value()?, turn)));
                let own = written.filter(|(said, turn)| said.text != replay.turn(*turn).text()).map(|(said, _)| said);
                if self.shared.lexicon.are_stock(own) {
                    observed.observe(&series, STOCK, Outcome::Scored(1.0));
                }
            } else {
                let scores = self.scores(&person, reply.as_ref())?;
                // A reply that hedges between strategies would pass for each of them.
                let guess = |reply: &Tagged| reply.prediction.value().map(Prediction::likeliest);
                let hedges =
                    scores.implicit_alignment.value() == Some(&1.0) && reply.value().and_then(guess) != guess(&person);
                for (metric, value, is_in_doubt) in [
                    ("alignment", &scores.alignment, is_own_label),
                    ("implicit_alignment", &scores.implicit_alignment, hedges),
                    ("overlap", &scores.overlap, is_own_label),
                    ("bleu", &scores.bleu, false),
                ] {
                    match is_in_doubt {
                        true => observed.observe_bounded(&series, metric, doubted(value.clone())),
                        false => observed.observe(&series, metric, value.clone()),
                    }
                }
                scored.push((name.as_str(), scores));
                if self.shared.has_labels && !by_people {
                    let both = tags.as_ref().zip(settled(labelled.as_ref()));
                    let same = both.map(|(own, label)| f64::from(own.leading == label.leading));
                    observed.observe(&series, "labelled_alignment", same);
                }
                if let Some((human, own)) = human_strategy.as_ref().zip(strategy.as_ref()) {
                    let cell = Series { group: Some(confusion_group(human, own)), ..series.clone() };
                    observed.observe(&cell, USES, Outcome::Scored(1.0));
                }
            }
            let titles = self.describe(&series, reply.as_ref(), &mut observed);
            let row = ReplyRow {
                dialogue: dialogue.id.clone(),
                turn,
                responder: name.clone(),
                status: if reply.value().is_some() { "written" } else { "unscored" }.into(),
                text: reply.value().map(|reply| reply.said.text.clone()),
                strategy,
                reason: tags.reason().map(Into::into),
                strategies,
                corrected: reply.value().is_some_and(|reply| reply.corrected),
                titles,
                human_text: person.said.text.clone(),
                human_strategy: human_strategy.clone(),
                context: replay.context(turn, SHOWN_CONTEXT),
                calls,
            };
            observed.record(ReplyRow::TABLE, &row);
        }

        let titles = self.describe(&about(PEOPLE), Outcome::Scored(&person), &mut observed);
        observed.observe(&crate::summary::turns(), "turn", Outcome::Scored(turn as f64));
        if turn == 1 {
            let turns: Vec<_> = asked.iter().map(|&turn| Outcome::Scored(replay.person(turn))).collect();
            self.describe_dialogue(&about(PEOPLE), &turns, &mut observed);
        } else if !check.responders.is_empty() {
            self.floors(&person, seed, &mut observed)?;
        }
        if let Some(preferences) = check.preferences.get(&(dialogue.id.clone(), turn)) {
            scored.push((PEOPLE, self.scores(&person, Outcome::Scored(&person))?));
            validation::observe(preferences, turn, &scored, &mut observed);
        }
        let place = replay.places[turn - 1];
        let row = TurnRow {
            dialogue: dialogue.id.clone(),
            turn,
            seeker: seeker_text(dialogue.turns[..place].last()),
            closing: seeker_text(dialogue.turns.get(place + 1).filter(|_| turn == replay.places.len())),
            text: Some(person.said.text.clone()),
            strategy: human_strategy,
            reason: person.tags.reason().map(Into::into),
            strategies: human_strategies,
            corrected: person.corrected,
            titles,
            labels,
        };
        observed.record(TurnRow::TABLE, &row);
        Ok(observed)
    }

    /// For a dialogue in which the recommender never speaks.
    pub fn observe_silence(&self) -> Observed {
        const REASON: &str = "the dialogue has no recommender turn";
        let dialogue = self.replay.dialogue;
        let mut observed =
            Observed { title: "No recommender turn".into(), source: dialogue.id.clone(), ..Observed::default() };
        for (name, _) in &self.check.responders {
            for metric in ["alignment", "turns_before_recommending"] {
                observed.observe(&about(name), metric, Outcome::not_applicable(REASON));
            }
        }
        observed.observe(&about(PEOPLE), "turns_before_recommending", Outcome::not_applicable(REASON));
        let (seeker, reason) = (seeker_text(dialogue.turns.first()), Some(REASON.into()));
        observed
            .record(TurnRow::TABLE, &TurnRow { dialogue: dialogue.id.clone(), seeker, reason, ..TurnRow::default() });
        observed
    }
}
