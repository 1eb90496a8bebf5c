//! Keys in environment variables, which no other module reads.
//!
//! A plan names the host and may come from a stranger, so it can't be the plan that says which
//! host a secret is for. A variable must be tied to its host.

use std::collections::BTreeMap;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use whyso_core::{Error, Result};

use crate::endpoint::{Address, Endpoint};

/// The bearer key for a product's own endpoints: recommenders, classifiers, narrators and responders.
const PRODUCT_KEY: &str = "WHYSO_MODEL_KEY";
/// Headers for each of those endpoints' hosts, as JSON.
const PRODUCT_HEADERS: &str = "WHYSO_MODEL_HEADERS";
const HUB_TOKEN: &str = "HF_TOKEN";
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
        let headers = headers_for(&address)?;
        Ok(Self::new(address, key, AUTHORIZATION)?.with_headers(headers))
    }
}

fn headers_for(address: &Address) -> Result<HeaderMap> {
    // The cause is not given, since it could quote a secret.
    let refusal = || {
        let hint = r#"Write it as {"models.example.com": {"X-Api-Key": "…"}}."#;
        Error::usage(format!("{PRODUCT_HEADERS} is not JSON that gives headers for each host."), hint)
    };
    let Some(text) = value_of(PRODUCT_HEADERS) else { return Ok(HeaderMap::new()) };
    let hosts: BTreeMap<String, BTreeMap<String, String>> = serde_json::from_str(&text).map_err(|_| refusal())?;
    let header = |(name, value): (String, String)| {
        let mut value = HeaderValue::try_from(value).ok()?;
        value.set_sensitive(true);
        Some((HeaderName::try_from(name).ok()?, value))
    };
    let own = hosts.into_iter().filter(|(host, _)| address.is_on(host)).flat_map(|(_, headers)| headers);
    own.map(header).collect::<Option<_>>().ok_or_else(refusal)
}

/// For the hub itself. A mirror gets it only if `HF_TOKEN_HOST` lists that.
pub(crate) fn hub_token(address: &Address) -> Option<String> {
    value_of(HUB_TOKEN).filter(|_| address.is_on("huggingface.co") || is_tied(HUB_TOKEN, address))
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
