//! The people of a world, and their texts. A person follows from the seed, a split and a number alone.

use rand::seq::SliceRandom;
use whyso_core::{Cache, Error, Fingerprint, Outcome, Progress, Prompt, Random, Result, Seed};

use super::{Origins, Split, Trial, Version, World, refuse_leaks, renderer::Style};
use crate::{
    graph::{Change, Values, refuse},
    models::{Labelled, Llm, in_steps, kept},
};

/// How many people the true sensitivities rest on.
const PEOPLE: usize = 100_000;
const TRIES: usize = 200;

#[derive(Clone)]
pub struct Simulation {
    pub world: World,
    /// Without one, texts are written by rules.
    pub writer: Option<Llm>,
    pub training: usize,
    pub pool: usize,
    pub texts: usize,
    /// For each test text, each of another concept.
    pub changes: usize,
}

struct Person {
    noise: Vec<f64>,
    style: Style,
}

/// Every persona and template belongs to one split, by its hash. This draws until it has one of `split`'s.
fn belonging<T>(split: Split, random: &mut Random, draw: impl Fn(&mut Random) -> T, id: fn(&T) -> String) -> Result<T> {
    let belongs =
        |drawn: &T| Split::ALL[usize::from(Fingerprint::new("split").with(id(drawn)).bytes()[0]) % 3] == split;
    (0..TRIES).map(|_| draw(random)).find(belongs).ok_or_else(|| {
        let message = "The world has too few personas or templates to keep the pool and the test split apart.";
        refuse(message, "Add to its `personas`, `openings` and `closings`, or leave them out.")
    })
}

impl Person {
    fn origins(&self) -> Origins {
        vec![("persona", self.style.persona.clone()), ("template", self.style.template.id())]
    }
}

impl Simulation {
    fn person(&self, split: Split, number: usize, seed: Seed) -> Result<Person> {
        let (world, seed) = (&self.world, seed.child(split.name()).child(number.to_string()));
        let random = &mut seed.random();
        let noise = world.draw(random);
        let persona = belonging(split, random, |random| world.persona(random), String::clone)?;
        let template = belonging(split, random, |random| world.template(random), |template| template.id())?;
        Ok(Person { noise, style: Style { persona, template, wording: seed.child("voice") } })
    }

    fn people(&self, split: Split, seed: Seed) -> Result<Vec<Person>> {
        let count = [self.training, self.pool, self.texts][split as usize];
        (1..=count).map(|number| self.person(split, number, seed)).collect()
    }

    /// Fails if the world can't give each split a person, and else gives a prompt of the usual length.
    pub fn try_out(&self) -> Result<Prompt> {
        let people = Split::ALL.iter().map(|&split| self.person(split, 1, Seed::new(0))).collect::<Result<Vec<_>>>()?;
        Ok(self.world.prompt(&self.world.values(&people[0].noise, None), &people[0].style))
    }

    fn write(&self, orders: &[(&Person, Option<(usize, usize)>)]) -> Result<Vec<Version>> {
        let values: Vec<Vec<usize>> =
            orders.iter().map(|(person, set)| self.world.values(&person.noise, *set)).collect();
        let styled = values.iter().zip(orders.iter().map(|(person, _)| &person.style));
        let texts = match &self.writer {
            None => styled.map(|(values, style)| Outcome::Scored(self.world.render(values, style))).collect(),
            Some(llm) => {
                llm.write(&styled.map(|(values, style)| self.world.prompt(values, style)).collect::<Vec<_>>())?
            }
        };
        let version =
            |(text, values): (_, Vec<usize>)| Version { text, values: values.into_iter().map(Some).collect() };
        Ok(texts.into_iter().zip(values).map(version).collect())
    }

    pub(super) fn write_split(
        &self,
        split: Split,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Vec<Labelled>> {
        let people = self.people(split, seed)?;
        if split == Split::Pool {
            refuse_leaks(
                people.iter().map(Person::origins),
                self.people(Split::Test, seed)?.iter().map(Person::origins),
            )?;
        }
        let orders: Vec<_> = people.iter().map(|person| (person, None)).collect();
        let write = || {
            let versions =
                in_steps(&format!("Writing the {} texts", split.name()), &orders, progress, |few| self.write(few))?;
            if let Some(reason) = versions.iter().find_map(|version| version.text.reason()) {
                progress.note(&format!("Some of the {} texts are left out, as {reason}.", split.name()));
            }
            let written = |Version { text, values }| Some(Labelled { text: text.value()?.clone(), values });
            Ok(versions.into_iter().filter_map(written).collect())
        };
        let Some(llm) = &self.writer else { return write() };
        let name = Fingerprint::new(split.name()).with_json(&(self.world.file(), &llm.identity, people.len()));
        kept(cache, &format!("concepts texts 1 {}", name.finish()), write)
    }

    fn tested(&self, case: &str, seed: Seed) -> Result<Person> {
        let unknown = |_| Error::not_found(format!("There is no text {case}."), "Choose one from the list.");
        self.person(Split::Test, case.parse().map_err(unknown)?, seed)
    }

    pub(super) fn values(&self, case: &str, seed: Seed) -> Result<Values> {
        Ok(self.world.values(&self.tested(case, seed)?.noise, None).into_iter().map(Some).collect())
    }

    pub(super) fn trial(&self, case: &str, wanted: Option<(usize, usize)>, seed: Seed) -> Result<Trial> {
        let person = self.tested(case, seed)?;
        let own = self.world.values(&person.noise, None);
        let random = &mut seed.child("changes").child(case).random();
        let mut concepts: Vec<usize> = self.world.graph().concepts().collect();
        concepts.shuffle(random);
        concepts.truncate(self.changes);
        concepts.sort_unstable();
        let drawn =
            concepts.into_iter().map(|concept| (concept, self.world.other_value(concept, own[concept], random)));
        let sets: Vec<(usize, usize)> = wanted.map_or_else(|| drawn.collect(), |set| vec![set]);

        let orders: Vec<_> =
            [None].into_iter().chain(sets.iter().copied().map(Some)).map(|set| (&person, set)).collect();
        let mut versions = self.write(&orders)?;
        let changes = sets.iter().map(|&(concept, to)| Change { concept, from: own[concept], to });
        Ok(Trial { source: case.into(), fold: 0, original: versions.remove(0), edits: changes.zip(versions).collect() })
    }

    /// Each case simulates its share of fresh people, so the finding rests on all of them and has an interval.
    pub(crate) fn true_sensitivity(&self, seed: Seed) -> Vec<(usize, f64)> {
        self.world.true_sensitivity(PEOPLE.div_ceil(self.texts), &mut seed.random())
    }
}
