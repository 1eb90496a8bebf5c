//! The words that every other crate speaks: errors, outcomes, the catalogue, and the traits at
//! which checks and models meet. Nothing here reads a file or a socket.
//!
//! Internal to Whyso: no crate is published, and any item may change.

mod bounds;
mod cache;
mod carried;
mod catalogue;
mod dialogue;
mod error;
mod experiment;
mod finding;
mod hash;
mod history;
mod language;
pub mod limits;
mod narration;
mod observation;
mod outcome;
mod panics;
mod probe;
mod progress;
mod recommender;
mod seed;
mod showing;
mod slot;
mod table;
mod timelines;
mod weights;
pub mod words;

pub use bounds::{Bounded, Bounds};
pub use cache::{Cache, NoCache};
pub use catalogue::{Attribute, AttributeKind, Catalogue, Entry, Value, Wording};
pub use dialogue::{Cue, Dialogue, Responder, Response, Turn, Utterance};
pub use error::{Consent, Error, ErrorCode, Result};
pub use experiment::{Better, Experiment, Metric, Observed, Record, Unit};
pub use finding::{End, Extreme, Finding, Range, Summary};
pub use hash::{Fingerprint, hex};
pub use history::{Coverage, Event, Histories, History, Interaction, Interactions, Item};
pub use language::{Call, CallLog, Completion, Grading, LanguageModel, Message, Prompt, Reply, Role, TokenLogProb};
pub use narration::{Brief, Judge, Judged, Narration, Narrator, Quality};
pub use observation::{Facets, Observation, Observations, Sample, Series};
pub use outcome::Outcome;
pub use panics::guarded;
pub use probe::{Choice, Probe, Verdict};
pub use progress::{Progress, Silent};
pub use recommender::{Activation, DenseLayer, DenseNetwork, Normalise, Output, Recommender, Structure, TopN};
pub use seed::{Random, Seed};
pub use showing::{Showing, Subject};
pub use slot::Slot;
pub use table::{Answers, Classifier, Field, Profile, Scoring, Table, plain_value, spellings_of};
pub use timelines::{Past, Timelines};
pub use weights::Weights;
