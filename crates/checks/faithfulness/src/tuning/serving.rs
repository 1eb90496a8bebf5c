//! Who serves a trial's adapter. The narrator's own Ollama does where it can, and otherwise the trainer.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;
use whyso_core::{Error, Progress, Result};
use whyso_http::{LlmApi, LlmSettings, OllamaAdapters};
use whyso_models::{Served, Trainer};

pub(crate) struct Host<'a> {
    settings: &'a LlmSettings,
    /// Or why it serves no adapter.
    ollama: Result<OllamaAdapters>,
    trainer: &'a Trainer,
    base: &'a Path,
    work: PathBuf,
}

/// The narrator before and after tuning. One server runs both, so that they differ in the adapter alone.
pub(crate) struct Serving {
    pub untuned: LlmSettings,
    pub tuned: LlmSettings,
    by_trainer: Option<Served>,
}

impl Serving {
    pub fn is_by_ollama(&self) -> bool {
        self.by_trainer.is_none()
    }
}

impl<'a> Host<'a> {
    pub fn new(settings: &'a LlmSettings, trainer: &'a Trainer, base: &'a Path, work: PathBuf) -> Self {
        Self { settings, ollama: OllamaAdapters::connect(settings), trainer, base, work }
    }

    pub fn serve(&mut self, adapter: &Path, trial: usize, job: &dyn Progress) -> Result<Serving> {
        let own = self.settings;
        if let Ok(ollama) = &mut self.ollama {
            let unwritten = |_| Error::unsupported("Whyso writes no GGUF adapter for this kind of model.", "");
            match fs::read(adapter.join("adapter.gguf")).map_err(unwritten).and_then(|gguf| ollama.serve(gguf)) {
                Ok(model) => {
                    let tuned = LlmSettings { model, ..own.clone() };
                    return Ok(Serving { untuned: own.clone(), tuned, by_trainer: None });
                }
                Err(refusal) => self.ollama = Err(refusal),
            }
        }
        let served = self.trainer.serve(&json!({ "base": self.base, "adapter": adapter }), &self.work, job)?;
        // Nothing that was meant for the narrator's own server, such as its key, goes to this one.
        let named = |model: String| LlmSettings {
            url: served.url.clone(),
            model,
            api: LlmApi::OpenAi,
            concurrency: 1,
            timeout_seconds: own.timeout_seconds,
            temperature: own.temperature,
            prompts: own.prompts.clone(),
            ..LlmSettings::default()
        };
        let (untuned, tuned) = (named("untuned".into()), named(format!("trial-{trial}")));
        Ok(Serving { untuned, tuned, by_trainer: Some(served) })
    }

    /// Why Ollama serves no adapter, if it does not.
    pub fn refusal(&self) -> Option<&Error> {
        self.ollama.as_ref().err()
    }

    pub fn keep(&mut self, model: &str) {
        if let Ok(ollama) = &mut self.ollama {
            ollama.keep(model);
        }
    }
}
