//! Where a server's key comes from.
//!
//! A plan names the host and may come from a stranger, so it can't be the plan that says which
//! host a secret is for. The keychain files keys by host, and a variable must be tied to its host.

use keyring::Entry;
use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Result};

use super::LlmSettings;
use crate::endpoint::key_in;

const SERVICE: &str = "Whyso";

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
        return Err(Error::new(
            ErrorCode::Usage,
            "There is no key to store, or no server to store it for.",
            "Enter the server's address and its key.",
        ));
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

/// The variable, and the key in it.
pub(super) fn from_environment(settings: &LlmSettings) -> Result<Option<(String, String)>> {
    let host = settings.host();
    let customary = CUSTOMARY.iter().find(|(its_host, _)| *its_host == host).map(|&(_, variable)| variable);
    let Some(variable) = settings.key_env.as_deref() else {
        return Ok(customary.and_then(|variable| Some((variable.into(), key_in(variable)?))));
    };
    let allowed = match key_in(&format!("{variable}_HOST")) {
        Some(hosts) => hosts.split(',').any(|allowed| allowed.trim().eq_ignore_ascii_case(&host)),
        None => customary == Some(variable) || (settings.is_local() && variable.starts_with("WHYSO_")),
    };
    if !allowed {
        return Err(Error::new(
            ErrorCode::BadPlan,
            format!(
                "The plan would send the secret in {variable} to {host}, and nothing says that it is meant for that host."
            ),
            format!("If it is, set the environment variable {variable}_HOST to {host}. If not, remove `key_env`."),
        ));
    }
    let key = key_in(variable).ok_or_else(|| {
        Error::new(
            ErrorCode::BadPlan,
            format!("The environment variable {variable}, which `key_env` names, is not set."),
            format!("Set it to the key for {host}, or remove `key_env` to use the system keychain."),
        )
    })?;
    Ok(Some((variable.into(), key)))
}

fn keychain_error(cause: keyring::Error) -> Error {
    let cure = "put the key in an environment variable and name that in `key_env`.";
    match cause {
        keyring::Error::NoDefaultStore => Error::new(
            ErrorCode::Unsupported,
            "This machine has no system keychain that Whyso can reach.",
            format!("Instead, {cure}"),
        ),
        cause => Error::new(
            ErrorCode::Storage,
            format!("The system keychain refused: {cause}."),
            format!("Unlock it and try again, or {cure}"),
        ),
    }
}
