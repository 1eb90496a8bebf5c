//! No tensor, wherever it stands and whatever the kind of model, is read from outside the model's folder.

use std::{fs, path::Path};

use prost::Message;
use whyso_core::{Classifier, ErrorCode, Field, Result, Table};
use whyso_onnx::{Encoding, OnnxClassifier, TokenModel, model_files, proto::*};

use crate::{
    bad_input::{assert_refused, external},
    graphs::{ANY, N, Sketch},
};

/// For each place that can hold a tensor, a part of a model with this one there.
fn places(tensor: &TensorProto) -> Vec<ModelProto> {
    let one = || Some(tensor.clone());
    let sparse =
        [SparseTensorProto { values: one(), indices: None }, SparseTensorProto { values: None, indices: one() }];
    let mut graphs = vec![GraphProto { initializer: vec![tensor.clone()], ..Default::default() }];
    let mut attributes = vec![
        AttributeProto { t: one(), ..Default::default() },
        AttributeProto { tensors: vec![tensor.clone()], ..Default::default() },
        AttributeProto { g: Some(graphs[0].clone()), ..Default::default() },
        AttributeProto { graphs: graphs.clone(), ..Default::default() },
    ];
    for sparse in sparse {
        graphs.push(GraphProto { sparse_initializer: vec![sparse.clone()], ..Default::default() });
        attributes.push(AttributeProto { sparse_tensor: Some(sparse.clone()), ..Default::default() });
        attributes.push(AttributeProto { sparse_tensors: vec![sparse], ..Default::default() });
    }
    let mut models = Vec::new();
    for attribute in attributes {
        let node = vec![NodeProto { attribute: vec![attribute.clone()], ..Default::default() }];
        graphs.push(GraphProto { node: node.clone(), ..Default::default() });
        for (node, attribute_proto) in [(node, Vec::new()), (Vec::new(), vec![attribute])] {
            models.push(ModelProto { functions: vec![FunctionProto { node, attribute_proto }], ..Default::default() });
        }
    }
    for graph in graphs.into_iter().map(Some) {
        for (initialization, algorithm) in [(graph.clone(), None), (None, graph.clone())] {
            let training_info = vec![TrainingInfoProto { initialization, algorithm }];
            models.push(ModelProto { training_info, ..Default::default() });
        }
        models.push(ModelProto { graph, ..Default::default() });
    }
    models
}

fn classifier(model: &Path) -> Result<OnnxClassifier> {
    let fields = (0..N).map(|at| Field { name: format!("f{at}"), ..Field::default() }).collect();
    let encoding = Encoding::default();
    OnnxClassifier::open(model, &Table { fields, rows: vec![vec![1.0; N as usize]] }, &encoding)
}

#[test]
fn every_place_is_checked_for_every_kind_of_model() {
    let (neighbour, bytes) = external("");
    let secret = neighbour.path("secret");
    fs::write(&secret, bytes).unwrap();
    let sketch = Sketch::multi_hot().nodes("y = Identity x");
    sketch.write();
    let (model, sound) = (sketch.path("model.onnx"), fs::read(sketch.path("model.onnx")).unwrap());
    let relative = format!("../{}/secret", neighbour.folder.path().file_name().unwrap().display());
    let mut locations = vec![secret.to_str().unwrap(), &relative];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, sketch.path("link")).unwrap();
        std::os::unix::fs::symlink(neighbour.folder.path(), sketch.path("door")).unwrap();
        fs::hard_link(&secret, sketch.path("twin")).unwrap();
        locations.extend(["link", "door/secret", "twin"]);
    }
    for location in locations {
        for part in places(&external(location).0.graph.initializer[0]) {
            // Protocol buffers merge when they are joined.
            fs::write(&model, [sound.clone(), part.encode_to_vec()].concat()).unwrap();
            assert_refused(crate::open(&model, &sketch.path("ids.txt")), ErrorCode::BadModel, "outside its folder");
            assert_refused(classifier(&model), ErrorCode::BadModel, "outside its folder");
            assert_refused(TokenModel::open(&model, &["y"]), ErrorCode::BadModel, "outside its folder");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_cache_that_links_both_files_to_one_store_works() {
    let (store, bytes) = external("weights.data");
    store.write();
    fs::write(store.path("blob"), bytes).unwrap();
    for link in [std::os::unix::fs::symlink, fs::hard_link] {
        let snapshot = tempfile::tempdir().unwrap();
        let [model, weights] = ["model.onnx", "weights.data"].map(|name| snapshot.path().join(name));
        link(store.path("model.onnx"), model.clone()).unwrap();
        link(store.path("blob"), weights.clone()).unwrap();
        crate::open(&model, &store.path("ids.txt")).unwrap();
        assert_eq!(model_files(&model).unwrap(), [model, weights]);
    }
}

#[test]
fn a_classifier_may_have_both_a_zip_map_and_external_weights() {
    let (weights, bytes) = external("weights.data");
    let nodes = "s = MatMul x w; p = Softmax s; y = ZipMap p classlabels_int64s=[0,1,2,3,4,5,6,7,8,9,10,11]";
    let mut sketch = Sketch::new(FLOAT, &[ANY, N], &[]).nodes(nodes);
    (sketch.graph.initializer, sketch.graph.output[0].r#type) = (weights.graph.initializer, None);
    sketch.graph.node[2].domain = "ai.onnx.ml".into();
    sketch.write();
    let ml = vec![OperatorSetIdProto { domain: "ai.onnx.ml".into(), version: 1 }];
    let (model, more) = (sketch.path("model.onnx"), ModelProto { opset_import: ml, ..Default::default() });
    fs::write(&model, [fs::read(&model).unwrap(), more.encode_to_vec()].concat()).unwrap();
    fs::write(sketch.path("weights.data"), bytes).unwrap();
    let chances = classifier(&model).unwrap().answers(&[(0..N).map(|at| f64::from(at == 0)).collect()]).unwrap().scores;
    let scores = crate::graphs::noise("w", 2);
    assert!(((chances[0] / chances[1]).ln() - f64::from(scores[0] - scores[1])).abs() < 1e-5);
}
