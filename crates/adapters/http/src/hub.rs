//! Fetches a model by name from the Hugging Face hub. Only its name is sent, and `HF_TOKEN` if that is set.

use std::{
    fs::{self, File},
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use sha2::{Digest, Sha256};
use whyso_core::{Error, Progress, Result, hex};

use crate::{
    download::Download,
    endpoint::{Address, Endpoint},
    exchange::{CERTIFICATE_HINT, Fault, Limits},
    runtime::wait_unless,
    variables::hub_token,
};

const HUB: &str = "https://huggingface.co";
const LISTING: Limits = Limits::within(Duration::from_secs(60));

/// Which of a model's files are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelForm {
    /// To run it.
    Onnx,
    /// To train it. Pickled weights can run code, and are never fetched.
    Safetensors,
}

impl ModelForm {
    fn name(self) -> &'static str {
        if self == Self::Onnx { "ONNX" } else { "safetensors" }
    }

    fn is_weights(self, file: &str) -> bool {
        match self {
            Self::Onnx => file.trim_start_matches("onnx/").strip_prefix("model.onnx").is_some_and(|rest| {
                // Large weights come in parts: model.onnx_data, model.onnx_data_1 and so on.
                ["", "_data", ".data"]
                    .contains(&rest.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_'))
            }),
            Self::Safetensors => file.starts_with("model") && file.ends_with(".safetensors") && !file.contains('/'),
        }
    }
}

/// Its settings, its vocabulary in any of the tokenizers' forms, and sentence-transformers' numbered modules.
fn is_beside_weights(file: &str) -> bool {
    const ENDS: [&str; 10] =
        [".json", ".jinja", "vocab.txt", "merges.txt", "dict.txt", ".model", ".spm", ".codes", ".bpe", ".tiktoken"];
    match file.split_once('/') {
        None => ENDS.iter().any(|end| file.ends_with(end)),
        Some((module, file)) => {
            let is_module =
                module.split_once('_').is_some_and(|(number, _)| number.parse::<u8>().is_ok_and(|at| at > 0));
            is_module && ["config.json", "model.safetensors"].contains(&file)
        }
    }
}

fn is_plain(path: &str) -> bool {
    let letters = |part: &str| part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
    path.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && letters(part))
}

/// Whether it has the form `owner/model`.
pub fn is_model_name(name: &str) -> bool {
    name.split('/').count() == 2 && is_plain(name)
}

#[derive(Deserialize)]
struct Listing {
    /// The commit, so that all files are of one version.
    sha: String,
    siblings: Vec<Listed>,
    /// `false`, or how access is granted. Anyone can list a gated model's files, but not fetch them.
    #[serde(default)]
    gated: serde_json::Value,
}

#[derive(Deserialize)]
struct Listed {
    rfilename: String,
    size: Option<u64>,
    lfs: Option<Checksum>,
}

#[derive(Deserialize)]
struct Checksum {
    sha256: String,
}

pub fn is_fetched(name: &str, form: ModelForm, cache: &Path) -> bool {
    is_model_name(name) && cache.join(name).join(format!(".{}", form.name())).is_file()
}

/// The model's folder under `cache`. Once a model is there the hub is not asked again. `mirror` is
/// asked in place of the hub.
pub fn fetch_model(
    name: &str,
    form: ModelForm,
    mirror: Option<&str>,
    cache: &Path,
    progress: &dyn Progress,
) -> Result<PathBuf> {
    if !is_model_name(name) {
        let message = format!("\"{name}\" is neither a folder nor the name of a model.");
        return Err(Error::not_found(message, "Give a folder, or a name such as owner/model."));
    }
    let folder = cache.join(name);
    let complete = folder.join(format!(".{}", form.name()));
    if is_fetched(name, form, cache) {
        return Ok(folder);
    }
    let is_set = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
    if std::env::var("HF_HUB_OFFLINE").is_ok_and(is_set) {
        let message = format!("{name} has not been fetched, and HF_HUB_OFFLINE forbids asking the hub.");
        return Err(Error::not_found(message, "Unset that variable, or name the model's folder."));
    }
    let root = Address::parse(mirror.unwrap_or(HUB))?;
    progress.step(&format!("Looking up {name}"), 0, 0)?;
    let listing = wait_unless(|| progress.is_cancelled(), list(&root, name))?;
    if (listing.gated.is_string() || listing.gated == true) && hub_token(&root).is_none() {
        let message = format!("{name} is gated: it is given only to accounts that have accepted its terms.");
        return Err(Error::not_found(message, "Accept them on the hub, and set HF_TOKEN to a token of that account."));
    }
    let wanted = |file: &&Listed| {
        is_plain(&file.rfilename) && (form.is_weights(&file.rfilename) || is_beside_weights(&file.rfilename))
    };
    let files: Vec<&Listed> = listing.siblings.iter().filter(wanted).collect();
    if !files.iter().any(|file| form.is_weights(&file.rfilename)) {
        let message = format!("{name} is not published as {}.", form.name());
        let hint = "Choose a model that is, or convert it and name its folder.";
        return Err(Error::bad_model(message, hint));
    }
    let hub = Endpoint::for_download_with(root.clone(), hub_token(&root))?;
    // What a broken download left is kept only if the model has not changed since.
    let begun = complete.with_extension("begun");
    if fs::read_to_string(&begun).is_ok_and(|commit| commit != listing.sha) {
        files.iter().for_each(|file| drop(fs::remove_file(folder.join(&file.rfilename))));
    }
    let noted = fs::create_dir_all(&folder).and_then(|()| fs::write(&begun, &listing.sha));
    noted.map_err(|cause| Error::writing(&begun, &cause))?;
    for file in files.into_iter().filter(|file| !folder.join(&file.rfilename).is_file()) {
        let from = hub.at(&format!("{}/{name}/resolve/{}/{}", root.path(), listing.sha, file.rfilename));
        let (most, stage) = (file.size.unwrap_or(u64::MAX), format!("Downloading {name}/{}", file.rfilename));
        fetch_file(&Download { from: &from, most, stage, progress }, file, &folder.join(&file.rfilename))?;
    }
    fs::rename(&begun, &complete).map_err(|cause| Error::writing(&complete, &cause))?;
    Ok(folder)
}

async fn list(root: &Address, name: &str) -> Result<Listing> {
    const HINT: &str = "Check the connection, or download the model by other means and name its folder.";
    let (url, host) = (format!("{}/api/models/{name}?blobs=true", root.shown()), root.host());
    let failed = |why: &str, hint: &str| Error::network(format!("The model hub at {host} {why}."), hint);
    let answer = Endpoint::for_download_with(Address::parse(&url)?, hub_token(root))?.get(LISTING).await;
    let hint_for = |fault: &Fault| if matches!(fault, Fault::Untrusted(_)) { CERTIFICATE_HINT } else { HINT };
    let answer = answer.map_err(|fault| failed(&fault.to_string(), hint_for(&fault)))?;
    let wait = answer.retry_after.map_or(300, |wait| wait.as_secs());
    match answer.status.as_u16() {
        200 => serde_json::from_str(&answer.body).map_err(|_| failed("sent no list of files", HINT)),
        401 | 403 | 404 => Err(Error::not_found(
            format!("There is no folder {name}, and {host} has no public model of that name."),
            "Check the name. For a private model, set HF_TOKEN to a token that can read it.",
        )),
        429 => Err(failed("has had too many requests from this address", &format!("Try again in {wait} s."))),
        _ => Err(failed(&format!("answered {}", answer.status), HINT)),
    }
}

fn fetch_file(download: &Download<'_>, listed: &Listed, path: &Path) -> Result<()> {
    let (folder, name) = path.parent().zip(path.file_name()).expect("a listed file has a plain name");
    download.run(folder, &name.to_string_lossy(), |partial| {
        let mut is_whole = listed.size.is_none_or(|size| size == partial.bytes());
        if let Some(published) = &listed.lfs {
            is_whole &= sha256(&mut partial.file).map_err(|cause| Error::reading(path, &cause))? == published.sha256;
        }
        match is_whole {
            true => fs::rename(&partial.path, path).map_err(|cause| Error::writing(path, &cause)),
            false => Err(Error::network(format!("{} arrived damaged.", download.from.shown()), "Try again.")),
        }
    })
}

fn sha256(file: &mut File) -> io::Result<String> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 18]);
    file.rewind()?;
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(&hash.finalize())),
            count => hash.update(&buffer[..count]),
        }
    }
}
