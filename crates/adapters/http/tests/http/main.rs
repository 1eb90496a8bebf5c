//! Every test talks to a mock of its own on a free loopback port, and to nothing else.

mod audit;
mod certificates;
mod chat;
mod data_sets;
mod hub;
mod keys;
mod llm_client;
mod mock;
mod narrator;
mod providers;
mod real_server;
mod recommender;
mod server_faults;
mod thinking;
