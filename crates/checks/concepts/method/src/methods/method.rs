//! The methods by name.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ConceptMethod")]
pub enum Method {
    Propagate,
    FtMatch,
    Convecs,
    Approx,
    StMatch,
    PtMatch,
    CfGen,
    CfGenConcepts,
    CfGenConfounders,
    CfGenMediators,
    Leace,
    ConceptShap,
    GroupMean,
    PoolMean,
}

impl Method {
    /// Each with its name and description.
    pub const ALL: [(Self, &str, &str); 14] = [
        (Self::Propagate, "propagate", "Fits the graph's equations on the pool, and runs the change through them."),
        (Self::FtMatch, "ft-match", "The nearest texts with the new value, in an encoder tuned on the label."),
        (Self::Convecs, "convecs", "The nearest texts with the new value, by their predicted concepts."),
        (Self::Approx, "approx", "Texts with the new value whose other predicted concepts are the same."),
        (Self::StMatch, "st-match", "The nearest texts in a sentence encoder, which is downloaded."),
        (Self::PtMatch, "pt-match", "The nearest texts in a pretrained encoder, which is downloaded."),
        (Self::CfGen, "cf-gen", "A language model edits the text, told only of the change."),
        (Self::CfGenConcepts, "cf-gen-concepts", "The same, with all the concepts listed."),
        (Self::CfGenConfounders, "cf-gen-confounders", "The same, told which concepts to hold fixed."),
        (Self::CfGenMediators, "cf-gen-mediators", "The same, told also which may follow the change."),
        (Self::Leace, "leace", "Erases the concept from the model's last states."),
        (Self::ConceptShap, "concept-shap", "Shapley values of concept directions. It only ranks the concepts."),
        (Self::GroupMean, "group-mean", "The mean prediction on texts with the new value, less that with the old."),
        (Self::PoolMean, "pool-mean", "The baseline, which always runs: all texts with the new value, unmatched."),
    ];

    /// Those that need no download and no server.
    pub const OFFLINE: [Self; 8] = [
        Self::Propagate,
        Self::FtMatch,
        Self::Convecs,
        Self::Approx,
        Self::Leace,
        Self::ConceptShap,
        Self::GroupMean,
        Self::PoolMean,
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn edits(self) -> bool {
        matches!(self, Self::CfGen | Self::CfGenConcepts | Self::CfGenConfounders | Self::CfGenMediators)
    }

    pub(crate) fn predicts_concepts(self) -> bool {
        matches!(self, Self::Propagate | Self::Convecs | Self::Approx)
    }

    /// Whether it rests on a model that is tuned on the pool.
    pub fn is_tuned(self) -> bool {
        self == Self::FtMatch || self.predicts_concepts()
    }
}
