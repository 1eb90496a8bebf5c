//! The `whyso` command, run as a user would run it.

mod audit;
mod bad_input;
mod language_models;
mod logs;
mod recommenders;
mod resume;
mod server;
mod stability;
mod support;
