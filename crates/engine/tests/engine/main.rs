mod parsers;
mod questions;
mod types;
mod workbench;
