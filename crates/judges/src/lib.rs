//! People's labels, judges trained on them, how far any judge agrees with them, and the preferences
//! that a judge gives a narrator to learn from. No I/O. Internal to Whyso.

mod agreement;
mod augmentation;
mod calibration;
mod classifier_judge;
mod head;
mod item_text;
mod labels;
mod memoised;
mod preferences;
mod training_set;

pub use agreement::Agreement;
pub use calibration::Calibration;
pub use classifier_judge::{ClassifierJudge, Verdicts, places_of};
pub use head::Head;
pub use item_text::parse_item;
pub use labels::{Label, Labels, Part, Task};
pub use memoised::Memoised;
pub use preferences::{Preference, UserSplit, draw_trial, reward};
pub use training_set::{Example, Question, TrainingSet};
