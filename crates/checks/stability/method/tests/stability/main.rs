mod narrators;
mod noise;
mod similarity;
mod world;
