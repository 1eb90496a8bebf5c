//! A wish that a custom prompt puts to the judge, and the test of whether it reached a learned cost.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Outcome, Result, Sample};

use crate::{
    Cost, Direction, Space,
    probes::{Probes, stride},
};

/// One of `[[recourse.wishes]]`: an order (`than`), a dependency (`when` another column `is` so), or
/// a curve (`when` the feature itself `is` high or low).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Wish {
    pub harder: String,
    pub than: Option<String>,
    pub when: Option<String>,
    /// "high", "low", or a category's level.
    pub is: Option<String>,
}

enum Claim {
    Order(usize),
    Curve { high: bool },
    Number { column: usize, high: bool },
    Level { column: usize, level: f64 },
}

impl Wish {
    fn claim(&self, space: &Space) -> Result<(usize, Claim)> {
        let feature = |name: &str| {
            let place = space.features.iter().position(|feature| space.fields[feature.column].name == name);
            place.ok_or_else(|| {
                Error::bad_plan(format!("A wish names \"{name}\", which may not change."), "Name one of `features`.")
            })
        };
        let at = feature(&self.harder)?;
        let claim = match (&self.than, &self.when, self.is.as_deref()) {
            (Some(other), None, None) => Some(Claim::Order(feature(other)?)),
            (None, Some(name), Some(is)) => {
                let mut columns = space.context.iter().map(|known| known.column);
                let column = columns.find(|&column| space.fields[column].name == *name).ok_or_else(|| {
                    let hint = "Name a column that the model reads and that is not protected.";
                    Error::bad_plan(format!("A wish names \"{name}\", on which no cost can depend."), hint)
                })?;
                let high = ["low", "high"].iter().position(|&word| word == is).map(|place| place == 1);
                match &space.fields[column] {
                    _ if *name == self.harder => high.map(|high| Claim::Curve { high }),
                    field if field.is_category() => field.parse(is).map(|level| Claim::Level { column, level }),
                    _ => high.map(|high| Claim::Number { column, high }),
                }
            }
            _ => None,
        };
        let hint = "Give `than` another feature; or `when` a column, and `is` \"high\", \"low\" or one of its levels.";
        Ok((
            at,
            claim.ok_or_else(|| Error::bad_plan(format!("The wish about \"{}\" can't be read.", self.harder), hint))?,
        ))
    }

    /// As the judge is told it.
    pub fn sentence(&self, space: &Space) -> Result<String> {
        let (at, claim) = self.claim(space)?;
        let (name, word) =
            (|at: usize| space.name(space.features[at].column), |high| if high { "high" } else { "low" });
        let condition = match claim {
            Claim::Order(other) => format!("than changing {}", name(other)),
            Claim::Curve { high } => format!("when it starts {}", word(high)),
            Claim::Number { column, high } => format!("when {} is {}", space.name(column), word(high)),
            Claim::Level { column, level } => format!("when {} is {}", space.name(column), space.words(column, level)),
        };
        Ok(format!("Changing {} is harder {condition}.", name(at)))
    }

    /// For each of some people, whether the cost is at least 5% higher where the wish says it should be.
    pub(crate) fn granted(&self, probes: &Probes<'_>, cost: &Cost) -> Result<Sample> {
        let (space, (at, claim)) = (probes.space, self.claim(probes.space)?);
        let step =
            |person: &[f64], at: usize, place| Some(probes.step(cost, person, at, stride(&space.features[at], place)?));
        let settings = match claim {
            Claim::Number { column, high } => {
                let shares = if high { [0.9, 0.1] } else { [0.1, 0.9] };
                Some((column, shares.map(|share| probes.typical(column, share))))
            }
            Claim::Level { column, level } => {
                let other = probes.table.rows.iter().map(|row| row[column]).find(|&other| other != level);
                Some((column, [level, other.unwrap_or(level)]))
            }
            Claim::Order(_) | Claim::Curve { .. } => None,
        };
        let pair = |person: &Vec<f64>| match (&claim, settings) {
            (Claim::Order(other), _) => step(person, at, 0.5).zip(step(person, *other, 0.5)),
            (Claim::Curve { high }, _) => {
                let far = *high != (space.features[at].direction == Direction::Down);
                step(person, at, f64::from(far)).zip(step(person, at, f64::from(!far)))
            }
            (_, settings) => {
                let (column, values) = settings?;
                let [wished, other] = values.map(|value| {
                    let mut person = person.clone();
                    person[column] = value;
                    step(&person, at, 0.5)
                });
                wished.zip(other)
            }
        };
        let granted = |person| pair(person).map(|(harder, easier)| f64::from(harder > 1.05 * easier));
        let stuck = || Outcome::not_applicable("the feature can't move");
        Ok((0..).zip(probes.people().map(|person| granted(person).map_or_else(stuck, Outcome::Scored))).collect())
    }
}
