//! Everything that leaves the machine: models and narrators behind a URL, language models, and
//! public data sets.
//!
//! Every call blocks. Make it from a plain thread or a blocking task, any number at once, but not
//! from async code.

mod budget;
mod caller;
mod classifier;
mod data_sets;
mod download;
mod endpoint;
mod exchange;
mod hub;
mod llm;
mod recommender;
mod runtime;
mod text_endpoint;
mod top_n;
mod variables;

pub use budget::{Budget, Spent};
pub use classifier::{Column, HttpClassifier, Output, Protocol};
pub use data_sets::{CORPORA, DATA_SETS, Fetched, Source, TABLES, fetch, fetch_corpus};
pub use endpoint::without_credentials;
pub use hub::{ModelForm, fetch_model, is_fetched, is_model_name};
pub use llm::{
    Connection, FoundOllama, KeySource, LlmApi, LlmClient, LlmSettings, NarrateFrom, OLLAMA_URL, OllamaAdapters, Place,
    find_ollama, forget_key, key_source, list_models, place_of, store_key, test_connection,
};
pub use recommender::{Asking, HttpRecommender};
pub use text_endpoint::{HttpNarrator, HttpResponder};
