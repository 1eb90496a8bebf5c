//! Narrators and judges that ask a language model, with prompts from assets/prompts.

mod estimate;
mod items;
mod judge;
mod narrator;
mod prompts;
mod sentence;
mod template;
mod verdict;

pub use estimate::Estimate;
pub use items::attributes as item_attributes;
pub use judge::LlmJudge;
pub use narrator::LlmNarrator;
pub use prompts::{BUILT_IN_PROMPTS, Prompts};
pub use sentence::description;
