//! The methods by name, and what they are asked to achieve.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Recommender, Structure, TopN};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Smallest,
    Accent,
    Jaccard,
    Cosine,
    Lime,
    Shap,
    Lxr,
    Spinrec,
}

impl Method {
    pub const ALL: [Self; 8] =
        [Self::Smallest, Self::Accent, Self::Jaccard, Self::Cosine, Self::Lime, Self::Shap, Self::Lxr, Self::Spinrec];

    pub fn name(self) -> &'static str {
        match self {
            Self::Smallest => "smallest",
            Self::Accent => "accent",
            Self::Jaccard => "jaccard",
            Self::Cosine => "cosine",
            Self::Lime => "lime",
            Self::Shap => "shap",
            Self::Lxr => "lxr",
            Self::Spinrec => "spinrec",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Smallest => "Searches for the fewest items whose removal undoes the recommendation.",
            Self::Accent => "Ranks items by how much removing each alone narrows the lead over the runners-up.",
            Self::Jaccard => {
                "Ranks items by the share of their combined audience that also liked the recommended item."
            }
            Self::Cosine => {
                "Ranks items by the audience they share with the recommended item, allowing for popularity."
            }
            Self::Lime => "Ranks items by their weights in a linear fit to the model's scores for similar histories.",
            Self::Shap => "Ranks items by their Shapley values: each one's fair share of the recommended item's score.",
            Self::Lxr => "Ranks items by a small network trained to tell which ones a recommendation rests on.",
            Self::Spinrec => "Ranks items by the score's mean slope on the way from a random history to this one.",
        }
    }

    /// About how many histories of a model without a fast path it scores for one of `length` items, on
    /// the high side. The figures of `smallest` are those of MovieLens.
    pub fn usual_queries(self, model: &dyn Recommender, length: usize, goal: Goal) -> usize {
        let (in_order, reach) = (length.min(goal.max_removals), length.min(model.window().unwrap_or(length)));
        match self {
            _ if self.unsupported_reason(model).is_some() => 0,
            Self::Smallest if model.top_n().is_some_and(|top| !top.has_scores) => 9 * reach + 200,
            Self::Smallest => 7 * reach + 150,
            Self::Accent => length + in_order,
            Self::Jaccard | Self::Cosine | Self::Lxr => in_order,
            Self::Lime => 151 + in_order,
            Self::Shap => 2 * length + 258 + in_order,
            Self::Spinrec => 50 * (length + 1) + in_order,
        }
    }

    /// Why the method cannot be used on this model, as a lower-case phrase.
    pub fn unsupported_reason(self, model: &dyn Recommender) -> Option<String> {
        match (self, model.top_n()) {
            (Self::Lime | Self::Shap, Some(TopN { length, .. })) => {
                let name = self.name();
                return Some(format!(
                    "{name} needs the item's score for any history, and this model gives only its top {length}"
                ));
            }
            (Self::Accent, Some(TopN { has_scores: false, .. })) => {
                return Some("accent needs scores, and this model gives only the order of its best items".into());
            }
            _ => {}
        }
        let fractional = model.takes_weights() || !matches!(model.structure(), Structure::Opaque);
        (matches!(self, Self::Lxr | Self::Spinrec) && !fractional).then(|| {
            format!("{} needs scores for fractions of items, and this model takes whole items only", self.name())
        })
    }
}

/// Which items compete with the target after a removal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// All of the original history stays out of the ranking.
    #[default]
    Strict,
    /// Removed items may come back as recommendations.
    Paper,
}

impl Rule {
    pub const ALL: [Self; 2] = [Self::Strict, Self::Paper];

    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Paper => "paper",
        }
    }
}

/// The target has left when at least `top_k` rivals score strictly higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub rule: Rule,
    pub top_k: usize,
    /// Binds the methods that rank the history. `smallest` may remove all of it.
    pub max_removals: usize,
}

impl Default for Goal {
    fn default() -> Self {
        Self { rule: Rule::Strict, top_k: 5, max_removals: 50 }
    }
}
