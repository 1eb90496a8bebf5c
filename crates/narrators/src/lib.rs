//! Narrators, who put causes into words, and judges, who grade the words. Those here work by rule,
//! for any catalogue, with no model and no I/O.
//!
//! Both sides meet in a claim: `writing` chooses one and words it, `reading` recovers one from a
//! sentence of any origin.

mod claim;
mod describe;
mod genres;
mod judge;
mod llm;
mod narrator;
mod planted;
mod quality;
mod reading;
mod tokens;
mod vocabulary;
mod words;
mod writing;

pub use describe::describe;
pub use judge::{Citation, RulesJudge};
pub use llm::{BUILT_IN_PROMPTS, Estimate, LlmJudge, LlmNarrator, Prompts, description, item_attributes};
pub use narrator::RulesNarrator;
pub use planted::{PLANTED, planted};
pub use tokens::{Token, tokens};
