mod layout;
mod parsers;
mod questions;
mod types;
mod workbench;
