//! The `whyso` command, run as a user would run it.

mod audit;
mod bad_input;
mod calibrate;
mod language_models;
mod logs;
mod recommenders;
mod recourse;
mod resume;
mod server;
mod stability;
mod support;
mod training;
