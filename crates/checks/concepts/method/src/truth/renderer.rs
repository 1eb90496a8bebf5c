//! From concept values, a persona and a template to a text: by rules, or by a prompt for a language model.

use std::sync::LazyLock;

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use serde::Deserialize;
use whyso_core::{Prompt, Random, Seed};

use super::World;
use crate::models::prompt;

const SYSTEM: &str = "You write short, natural texts in the first person. Reply with the text alone.";

#[derive(Deserialize)]
struct Common {
    personas: Vec<String>,
    openings: Vec<String>,
    closings: Vec<String>,
    phrases: Vec<String>,
}

static COMMON: LazyLock<Common> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../../../assets/worlds/common.toml")).expect("the common wording is sound")
});

/// How a text is laid out.
#[derive(Clone, Debug)]
pub(super) struct Template {
    opening: String,
    order: Vec<usize>,
    closing: String,
}

/// All of a text that a counterfactual keeps.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub persona: String,
    pub template: Template,
    /// Chooses the wording of each value.
    pub wording: Seed,
}

fn or_common<'a>(own: &'a [String], common: &'a [String]) -> &'a [String] {
    if own.is_empty() { common } else { own }
}

/// With one of each `{a|b}` chosen.
fn expand(mut pattern: &str, random: &mut Random) -> String {
    let mut text = String::new();
    while let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        let choices: Vec<&str> = choices.split('|').collect();
        text.extend([before, choices[random.random_range(0..choices.len())]]);
        pattern = after;
    }
    text + pattern
}

fn one_of(patterns: &[String], random: &mut Random) -> String {
    expand(&patterns[random.random_range(0..patterns.len())], random)
}

impl Template {
    pub fn id(&self) -> String {
        format!("{} {:?} {}", self.opening, self.order, self.closing)
    }
}

impl World {
    pub(super) fn persona(&self, random: &mut Random) -> String {
        let two: Vec<_> = or_common(&self.file().personas, &COMMON.personas).choose_multiple(random, 2).collect();
        let mut sentences: Vec<String> = two.into_iter().map(|pattern| expand(pattern, random)).collect();
        sentences.sort();
        sentences.join(" ")
    }

    pub(super) fn template(&self, random: &mut Random) -> Template {
        let mut order: Vec<usize> = self.graph().concepts().collect();
        order.shuffle(random);
        let opening = one_of(or_common(&self.file().openings, &COMMON.openings), random);
        Template { opening, order, closing: one_of(or_common(&self.file().closings, &COMMON.closings), random) }
    }

    fn sentence(&self, concept: usize, value: usize, wording: Seed) -> String {
        let (file, mut random) = (&self.file().concept[concept], wording.child(concept.to_le_bytes()).random());
        let own = file.phrases.get(&file.values[value]).map_or(&[][..], Vec::as_slice);
        let sentence = one_of(or_common(own, &COMMON.phrases), &mut random);
        let other = &file.values[self.other_value(concept, value, &mut random)];
        sentence
            .replace("<concept>", &self.graph().words(concept))
            .replace("<other>", other)
            .replace("<value>", &file.values[value])
    }

    pub(super) fn render(&self, values: &[usize], Style { persona, template, wording }: &Style) -> String {
        let mut sentences: Vec<String> =
            template.order.iter().map(|&at| self.sentence(at, values[at], *wording)).collect();
        sentences.insert(wording.number() as usize % (sentences.len() + 1), persona.clone());
        format!("{} {} {}", template.opening, sentences.join(" "), template.closing)
    }

    /// Each fact comes with the rules' sentence for it, since a value such as "24-32" says little alone.
    pub(super) fn prompt(&self, values: &[usize], Style { persona, template, wording }: &Style) -> Prompt {
        let graph = self.graph();
        let fact = |&at: &usize| {
            format!(
                "- {}: {} ({})\n",
                graph.words(at),
                graph.nodes[at].values[values[at]],
                self.sentence(at, values[at], *wording)
            )
        };
        let genre = Some(self.file().genre.as_str()).filter(|genre| !genre.is_empty());
        let asked = format!(
            "Facts about the writer:\n{}\nBackground: {persona}\n\nWrite {} in one paragraph of under {} words. \
             Convey every fact, in that order and in your own words, and add no others. Begin with: {}",
            template.order.iter().map(fact).collect::<String>(),
            genre.unwrap_or("a note about yourself"),
            30 + 12 * template.order.len(),
            template.opening,
        );
        prompt(SYSTEM, asked, 200 + 30 * template.order.len() as u32)
    }
}
