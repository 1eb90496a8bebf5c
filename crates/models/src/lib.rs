//! Opens whatever a plan names as a recommender, a narrator, a judge, a text model or a language model.

mod card;
mod classifier;
mod clients;
mod items;
mod judges;
mod prompts;
mod recommender;
mod standing;
mod text_models;
mod trained;
mod training;

pub use self::{
    card::{JudgeCard, Learner},
    classifier::{ClassifierKeys, LOGISTIC, OpenedClassifier, columns, is_classifier_file},
    clients::{Clients, built_in_judges, built_in_narrators, narrator_names},
    items::{FILMS, HistoryItem, ItemView, films},
    judges::{MemoryCallLog, judge_label, standing_of, standings, trained_judge},
    prompts::{PromptText, prompts, save_prompt},
    recommender::*,
    standing::{Standing, Standings, calibrations_revision},
    text_models::locate,
    trained::{CARD, CARD_FORMAT, HEAD, MODEL, Trained, embed, open_model, read_json, sentence_hash, text_of},
    training::{Staging, Trainer, child, python, setting_within, write_json},
};
