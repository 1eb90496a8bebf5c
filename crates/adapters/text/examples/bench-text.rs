//! `bench-text MODEL TEXTS.json`: the CPU time that a text model takes, as JSON. MODEL is a folder or
//! a name on the hub, and each text is a list of one string or two.

use std::{env, fs, path::Path};

use cpu_time::ProcessTime;
use serde_json::json;
use whyso_core::{Result, Silent};
use whyso_http::{ModelForm, fetch_model};
use whyso_text::{Classifier, Encoder, Rows, Text};

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    whyso_onnx::disable_telemetry();
    let [model, texts] =
        <[String; 2]>::try_from(env::args().skip(1).collect::<Vec<_>>()).map_err(|_| "give MODEL and TEXTS")?;
    let folder = match Path::new(&model).is_dir() {
        true => model.into(),
        false => fetch_model(
            &model,
            ModelForm::Onnx,
            env::var("HF_ENDPOINT").ok().as_deref(),
            Path::new(".tools/hub"),
            &Silent,
        )?,
    };
    let texts: Vec<Vec<String>> = serde_json::from_slice(&fs::read(texts)?)?;
    let texts: Vec<Text<'_>> = texts
        .iter()
        .map(|text| text.get(1).map_or(Text::One(&text[0]), |second| Text::Pair(&text[0], second)))
        .collect();
    let time = |run: &dyn Fn(&[Text<'_>]) -> Result<Rows>| -> Result<_> {
        run(&texts[..8])?;
        let start = ProcessTime::now();
        let rows = run(&texts)?;
        Ok(
            json!({ "folder": folder, "seconds": start.elapsed().as_secs_f64(), "first": rows.values.column(0).to_vec() }),
        )
    };
    let figures = match Classifier::open(&folder) {
        Ok(classifier) => time(&|texts| classifier.logits(texts))?,
        Err(_) => Encoder::open(&folder).and_then(|encoder| time(&|texts| encoder.embed(texts)))?,
    };
    println!("{figures}");
    Ok(())
}
