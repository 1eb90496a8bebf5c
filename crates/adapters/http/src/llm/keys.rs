//! Where a language model's key comes from, and how it is sent. The keychain files keys by host.

use keyring::Entry;
use reqwest::header::HeaderName;
use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Result};

use super::LlmSettings;
use crate::{
    endpoint::{Address, Endpoint},
    variables::key_for,
};

const SERVICE: &str = "Whyso";
const AZURE: [&str; 3] = [".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum KeySource {
    Environment {
        variable: String,
    },
    Keychain,
    /// No key is sent. `keychain` says whether this machine has one in which to store a key.
    None {
        keychain: bool,
    },
}

/// Where the key for this server would come from. Fails if `key_env` names a variable that is not
/// set, or not meant for this host.
pub fn key_source(settings: &LlmSettings) -> Result<KeySource> {
    settings.validate_server()?;
    Ok(match from_environment(settings)? {
        Some((variable, _)) => KeySource::Environment { variable },
        None if from_keychain(&settings.host()).is_some() => KeySource::Keychain,
        None => KeySource::None { keychain: Entry::store_status().is_ok() },
    })
}

/// `host` is as [`LlmSettings::host`] gives it.
pub fn store_key(host: &str, key: &str) -> Result<()> {
    if host.is_empty() || key.trim().is_empty() {
        let message = "There is no key to store, or no server to store it for.";
        return Err(Error::usage(message, "Enter the server's address and its key."));
    }
    Entry::new(SERVICE, host).and_then(|entry| entry.set_password(key.trim())).map_err(keychain_error)
}

pub fn forget_key(host: &str) -> Result<()> {
    match Entry::new(SERVICE, host).and_then(|entry| entry.delete_credential()) {
        Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(cause) => Err(keychain_error(cause)),
    }
}

pub(super) fn from_keychain(host: &str) -> Option<String> {
    Entry::new(SERVICE, host).and_then(|entry| entry.get_password()).ok()
}

fn from_environment(settings: &LlmSettings) -> Result<Option<(String, String)>> {
    key_for(&Address::parse(&settings.url)?, settings.key_env.as_deref())
}

/// With the key that the environment has for it, if any.
pub(super) fn endpoint(settings: &LlmSettings) -> Result<Endpoint> {
    endpoint_with(settings, from_environment(settings)?.map(|(_, key)| key))
}

pub(super) fn endpoint_with(settings: &LlmSettings, key: Option<String>) -> Result<Endpoint> {
    // Azure takes a key in a header of its own, and Entra ID's tokens, which are JWTs, as bearers.
    let is_azure = AZURE.iter().any(|domain| settings.host().ends_with(domain));
    let is_token = key.as_ref().is_some_and(|key| key.starts_with("eyJ"));
    let usual = if is_azure && !is_token { "api-key" } else { "authorization" };
    let header = HeaderName::try_from(settings.key_header.as_deref().unwrap_or(usual)).map_err(Error::internal)?;
    Endpoint::new(Address::parse(&settings.url)?, key, header)
}

fn keychain_error(cause: keyring::Error) -> Error {
    let hint = "put the key in an environment variable and name that in `key_env`.";
    if matches!(cause, keyring::Error::NoDefaultStore) {
        let message = "This machine has no system keychain that Whyso can reach.";
        return Error::unsupported(message, format!("Instead, {hint}"));
    }
    let message = format!("The system keychain refused: {cause}.");
    Error::new(ErrorCode::Storage, message, format!("Unlock it and try again, or {hint}"))
}
