mod parsers;
mod types;
mod workbench;
