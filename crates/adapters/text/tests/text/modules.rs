//! sentence-transformers' modules on top of the real model. The expected numbers are that library's own, at 6.3.

use std::{fs, path::Path};

use safetensors::{Dtype, tensor::TensorView};
use serde_json::{Value, json};
use whyso_core::ErrorCode;
use whyso_text::{Encoder, model_files};

use crate::{MINI, SCARY, assert_close};

fn write(folder: &Path, name: &str, json: &Value) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), json.to_string()).unwrap();
}

/// The model with these modules after it, each by its type and settings.
fn with_modules(modules: &[(&str, Value)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(MINI.join("onnx/model.onnx"), folder.path().join("model.onnx")).unwrap();
    fs::hard_link(MINI.join("tokenizer.json"), folder.path().join("tokenizer.json")).unwrap();
    let mut listed = vec![json!({ "path": "", "type": "sentence_transformers.models.Transformer" })];
    for (at, (kind, config)) in (1..).zip(modules) {
        listed.push(json!({ "path": format!("{at}_{kind}"), "type": format!("sentence_transformers.models.{kind}") }));
        write(folder.path(), &format!("{at}_{kind}/config.json"), config);
    }
    write(folder.path(), "modules.json", &listed.into());
    folder
}

fn states(folder: &Path) -> Vec<f32> {
    Encoder::open(folder).unwrap().states(&[SCARY.into()]).unwrap().values.row(0).to_vec()
}

#[test]
fn every_pooling_mode_is_applied_in_both_spellings() {
    let modes = [
        ("cls", "cls_token", [-0.04084, -0.11046]),
        ("max", "max_tokens", [-0.04084, 0.44456]),
        ("mean", "mean_tokens", [-0.39547, -0.15155]),
        ("mean_sqrt_len_tokens", "mean_sqrt_len_tokens", [-1.11857, -0.42864]),
        ("weightedmean", "weightedmean_tokens", [-0.4471, -0.09735]),
        ("lasttoken", "lasttoken", [-0.37527, -0.26874]),
    ];
    let flags = modes.iter().rev().map(|mode| (format!("pooling_mode_{}", mode.1), json!(true))).collect();
    for config in [Value::Object(flags), json!({ "pooling_mode": modes.map(|mode| mode.0) })] {
        let all = states(with_modules(&[("Pooling", config)]).path());
        assert_eq!(all.len(), 6 * 384);
        all.chunks(384).zip(modes).for_each(|(ours, (.., theirs))| assert_close(ours, &theirs));
    }
}

#[test]
fn a_dense_layer_normalisation_a_prompt_and_truncation_are_applied() {
    let dense = json!({ "bias": true, "activation_function": "torch.nn.modules.activation.Tanh" });
    let pooling = json!({ "pooling_mode": ["max", "cls"] });
    let folder = with_modules(&[("Pooling", pooling), ("Dense", dense), ("Normalize", json!({}))]);
    let weights: Vec<u8> = (0..3 * 768).flat_map(|at: i16| (f32::from(at % 7 - 3) / 64.0).to_le_bytes()).collect();
    let bias = [0.5, 0.0, -0.25].map(f32::to_le_bytes).concat();
    let tensors = [("linear.weight", vec![3, 768], &weights), ("linear.bias", vec![3], &bias)]
        .map(|(name, shape, bytes)| (name, TensorView::new(Dtype::F32, shape, bytes).unwrap()));
    let file = folder.path().join("2_Dense/model.safetensors");
    fs::write(&file, safetensors::serialize(tensors, None).unwrap()).unwrap();
    assert_close(&states(folder.path()), &[-0.37089, 0.92866, 0.00624]);
    assert!(model_files(folder.path()).contains(&file));

    let own = json!({ "default_prompt_name": "query", "prompts": { "query": "query: " }, "truncate_dim": 2 });
    write(folder.path(), "config_sentence_transformers.json", &own);
    let prompted = states(folder.path());
    assert_eq!(prompted.len(), 2);
    assert_close(&prompted, &[-0.19561, 0.96744]);
}

#[test]
fn what_can_not_be_applied_is_refused_by_name() {
    for (module, words) in [
        (("LayerNorm", json!({})), "type LayerNorm"),
        (("Pooling", json!({ "pooling_mode": "median" })), "mode \"median\""),
        (("Dense", json!({ "activation_function": "torch.nn.modules.activation.Mish" })), "Mish"),
        (("Dense", json!({})), "without model.safetensors"),
        (("Normalize", json!({ "module_input_name": "token_embeddings" })), "on token_embeddings"),
    ] {
        let error = Encoder::open(with_modules(&[module]).path()).err().unwrap();
        assert!(error.code == ErrorCode::BadModel && error.message.contains(words), "{error}");
    }
}
