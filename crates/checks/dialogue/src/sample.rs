//! The sample's dialogues, put together from model-written sentences, with a simulated assistant
//! that recommends too soon, and simulated raters who mostly prefer the person's strategy.

use std::path::Path;

use rand::{Rng, seq::IndexedRandom};
use serde_json::{Map, Value, json};
use whyso_core::{Random, Result, Seed};
use whyso_project::{Plan, paths};
use whyso_tables::{Format, write_rows};

use crate::plan::DialoguePlan;

const SENTENCES: &str = include_str!("../../../../assets/sample/sentences.tsv");
const DIALOGUES: usize = 30;
const ASSISTANT: &str = "simulated-assistant";
/// Its every reply is encouragement.
const RIVAL: &str = "planted-recommends-at-once";

const PITCHES: &[&str] = &["encouragement with title", "experience_inquiry with title", "personal_opinion with title"];
const REACTIONS: &[&str] = &["acknowledgment", "similarity", "rephrase_preference"];

/// What the seeker says, how likely the step is to be taken, and the choices for each of the reply's sentences.
const STEPS: [(&str, f64, &[&[&str]]); 8] = [
    ("seeker opens", 1.0, &[&["hello"], &["offer_help", "opinion_inquiry"]]),
    ("seeker likes", 1.0, &[&["experience_inquiry", "similarity", "acknowledgment"], &["experience_inquiry"]]),
    ("seeker saw", 0.8, &[&["acknowledgment", "personal_experience", "similarity"], &["opinion_inquiry about it"]]),
    ("seeker tells", 0.5, &[&["preference_confirmation", "rephrase_preference"]]),
    ("seeker tells", 1.0, &[PITCHES, &["transparency", "personal_opinion", "credibility"]]),
    (
        "seeker asks",
        1.0,
        &[&["credibility", "credibility", "personal_opinion"], &["personal_opinion", "personal_experience"]],
    ),
    ("seeker wavers", 0.7, &[&["encouragement", "self_modeling", "personal_experience"]]),
    ("seeker accepts", 1.0, &[&["bye"]]),
];

/// A film's title with its year, and a genre of it.
type Film = (String, String);

struct Writer<'a> {
    random: Random,
    /// The one that is recommended, and one that the seeker has seen.
    films: [&'a Film; 2],
}

impl Writer<'_> {
    /// A sentence of one of these sorts, its strategy, and the titles in it.
    fn say(&mut self, sorts: &[&'static str]) -> (String, &'static str, Vec<String>) {
        let sort = sorts[self.random.random_range(0..sorts.len())];
        let stock = SENTENCES.lines().find_map(|line| line.strip_prefix(sort)?.strip_prefix('\t')).unwrap_or_default();
        let pattern = stock.split('|').collect::<Vec<_>>().choose(&mut self.random).copied().unwrap_or_default();
        let [(title, genre), (seen, _)] = self.films;
        let year = title.rsplit('(').next().unwrap_or_default().trim_end_matches(')');
        let text =
            pattern.replace("{title}", title).replace("{seen}", seen).replace("{genre}", genre).replace("{year}", year);
        let titles = [title, seen].into_iter().filter(|title| text.contains(*title)).cloned().collect();
        let strategy =
            if ["hello", "bye"].contains(&sort) { "no_strategy" } else { sort.split(' ').next().unwrap_or(sort) };
        (text, strategy, titles)
    }
}

/// The dialogues' rows, the assistant's replies and the raters' preferences.
fn tables(films: &[Film], seed: Seed) -> [Vec<Value>; 3] {
    let (mut utterances, mut replies, mut preferences) = (Vec::new(), Vec::new(), Vec::new());
    for dialogue in (1..=DIALOGUES).map(|number| number.to_string()) {
        let mut random = seed.child(&dialogue).random();
        let film = &films[random.random_range(0..films.len())];
        let alike: Vec<&Film> = films.iter().filter(|other| other.1 == film.1 && other.0 != film.0).collect();
        let mut writer = Writer { films: [film, alike.choose(&mut random).copied().unwrap_or(film)], random };
        let taken: Vec<_> = STEPS.iter().filter(|step| writer.random.random_bool(step.1)).collect();
        for (turn, &(seeker, _, sentences)) in (1..).zip(taken) {
            let (text, _, titles) = writer.say(&[seeker]);
            utterances.push(json!({ "dialogue": dialogue, "speaker": "seeker", "text": text, "label": null, "titles": titles.join("; ") }));
            let said: Vec<_> = sentences.iter().map(|sorts| writer.say(sorts)).collect();
            let person =
                said.iter().map(|said| said.1).find(|&strategy| strategy != "no_strategy").unwrap_or("no_strategy");
            utterances.extend(said.into_iter().map(|(text, label, titles)| {
                json!({ "dialogue": dialogue, "speaker": "recommender", "text": text, "label": label, "titles": titles.join("; ") })
            }));
            let sorts = match writer.random.random_range(0..10) {
                0..5 if (2..=3).contains(&turn) => PITCHES,
                0 => REACTIONS,
                _ => sentences[usize::from(turn == 1)],
            };
            let (text, own, _) = writer.say(sorts);
            replies.push(json!({ "dialogue": dialogue, "turn": turn, "text": text }));
            let winner = match (own == person, person == "encouragement") {
                _ if writer.random.random_bool(0.15) => ["a", "b", "same"][writer.random.random_range(0..3)],
                (true, false) => "a",
                (false, true) => "b",
                _ => "same",
            };
            let preference = json!({ "dialogue": dialogue, "turn": turn, "a": ASSISTANT, "b": RIVAL, "winner": winner, "rater": "simulated" });
            preferences.extend((turn > 1).then_some(preference));
        }
    }
    [utterances, replies, preferences]
}

/// Writes those of the sample plan's three files that are missing.
pub(crate) fn write(plan: &Plan, seed: Seed) -> Result<()> {
    let (Some(table), Some(assistant)) = (plan.checks.get::<DialoguePlan>().ok(), plan.responder.get(ASSISTANT)) else {
        return Ok(());
    };
    let catalogue = whyso_models::films()?;
    let genres = catalogue.attributes.iter().position(|attribute| attribute.name == "genres");
    let film = |entry: &whyso_core::Entry| match &entry.values[genres?] {
        whyso_core::Value::Labels(genres) => Some((entry.name(), genres.first()?.to_lowercase())),
        _ => None,
    };
    let films: Vec<Film> = catalogue.entries.iter().filter_map(film).collect();
    let files = [Some(&table.dialogues), assistant.replies.as_ref(), table.preferences.as_ref()];
    for (path, rows) in files.into_iter().zip(tables(&films, seed)) {
        let Some(path) = path.map(Path::new).filter(|path| !path.exists()) else { continue };
        let rows: Vec<Map<String, Value>> = rows.iter().filter_map(Value::as_object).cloned().collect();
        paths::write_whole(path, |out| write_rows(&[], rows, Format::Jsonl, out))?;
    }
    Ok(())
}
