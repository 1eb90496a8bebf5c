mod judging;
mod learning;
mod searching;
mod world;
