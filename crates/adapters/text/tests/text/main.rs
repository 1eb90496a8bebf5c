//! A real model, all-MiniLM-L6-v2 (Reimers and Gurevych; Apache 2.0), fetched by name on the first
//! run and kept. The expected numbers are torch's, from the model's original weights.

mod modules;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use whyso_core::{ErrorCode, Silent};
use whyso_http::{ModelForm, fetch_model};
use whyso_text::{Classifier, Encoder, Text};

static MINI: LazyLock<PathBuf> = LazyLock::new(|| {
    let (mirror, cache) = (std::env::var("HF_ENDPOINT").ok(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("models"));
    fetch_model("Xenova/all-MiniLM-L6-v2", ModelForm::Onnx, mirror.as_deref(), &cache, &Silent).unwrap()
});
static ENCODER: LazyLock<Encoder> = LazyLock::new(|| Encoder::open(&MINI).unwrap());
static LONG: LazyLock<String> = LazyLock::new(|| "a very long story ".repeat(200));

const HORROR: &str = "Because you watched horror films from the 1980s";
const SCARY: &str = "Scary movies made in the eighties";

/// Each text, the start of its embedding, and the start of its first token's vector.
fn expected() -> [(Text<'static>, [f32; 3], [f32; 2]); 6] {
    [
        (Text::One(&LONG), [-0.01377, -0.02114, 0.00019], [-0.15288, 0.02945]),
        (Text::One(HORROR), [0.05019, -0.00529, 0.05544], [0.12377, 0.05278]),
        (Text::One(SCARY), [-0.05379, -0.02061, -0.04885], [-0.04084, -0.11045]),
        (Text::One("Crème brûlée für 東京 🙂"), [0.07428, 0.0205, 0.0553], [0.60336, -0.22561]),
        (Text::One(""), [-0.11884, 0.0483, -0.00255], [0.00604, 0.02769]),
        (
            Text::Pair("comedies from the 1990s", "Comedy, Romance; 1994"),
            [-0.06953, -0.06792, -0.02448],
            [-0.12264, -0.4525],
        ),
    ]
}

#[track_caller]
fn assert_close<'a>(ours: impl IntoIterator<Item = &'a f32>, theirs: &[f32]) {
    ours.into_iter()
        .zip(theirs)
        .for_each(|(ours, theirs)| assert!((ours - theirs).abs() < 1e-4, "{ours} is not {theirs}"));
}

#[test]
fn embeddings_match_torch_and_a_long_text_is_cut() {
    let rows = ENCODER.embed(&expected().map(|(text, ..)| text)).unwrap();
    assert_eq!((rows.values.dim(), rows.cut), ((6, 384), vec![true, false, false, false, false, false]));
    rows.values.outer_iter().zip(expected()).for_each(|(row, (_, start, _))| assert_close(row, &start));
    assert!((ENCODER.similarities(&[(HORROR, SCARY)]).unwrap()[0] - 0.581_855).abs() < 1e-4);
    assert_eq!(ENCODER.embed(&[]).unwrap().values.nrows(), 0);
}

#[test]
fn neither_padding_nor_order_nor_repeats_change_a_row() {
    let sentences: Vec<String> =
        (0..24).map(|at| format!("film {} {}", at % 20, "word ".repeat(at % 20 * 7 % 23 + 8))).collect();
    let texts: Vec<Text<'_>> = sentences.iter().map(|text| Text::One(text)).collect();
    let together = ENCODER.embed(&texts).unwrap().values;
    for (row, &text) in together.outer_iter().zip(&texts) {
        assert_close(row, ENCODER.embed(&[text]).unwrap().values.as_slice().unwrap());
    }
}

/// A field of a protocol buffer that holds under 128 bytes, or for a graph, under 16,384.
fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length =
        if body.len() < 128 { vec![body.len() as u8] } else { vec![body.len() as u8 | 128, (body.len() >> 7) as u8] };
    [&[number << 3 | 2], &length[..], &body].concat()
}

/// The encoder with a head whose logits are the first two numbers of the first token. Protocol
/// buffers merge when joined, so the head is simply written after the model.
fn with_head(folder: &Path) {
    // Gather along axis 1, with the attribute's type last.
    let axis = field(5, &[&field(1, &[b"axis"]), &[0x18, 1, 0xa0, 1, 2]]);
    let gather = |from: &[u8], at: &[u8], to: &[u8]| {
        field(1, &[&field(1, &[from]), &field(1, &[at]), &field(2, &[to]), &field(4, &[b"Gather"]), &axis])
    };
    let indices = |name: &[u8], shape: &[u8], values: &[u8]| {
        field(5, &[shape, &[0x10, 7], &field(7, &[values]), &field(8, &[name])])
    };
    let floats = field(2, &[&field(1, &[&[0x08, 1]])]);
    let graph = [
        gather(b"last_hidden_state", b"zero", b"first"),
        gather(b"first", b"two", b"logits"),
        indices(b"zero", &[], &[0]),
        indices(b"two", &[0x08, 2], &[0, 1]),
        field(12, &[&field(1, &[b"logits"]), &floats]),
    ];
    let model = [fs::read(MINI.join("onnx/model.onnx")).unwrap(), field(7, &[&graph.concat()])].concat();
    fs::write(folder.join("model.onnx"), model).unwrap();
    fs::copy(MINI.join("tokenizer.json"), folder.join("tokenizer.json")).unwrap();
    fs::write(folder.join("config.json"), r#"{"id2label": {"1": "yes", "0": "no"}}"#).unwrap();
}

#[test]
fn a_classifiers_logits_match_torch() {
    let folder = tempfile::tempdir().unwrap();
    with_head(folder.path());
    let classifier = Classifier::open(folder.path()).unwrap();
    let logits = classifier.logits(&expected().map(|(text, ..)| text)).unwrap().values;
    assert_eq!((classifier.labels(), logits.dim()), (&["no".into(), "yes".into()][..], (6, 2)));
    logits.outer_iter().zip(expected()).for_each(|(row, (.., first))| assert_close(row, &first));

    let opened = |problem: &str| {
        fs::write(folder.path().join("config.json"), format!(r#"{{"problem_type": "{problem}"}}"#)).unwrap();
        Classifier::open(folder.path())
    };
    assert!(!classifier.is_multi_label() && opened("multi_label_classification").unwrap().is_multi_label());
    assert!(opened("regression").err().unwrap().message.contains("regression"));
}

#[test]
fn what_is_not_the_right_model_is_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |folder: &Path, phrase: &str| {
        let error = Classifier::open(folder).err().unwrap();
        assert!(error.code == ErrorCode::BadModel && error.message.contains(phrase), "{error}");
    };
    refusal(&MINI, "no output logits");
    refusal(folder.path(), "holds no model.onnx");
    fs::write(folder.path().join("model.onnx"), "half a download").unwrap();
    refusal(folder.path(), "holds no tokenizer.json");
    fs::write(folder.path().join("tokenizer.json"), "{").unwrap();
    refusal(folder.path(), "tokenizer.json cannot be used");
    fs::copy(MINI.join("tokenizer.json"), folder.path().join("tokenizer.json")).unwrap();
    refusal(folder.path(), "damaged or cut short");
}
