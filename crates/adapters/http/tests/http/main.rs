//! Every test talks to a mock of its own on a free loopback port, and to nothing else.

mod data_sets;
mod mock;
mod recommender;
