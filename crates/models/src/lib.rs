//! Opens whatever a plan names as a recommender, a narrator, a judge, a text model or a language model.

mod card;
mod classifier;
mod clients;
mod consent;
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
    classifier::{
        ClassifierKeys, ClassifierTrial, LOGISTIC, OpenedClassifier, SuggestedKeys, TrialKeys, columns, is_classifier,
        is_classifier_file, is_url, named_protected, suggest_keys, try_classifier,
    },
    clients::{Clients, built_in_judges, built_in_narrators, narrator_names},
    consent::{allow_code, code_that_ran, keep_consent},
    items::{FILMS, HistoryItem, ItemView, films},
    judges::{MemoryCallLog, judge_label, standing_of, standings, trained_judge},
    prompts::{PromptText, prompts, save_prompt},
    recommender::*,
    standing::{Standing, Standings, calibrations_revision},
    text_models::{TextClassifier, locate, locate_classifier},
    trained::{CARD, CARD_FORMAT, HEAD, MODEL, Trained, embed, open_model, read_json, sentence_hash, text_of},
    training::{Served, Staging, Trainer, child, python, setting_within, unpack_model, write_json},
};
