//! The `whyso` command, run as a user would run it.

mod audit;
mod bad_input;
mod calibrate;
mod cheats;
mod concepts;
mod dialogue;
mod five;
mod formats;
mod forms;
mod kills;
mod language_models;
mod logs;
mod mishaps;
mod recommenders;
mod recourse;
mod report;
mod resume;
mod served;
mod server;
mod shards;
mod stability;
mod studies;
mod support;
mod thresholds;
mod training;
mod verify;
