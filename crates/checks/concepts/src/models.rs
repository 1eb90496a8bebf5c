//! The models of the concept check: built in, fine-tuned, given by folder or by name, or behind a server.

use std::{path::Path, sync::Arc};

use ndarray::Array2;
use whyso_audit::Setting;
use whyso_concepts::{
    AuxiliaryModels, Concepts, Explained, Labelled, Link, Llm, Method, Reader, Reading, SmallNetwork, Source,
    TrainingSet, Truth, Tuner, WordRegression, ZeroShot,
};
use whyso_core::{Error, Outcome, Result, Seed};
use whyso_models::{TextClassifier, locate_classifier};
use whyso_project::paths;
use whyso_text::{Encoder, Text};

use crate::{
    fine_tuning::FineTuner,
    material::Material,
    plan::{ConceptsPlan, settings},
};

const PROBE: &str = "A short text.";

/// A classifier, an encoder, or a classifier that also shows its states.
pub(crate) struct TextModel {
    identity: String,
    pub classes: Vec<String>,
    pub link: Link,
    classifier: Option<TextClassifier>,
    encoder: Option<Encoder>,
}

impl TextModel {
    /// One that does not name its classes is taken to give the outcome's, if it has as many.
    pub fn classifier(folder: &Path, identity: String, truth: &Truth, notes: &mut Vec<String>) -> Result<Self> {
        let classifier = TextClassifier::open(folder)?;
        let (width, labels) = (classifier.read(&[PROBE])?.logits.ncols(), classifier.labels());
        if !(2..=100).contains(&width) {
            let message = format!("{} gives {width} logits for a text, so it is no classifier.", folder.display());
            return Err(Error::bad_model(message, "Export a sequence classifier of 2 to 100 classes."));
        }
        let classes = match truth.known_classes() {
            _ if labels.len() == width && !labels[0].starts_with("LABEL_") => labels.to_vec(),
            own if own.len() == width => {
                notes.push(format!(
                    "{} does not name its classes, so they are taken to be, in order: {}. If they are not, name them \
                     in `id2label` in its config.json.",
                    paths::file_name(folder),
                    own.join(", ").replace(char::is_control, " ")
                ));
                own.to_vec()
            }
            _ => (0..width).map(|class| format!("class {class}")).collect(),
        };
        let link = if classifier.is_multi_label() { Link::Sigmoid } else { Link::Softmax };
        Ok(Self { identity, classes, link, classifier: Some(classifier), encoder: None })
    }
}

impl Reader for TextModel {
    fn identity(&self) -> String {
        format!("onnx 2 {}", self.identity)
    }

    fn link(&self) -> Link {
        self.link
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = self.classifier.as_ref().map(|model| model.read(texts)).transpose()?;
        let (logits, shown) = read.map_or((None, None), |read| (Some(read.logits), read.states));
        let texts: Vec<Text<'_>> = texts.iter().copied().map(Text::One).collect();
        let states =
            self.encoder.as_ref().map(|model| model.states(&texts)).transpose()?.map(|rows| rows.values).or(shown);
        let reading = |at: usize| {
            let row = |rows: &Array2<f32>| rows.row(at).iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
            let chances = logits.iter().map(|rows| self.link.chances(&row(rows))).collect();
            let reading = Reading { chances, states: states.iter().flat_map(row).collect() };
            let is_finite = reading.chances.iter().flatten().chain(&reading.states).all(|value| value.is_finite());
            Outcome::from_option(is_finite.then_some(reading), "the model's answer is not a number")
        };
        Ok((0..texts.len()).map(reading).collect())
    }
}

/// What trains the built-in model of this name.
pub(crate) fn tuner_of(name: &str, fine: Option<&FineTuner>) -> Option<Arc<dyn Tuner>> {
    match name {
        ConceptsPlan::NETWORK => Some(Arc::new(SmallNetwork)),
        ConceptsPlan::LOGISTIC => Some(Arc::new(WordRegression)),
        ConceptsPlan::FINE_TUNED => Some(Arc::new(fine?.clone())),
        _ => None,
    }
}

/// Encoders that are named on the hub are fetched now, if a method needs them.
pub(crate) fn assemble(material: &Material, setting: &Setting<'_>) -> Result<Concepts> {
    let table = settings(setting.plan)?;
    let llm = |name: &String| -> Result<Llm> {
        Ok(Llm { model: setting.clients.language_model(name)?, identity: setting.clients.identity(name).to_string() })
    };
    let mut truth = material.truth.clone();
    let mut question = "Which label does this text have?".to_owned();
    if let Truth::Simulated(simulation) = &mut truth {
        simulation.writer = (table.renderer != ConceptsPlan::RULES).then(|| llm(&table.renderer)).transpose()?;
        let file = simulation.world.file();
        question =
            if file.question.is_empty() { format!("What is the {}?", file.outcome) } else { file.question.clone() };
    }
    let fine = table.fine_tune.as_ref().map(|base| FineTuner {
        base: base.clone(),
        identity: material.identity("fine_tune", base),
        epochs: table.epochs,
    });
    let explained = |name: &String| {
        let mut classes = truth.graph().classes().to_vec();
        let source = match (tuner_of(name, fine.as_ref()), material.classifiers.get(name)) {
            (Some(tuner), _) => Source::Learned(tuner),
            (_, Some(model)) => {
                classes.clone_from(&model.classes);
                Source::Given(model.clone())
            }
            _ => Source::Given(Arc::new(ZeroShot {
                llm: llm(name)?,
                question: question.clone(),
                classes: classes.clone(),
            })),
        };
        Ok(Explained { name: paths::file_name(Path::new(name)), classes, source })
    };

    let untuned = |base: FineTuner| {
        let training_set =
            TrainingSet { heads: vec![1], rows: vec![Labelled { text: PROBE.into(), values: vec![Some(0)] }] };
        FineTuner { epochs: 0, ..base }.tune(&training_set, &*setting.cache, Seed::new(0), setting.progress)
    };
    // One that is not published in ONNX is exported by the trainer.
    let encoder = |key: &str, name: &str| -> Result<Arc<dyn Reader>> {
        let (folder, identity) = (locate_classifier(name, setting.progress)?, material.identity(key, name));
        let has = |files: [&str; 2]| files.iter().any(|file| folder.join(file).is_file());
        if has(["model.safetensors", "model.safetensors.index.json"]) && !has(["model.onnx", "onnx/model.onnx"]) {
            return untuned(FineTuner { base: name.into(), identity, epochs: 0 });
        }
        let encoder = Some(Encoder::open(&folder)?);
        Ok(Arc::new(TextModel { identity, classes: Vec::new(), link: Link::default(), classifier: None, encoder }))
    };
    let pretrained = || match (&table.pretrained_encoder, &fine) {
        (Some(name), _) => encoder("pretrained_encoder", name),
        (None, Some(fine)) => untuned(fine.clone()),
        (None, None) => Err(Error::internal("pt-match has no encoder")),
    };
    let uses = |method: Method| table.methods.contains(&method);
    let auxiliary = AuxiliaryModels {
        tuner: tuner_of(ConceptsPlan::FINE_TUNED, fine.as_ref()).unwrap_or_else(|| Arc::new(SmallNetwork)),
        sentence_encoder: uses(Method::StMatch)
            .then(|| encoder("sentence_encoder", &table.sentence_encoder))
            .transpose()?,
        pretrained_encoder: uses(Method::PtMatch).then(pretrained).transpose()?,
        editor: table.editor.as_ref().map(llm).transpose()?,
        matches: table.matches(),
    };
    let models = table.models().map(explained).collect::<Result<_>>()?;
    Ok(Concepts {
        title: material.title.clone(),
        truth,
        models,
        methods: table.methods.clone(),
        auxiliary,
        claims: material.claims.clone(),
    })
}
