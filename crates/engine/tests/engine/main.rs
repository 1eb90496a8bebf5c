mod types;
mod workbench;
