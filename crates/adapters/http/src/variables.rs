//! Keys in environment variables, which no other module reads.
//!
//! A plan names the host and may come from a stranger, so it can't be the plan that says which
//! host a secret is for. A variable must be tied to its host.

use reqwest::header::AUTHORIZATION;
use whyso_core::{Error, Result};

use crate::endpoint::{Address, Endpoint};

/// The bearer key for a product's own endpoints: recommenders, narrators and responders.
const PRODUCT_KEY: &str = "WHYSO_MODEL_KEY";
pub(crate) const PRODUCT_KEY_HINT: &str =
    "Put the server's key in the environment variable WHYSO_MODEL_KEY, and its host and port in WHYSO_MODEL_KEY_HOST.";

/// Variables that by custom hold the key to one host.
const CUSTOMARY: &[(&str, &str)] = &[
    ("api.openai.com", "OPENAI_API_KEY"),
    ("api.anthropic.com", "ANTHROPIC_API_KEY"),
    ("generativelanguage.googleapis.com", "GEMINI_API_KEY"),
    ("api.mistral.ai", "MISTRAL_API_KEY"),
    ("api.groq.com", "GROQ_API_KEY"),
    ("api.deepseek.com", "DEEPSEEK_API_KEY"),
    ("api.together.xyz", "TOGETHER_API_KEY"),
    ("openrouter.ai", "OPENROUTER_API_KEY"),
    ("router.huggingface.co", "HF_TOKEN"),
    ("ollama.com", "OLLAMA_API_KEY"),
];

impl Endpoint {
    /// A product's own endpoint, with `WHYSO_MODEL_KEY` only if that is meant for its host.
    pub fn of_product(url: &str) -> Result<Self> {
        let address = Address::parse(url)?;
        let key = value_of(PRODUCT_KEY).filter(|_| is_tied(PRODUCT_KEY, &address));
        Self::new(address, key, AUTHORIZATION)
    }
}

/// The variable that the plan names, or else the host's customary one, and the key in it.
pub(crate) fn key_for(address: &Address, named: Option<&str>) -> Result<Option<(String, String)>> {
    let host = address.host();
    let Some(variable) = named else {
        let customary = customary(address).filter(|variable| is_tied(variable, address));
        return Ok(customary.and_then(|variable| Some((variable.into(), value_of(variable)?))));
    };
    if !is_tied(variable, address) {
        let message = format!(
            "The plan would send the secret in {variable} to {host}, and nothing says that it is meant for that host."
        );
        let hint =
            format!("If it is, set the environment variable {variable}_HOST to {host}. If not, remove `key_env`.");
        return Err(Error::bad_plan(message, hint));
    }
    let key = value_of(variable).ok_or_else(|| {
        let message = format!("The environment variable {variable}, which `key_env` names, is not set.");
        let hint = format!("Set it to the key for {host}, or remove `key_env` to use the system keychain.");
        Error::bad_plan(message, hint)
    })?;
    Ok(Some((variable.into(), key)))
}

fn is_tied(variable: &str, address: &Address) -> bool {
    match value_of(&format!("{variable}_HOST")) {
        Some(hosts) => hosts.split(',').any(|host| address.is_on(host.trim())),
        None => customary(address) == Some(variable) || (address.is_loopback() && variable.starts_with("WHYSO_")),
    }
}

fn customary(address: &Address) -> Option<&'static str> {
    // Anyone can have a host at Azure, so only the user's own gets the key.
    let azure = value_of("AZURE_OPENAI_ENDPOINT").filter(|own| address.is_on(own)).map(|_| "AZURE_OPENAI_API_KEY");
    CUSTOMARY.iter().find(|(host, _)| address.is_on(host)).map(|&(_, variable)| variable).or(azure)
}

fn value_of(variable: &str) -> Option<String> {
    std::env::var(variable).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
