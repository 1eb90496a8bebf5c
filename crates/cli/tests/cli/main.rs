//! The `whyso` command, run as a user would run it.

mod amendments;
mod audit;
mod bad_input;
mod calibrate;
mod cheats;
mod classifiers;
mod compare;
#[path = "../../../checks/concepts/tests/cli/audits.rs"]
mod concepts;
#[path = "../../../checks/dialogue/tests/cli/audits.rs"]
mod dialogue;
mod five;
mod formats;
mod forms;
mod kills;
mod language_models;
mod logs;
mod mishaps;
mod opening;
mod overwrites;
#[path = "../../../checks/reasons/tests/cli/audits.rs"]
mod reasons;
mod recommenders;
#[path = "../../../checks/recourse/tests/cli/audits.rs"]
mod recourse;
#[path = "../../../checks/recourse/tests/cli/boosters.rs"]
mod recourse_boosters;
mod report;
mod resume;
mod served;
mod server;
mod services;
mod shards;
#[path = "../../../checks/stability/tests/cli/audits.rs"]
mod stability;
mod studies;
mod support;
mod thresholds;
mod top_n;
mod training;
mod verify;
