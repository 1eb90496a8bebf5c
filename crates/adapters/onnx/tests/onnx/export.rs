use std::{fs, path::Path, sync::Arc};

use ndarray::Array2;
use rand::Rng;
use whyso_core::{
    Activation, DenseLayer, DenseNetwork, ErrorCode, Event, Histories, History, Item, NoCache, Normalise, Output,
    Recommender, Result, Seed, Silent, Structure,
};
use whyso_onnx::{INLINE_BYTES, export_within};
use whyso_recommenders::{BuiltIn, DensePath};

const ITEMS: usize = 40;

fn fitted(model: BuiltIn) -> Arc<dyn Recommender> {
    let mut random = Seed::new(1).random();
    let history = |user: usize| {
        let liked = (0..ITEMS as Item).filter(|_| random.random_bool(0.2));
        History { user: user.to_string(), events: liked.map(|item| Event { item, rating: None, time: None }).collect() }
    };
    model.fit(&Histories::new((0..60).map(history).collect()), ITEMS, &NoCache, Seed::new(1), &Silent).unwrap()
}

/// Asserts that ONNX Runtime scores the file as `model` does, and that the fast path is found again.
fn whole(weights: whyso_core::Weights<'_>) -> ndarray::Array2<f32> {
    ndarray::Array2::from_shape_fn((weights.items(), weights.items()), |(i, j)| weights.at(i as Item, j as Item))
}

fn reopen(model: &dyn Recommender, path: &Path) {
    let ids = path.with_extension("txt");
    fs::write(&ids, (0..ITEMS).map(|item| format!("item{item}\n")).collect::<String>()).unwrap();
    let opened = crate::open(path, &ids).unwrap();
    let histories: [&[Item]; 3] = [&[3], &[], &[1, 5, 8, 13, 39]];
    let gaps = opened.score(&histories).unwrap() - model.score(&histories).unwrap();
    assert!(gaps.iter().all(|gap| gap.abs() < 1e-5), "{gaps}");
    match (model.structure(), opened.structure()) {
        (Structure::Dense(ours), Structure::Dense(read)) => assert_eq!(ours, read),
        (Structure::ItemToItem(ours), Structure::Dense(read)) => assert_eq!(whole(ours), read.layers[0].weights),
        (Structure::ItemToItem(ours), Structure::ItemToItem(read)) => assert_eq!(whole(ours), whole(read)),
        _ => panic!("the fast path was lost"),
    }
}

#[test]
fn built_in_models_come_back_whole_from_one_file_or_two() {
    let vae = BuiltIn::Vae { hidden: 16, latent: 4, epochs: 3 };
    for model in [BuiltIn::Ease { lambda: 10.0 }, BuiltIn::ItemKnn { neighbours: 5 }, vae].map(fitted) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("my model.onnx");
        export_within(&*model, &path, INLINE_BYTES).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        reopen(&*model, &path);

        export_within(&*model, &path, 100).unwrap();
        assert!(fs::metadata(&path).unwrap().len() < fs::metadata(path.with_extension("onnx.data")).unwrap().len());
        reopen(&*model, &path);
    }
}

struct Network(Option<DenseNetwork>);

impl Recommender for Network {
    fn items(&self) -> usize {
        ITEMS
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        Ok(DensePath::new(self.0.as_ref().unwrap()).score(histories))
    }

    fn structure(&self) -> Structure<'_> {
        self.0.as_ref().map_or(Structure::Opaque, Structure::Dense)
    }
}

#[test]
fn every_activation_and_output_is_written() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Seed::new(2).random());
    for (normalise, activation, output) in [
        (Normalise::L1 { floor: 0.5 }, Activation::LeakyRelu(0.2), Output::LogSoftmax),
        (Normalise::None, Activation::Tanh, Output::Sigmoid),
        (Normalise::L2 { floor: 1e-6 }, Activation::Sigmoid, Output::Identity),
    ] {
        let layers = [(ITEMS, 5, activation), (5, ITEMS, Activation::Identity)].map(|(inputs, outputs, activation)| {
            let weights = Array2::from_shape_simple_fn((inputs, outputs), || random.random_range(-1.0..1.0));
            DenseLayer { bias: weights.row(0).to_owned(), weights, activation }
        });
        let model = Network(Some(DenseNetwork { normalise, layers: layers.into(), output }));
        let path = folder.path().join("model.onnx");
        export_within(&model, &path, INLINE_BYTES).unwrap();
        reopen(&model, &path);
    }
}

#[test]
fn a_failed_export_says_why_and_leaves_nothing_behind() {
    let (folder, model) = (tempfile::tempdir().unwrap(), fitted(BuiltIn::Ease { lambda: 10.0 }));
    let taken = folder.path().join("taken");
    fs::create_dir(&taken).unwrap();
    assert_eq!(
        export_within(&Network(None), &folder.path().join("model.onnx"), INLINE_BYTES).unwrap_err().code,
        ErrorCode::Unsupported
    );
    for path in [taken, folder.path().join("missing/model.onnx")] {
        assert_eq!(export_within(&*model, &path, INLINE_BYTES).unwrap_err().code, ErrorCode::Storage);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
