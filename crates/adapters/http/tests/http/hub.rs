use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;
use sha2::{Digest, Sha256};
use whyso_core::{ErrorCode, Result, Silent, hex};
use whyso_http::{ModelForm, fetch_model};

use crate::mock::{Mock, Response, Seen, ok, reply};

const WEIGHTS: &[u8] = &[7; 5000];

fn hub(seen: &Seen, weights: &[u8]) -> Response {
    let range =
        seen.headers.get("range").map(|range| range["bytes=".len()..].trim_end_matches('-').parse::<usize>().unwrap());
    match (seen.path.split('?').next().unwrap(), range) {
        ("/api/models/some/model", _) => {
            let others = ["tokenizer.json", "pytorch_model.bin", "onnx/model_int8.onnx", "../outside.json"];
            let mut files = others.map(|name| json!({ "rfilename": name })).to_vec();
            files.push(json!({ "rfilename": "onnx/model.onnx", "size": 5000, "lfs": { "sha256": hex(&Sha256::digest(WEIGHTS)) } }));
            ok(json!({ "sha": "abc", "siblings": files }))
        }
        ("/some/model/resolve/abc/tokenizer.json", _) => reply(200, "{}"),
        ("/some/model/resolve/abc/onnx/model.onnx", None) => reply(200, weights).header("etag", "\"w\"").cut(3000),
        ("/some/model/resolve/abc/onnx/model.onnx", Some(from)) => {
            reply(206, &weights[from..]).header("content-range", format!("bytes {from}-4999/5000"))
        }
        _ => reply(404, ""),
    }
}

fn fetch(mock: &Mock, name: &str, form: ModelForm, cache: &Path) -> Result<PathBuf> {
    fetch_model(name, form, Some(&mock.url), cache, &Silent)
}

#[test]
fn a_broken_download_resumes_and_a_whole_model_is_never_asked_for_again() {
    let (mock, cache) = (Mock::new(|seen| hub(seen, WEIGHTS)), tempfile::tempdir().unwrap());
    let folder = fetch(&mock, "some/model", ModelForm::Onnx, cache.path()).unwrap();
    assert_eq!(fs::read(folder.join("onnx/model.onnx")).unwrap(), WEIGHTS);
    assert_eq!(fs::read_dir(folder.join("onnx")).unwrap().count(), 1);
    assert_eq!(fetch(&mock, "some/model", ModelForm::Onnx, cache.path()).unwrap(), folder);
    let seen = mock.seen();
    assert_eq!((seen.len(), seen[3].headers["range"].as_str()), (4, "bytes=3000-"));
}

#[test]
fn damaged_missing_and_pickled_models_are_refused() {
    let (mock, cache) = (Mock::new(|seen| hub(seen, &[8; 5000])), tempfile::tempdir().unwrap());
    let code = |name: &str, form| fetch(&mock, name, form, cache.path()).unwrap_err().code;
    assert_eq!(code("../some", ModelForm::Onnx), ErrorCode::NotFound);
    assert!(mock.seen().is_empty());
    assert_eq!(code("some/other", ModelForm::Onnx), ErrorCode::NotFound);
    assert_eq!(code("some/model", ModelForm::Safetensors), ErrorCode::BadModel);
    assert_eq!(code("some/model", ModelForm::Onnx), ErrorCode::Network);
    assert_eq!(fs::read_dir(cache.path().join("some/model/onnx")).unwrap().count(), 0);
}

/// A hub with these files at this commit. Each holds its commit's name, unless `gone` has it.
fn listing(seen: &Seen, commit: &str, files: &[&str], gone: &str) -> Response {
    match seen.path.split_once("/resolve/") {
        None => ok(
            json!({ "sha": commit, "gated": false, "siblings": Vec::from_iter(files.iter().map(|name| json!({ "rfilename": name }))) }),
        ),
        Some((_, file)) if file.ends_with(gone) => reply(404, ""),
        Some(_) => reply(200, commit),
    }
}

#[test]
fn weights_in_parts_are_all_fetched_and_all_of_one_commit() {
    const FILES: [&str; 4] = ["model.onnx", "model.onnx_data", "model.onnx_data_1", "model.onnx.data"];
    let cache = tempfile::tempdir().unwrap();
    let broken = Mock::new(|seen| listing(seen, "old", &FILES, "_1"));
    fetch(&broken, "some/model", ModelForm::Onnx, cache.path()).unwrap_err();
    let changed = Mock::new(|seen| listing(seen, "new", &FILES, "none"));
    let folder = fetch(&changed, "some/model", ModelForm::Onnx, cache.path()).unwrap();
    assert_eq!(FILES.map(|name| fs::read_to_string(folder.join(name)).unwrap()), ["new"; 4]);
}

#[test]
fn vocabularies_and_modules_come_with_the_weights() {
    const WANTED: [&str; 7] = [
        "model.safetensors",
        "vocab.txt",
        "merges.txt",
        "spiece.model",
        "modules.json",
        "2_Dense/config.json",
        "2_Dense/model.safetensors",
    ];
    const UNWANTED: [&str; 3] = ["2_Dense/pytorch_model.bin", "train.txt", "openvino/config.json"];
    let (mock, cache) = (
        Mock::new(|seen| listing(seen, "a", &[&WANTED[..], &UNWANTED].concat(), "none")),
        tempfile::tempdir().unwrap(),
    );
    let folder = fetch(&mock, "some/model", ModelForm::Safetensors, cache.path()).unwrap();
    let has = |name: &str| folder.join(name).is_file();
    assert_eq!((WANTED.map(has), UNWANTED.map(has)), ([true; 7], [false; 3]));
}

#[test]
fn gates_and_rate_limits_are_told_as_such() {
    let cache = tempfile::tempdir().unwrap();
    let limited = |seconds: u32| reply(429, "").header("ratelimit", format!("\"api\";r=0;t={seconds}"));
    for (response, words) in
        [(ok(json!({ "sha": "a", "gated": "manual", "siblings": [] })), "is gated"), (limited(55), "again in 55 s")]
    {
        let error = fetch(&Mock::new(move |_| response.clone()), "some/model", ModelForm::Onnx, cache.path());
        assert!(error.as_ref().unwrap_err().to_string().contains(words), "{error:?}");
    }
    let mock =
        Mock::new(move |seen| if seen.number == 1 { limited(1) } else { listing(seen, "a", &["model.onnx"], "none") });
    let start = std::time::Instant::now();
    fetch(&mock, "some/model", ModelForm::Onnx, cache.path()).unwrap();
    assert!(start.elapsed().as_secs() >= 1);
}
