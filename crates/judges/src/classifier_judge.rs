//! A judge made of trained classifiers, one for fit and one for readability. Either may be missing.

use std::sync::Arc;

use whyso_core::{Attribute, Catalogue, Entry, Error, Item, Judge, Judged, Outcome, Quality, Result, Value};
use whyso_narrators::description;

use crate::Question;

/// A trained model. A question that it cannot read whole is unscored.
pub trait Verdicts: Send + Sync {
    fn verdicts(&self, questions: &[Question]) -> Result<Vec<Outcome<bool>>>;
}

pub struct ClassifierJudge {
    /// With just the attributes that the classifier of fit learned from.
    catalogue: Arc<Catalogue>,
    fit: Option<Arc<dyn Verdicts>>,
    readability: Option<Arc<dyn Verdicts>>,
}

impl ClassifierJudge {
    /// `fit` comes with the attributes that it was trained on.
    pub fn new(
        catalogue: Arc<Catalogue>,
        fit: Option<(Arc<dyn Verdicts>, &[Attribute])>,
        readability: Option<Arc<dyn Verdicts>>,
    ) -> Result<Self> {
        let Some((fit, learned)) = fit else { return Ok(Self { catalogue, fit: None, readability }) };
        let places = places_of(learned, &catalogue)?;
        let narrowed = |entry: &Entry| {
            let values = places.iter().map(|place| place.map_or(Value::Missing, |at| entry.values[at].clone()));
            Entry { id: String::new(), title: None, values: values.collect() }
        };
        let entries = catalogue.entries.iter().map(narrowed).collect();
        let catalogue = Catalogue { attributes: learned.into(), entries, wording: catalogue.wording.clone() };
        Ok(Self { catalogue: Arc::new(catalogue), fit: Some(fit), readability })
    }

    fn ask(&self, model: Option<&dyn Verdicts>, text: &str, items: &[Option<Item>]) -> Result<Vec<Outcome<f64>>> {
        let all = |reason: &str| Ok(vec![Outcome::unscored(reason); items.len()]);
        let Some(model) = model else { return all("the judge was not trained to answer this") };
        let text = description(text, &self.catalogue.wording.verb);
        if text.is_empty() {
            return all("the text describes nothing");
        }
        let is_known = |item: &Option<Item>| item.is_none_or(|item| self.catalogue[item].has_attributes());
        let known = items.iter().filter(|item| is_known(item));
        let questions: Vec<Question> = known.map(|&item| Question::new(&text, &self.catalogue, item)).collect();
        let mut verdicts = model.verdicts(&questions)?.into_iter();
        let score = |item| match is_known(item).then(|| verdicts.next()).flatten() {
            Some(verdict) => verdict.map(f64::from),
            None => Outcome::unscored("the item has no attributes"),
        };
        Ok(items.iter().map(score).collect())
    }
}

/// Where the catalogue has each of the `learned` attributes. Fails if it has none of them.
pub fn places_of(learned: &[Attribute], catalogue: &Catalogue) -> Result<Vec<Option<usize>>> {
    let key = |attribute: &Attribute| attribute.name.to_lowercase().trim_end_matches('s').to_owned();
    let place = |wanted: &Attribute| catalogue.attributes.iter().position(|own| key(own) == key(wanted));
    let places: Vec<Option<usize>> = learned.iter().map(place).collect();
    if places.iter().all(Option::is_none) {
        let names: Vec<&str> = learned.iter().map(|attribute| attribute.name.as_str()).collect();
        return Err(Error::unsupported(
            format!("The judge learned from items described by {}, which these items lack.", names.join(" and ")),
            "Train a judge on labels of these items, or use the rules judge.",
        ));
    }
    Ok(places)
}

impl Judge for ClassifierJudge {
    fn fit(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>> {
        let scores = self.ask(self.fit.as_deref(), text, &items.iter().copied().map(Some).collect::<Vec<_>>())?;
        Ok(scores.into_iter().map(|score| Judged { score, calls: Vec::new() }).collect())
    }

    fn quality(&self, text: &str) -> Result<Judged<Quality>> {
        let score = self.ask(self.readability.as_deref(), text, &[None])?.remove(0).map(|all| Quality {
            fluency: all,
            grammar: all,
            length: all,
            illustrativeness: all,
            naturalness: all,
            specificity: all,
        });
        Ok(Judged { score, calls: Vec::new() })
    }

    fn is_cheap(&self) -> bool {
        false
    }

    fn has_criteria(&self) -> bool {
        false
    }
}
