mod narrators;
mod sets;
mod world;
