//! Has an Ollama server serve one of its models with a LoRA adapter on top.

use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use whyso_core::{Error, Result, hex};

use super::{LlmSettings, dialect::Dialect, find_ollama, keys};
use crate::{endpoint::Endpoint, exchange::root_cause, runtime::wait};

const TIMEOUT: Duration = Duration::from_secs(600);

/// Dropping it takes away the models that it made and was not told to keep.
pub struct OllamaAdapters {
    server: Endpoint,
    root: String,
    base: String,
    /// Models that were there before are never touched.
    earlier: Vec<String>,
    made: Vec<String>,
}

impl OllamaAdapters {
    /// Fails unless `settings` name a running Ollama and a model that it has.
    pub fn connect(settings: &LlmSettings) -> Result<Self> {
        settings.validate()?;
        let server = keys::endpoint(settings)?;
        let (host, model) = (settings.host(), &settings.model);
        let found = find_ollama(&settings.url)
            .ok_or_else(|| Error::network(format!("No Ollama answers at {host}."), "Start Ollama."))?;
        let base = if model.contains(':') { model.clone() } else { format!("{model}:latest") };
        if !found.models.contains(&base) {
            let message = format!("Ollama at {host} has no model called {model}.");
            return Err(Error::not_found(message, format!("Fetch it with `ollama pull {model}`.")));
        }
        let root = Dialect::Ollama.base(server.address.path());
        Ok(Self { server, root, base, earlier: found.models, made: Vec::new() })
    }

    /// The new model's name, which holds the adapter's hash and so replaces no other.
    pub fn serve(&mut self, gguf: Vec<u8>) -> Result<String> {
        let hash = hex(&Sha256::digest(&gguf));
        let (name, digest) = (format!("{}-tuned-{}", self.base, &hash[..8]), format!("sha256:{hash}"));
        if !self.earlier.contains(&name) && !self.made.contains(&name) {
            self.ask(self.request(Method::POST, &format!("blobs/{digest}")).body(gguf))?;
            self.made.push(name.clone());
            let order =
                json!({ "model": name, "from": self.base, "adapters": { "adapter.gguf": digest }, "stream": false });
            self.ask(self.request(Method::POST, "create").json(&order))?;
        }
        // Ollama takes any adapter, and says only as it loads one that it can't run it on this kind of model.
        self.ask(self.request(Method::POST, "generate").json(&json!({ "model": name, "stream": false })))?;
        Ok(name)
    }

    pub fn keep(&mut self, name: &str) {
        self.made.retain(|made| made != name);
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.server.at(&format!("{}/api/{path}", self.root)).request(method).timeout(TIMEOUT)
    }

    fn ask(&self, request: RequestBuilder) -> Result<()> {
        let refused = |why: &str| {
            let message =
                format!("Ollama did not take the adapter: {}.", self.server.hide(why.trim_end_matches([':', '.'])));
            let hint = "Check that it is running, and that the base is the model that it serves.";
            Error::network(message, hint)
        };
        wait(async {
            let response = request.send().await.map_err(|cause| refused(&root_cause(cause)))?;
            let status = response.status();
            let said: Value = response.json().await.unwrap_or_default();
            match said["error"].as_str() {
                None if status.is_success() => Ok(()),
                error => Err(refused(error.unwrap_or(status.as_str()))),
            }
        })
    }
}

impl Drop for OllamaAdapters {
    fn drop(&mut self) {
        for name in &self.made {
            let request = self.request(Method::DELETE, "delete").timeout(Duration::from_secs(10));
            let _ = self.ask(request.json(&json!({ "model": name })));
        }
    }
}
