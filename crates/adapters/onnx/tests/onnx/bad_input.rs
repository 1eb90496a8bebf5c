//! Each bad input gets one error that names its cause.

use std::{fs, process::Command};

use whyso_core::{ErrorCode, Recommender, Result, Structure};
use whyso_onnx::proto::{EXTERNAL, FLOAT, INT64, StringStringEntryProto};
use whyso_testing::shared;

use crate::graphs::{ANY, ITEMS, N, Sketch, port};

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, code: ErrorCode, words: &str) {
    let error = result.err().expect("an error");
    assert!(error.code == code && error.to_string().contains(words), "{error:?}");
    assert!(error.message.ends_with('.') && error.hint.ends_with('.') && !error.message.contains('\n'), "{error:?}");
}

pub fn linear() -> Sketch {
    Sketch::multi_hot().random("w", &[N, N]).nodes("y = MatMul x w")
}

/// A model whose weights are said to be at `location`, and the bytes that belong there.
pub fn external(location: &str) -> (Sketch, Vec<u8>) {
    let mut sketch = linear();
    let tensor = &mut sketch.graph.initializer[0];
    let bytes: Vec<u8> = [0.0; 2].into_iter().chain(tensor.float_data.drain(..)).flat_map(f32::to_le_bytes).collect();
    let entries = [("location", location), ("offset", "8"), ("length", "576")];
    tensor.external_data =
        entries.map(|(key, value)| StringStringEntryProto { key: key.into(), value: value.into() }).into();
    tensor.data_location = EXTERNAL;
    (sketch, bytes)
}

#[test]
fn missing_and_damaged_models() {
    let sketch = linear();
    sketch.write();
    let open = |model: &str, ids: &str| crate::open(&sketch.path(model), &sketch.path(ids));
    assert_refused(open("absent.onnx", "ids.txt"), ErrorCode::MissingFile, "absent.onnx");
    fs::File::create(sketch.path("huge.onnx")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(open("huge.onnx", "ids.txt"), ErrorCode::BadFile, "more than 2 GiB");
    assert_refused(open("", "ids.txt"), ErrorCode::BadFile, "folder");
    assert_refused(open("ids.txt", "ids.txt"), ErrorCode::BadModel, "not an ONNX model");
    let whole = fs::read(sketch.path("model.onnx")).unwrap();
    let lfs = b"version https://git-lfs.github.com/spec/v1\n";
    for (bytes, words) in [
        (&[][..], "empty"),
        (&whole[..300], "cut short"),
        (b"PK\x03\x04..", "checkpoint"),
        (lfs, "git lfs pull"),
        (b"\x14\0\0\0ORTM", "own format"),
    ] {
        fs::write(sketch.path("bad.onnx"), bytes).unwrap();
        assert_refused(open("bad.onnx", "ids.txt"), ErrorCode::BadModel, words);
    }
    for input in [[1 << 40, N], [1 << 27, ANY]] {
        let vast = Sketch::new(FLOAT, &input, &[ANY, N]).nodes("y = Identity x");
        assert_refused(vast.open(), ErrorCode::BadFile, "more than 2 GB");
    }
    assert_refused(Sketch::multi_hot().nodes("y = Invented x").open(), ErrorCode::BadModel, "Invented");
    assert_refused(Sketch::multi_hot().nodes("a = Add x y; y = Relu a").open(), ErrorCode::BadModel, "cannot load");
}

#[test]
fn external_weights_must_be_whole_and_beside_the_model() {
    let (sketch, bytes) = external("weights.data");
    assert_refused(sketch.open(), ErrorCode::MissingFile, "weights.data");
    fs::write(sketch.path("weights.data"), &bytes[..500]).unwrap();
    assert_refused(sketch.open(), ErrorCode::BadModel, "cut short");
    fs::write(sketch.path("weights.data"), &bytes).unwrap();
    let model = sketch.open().unwrap();
    assert_eq!(model.files(), [sketch.path("model.onnx"), sketch.path("weights.data")]);
    assert_eq!(model.score(&[&[3]]).unwrap(), linear().open().unwrap().score(&[&[3]]).unwrap());
    assert!(matches!(model.structure(), Structure::Dense(_)));

    let elsewhere = sketch.path("weights.data");
    let relative = format!("../{}/weights.data", sketch.folder.path().file_name().unwrap().display());
    for location in [elsewhere.to_str().unwrap(), &relative] {
        assert_refused(external(location).0.open(), ErrorCode::BadModel, "outside its folder");
    }
    #[cfg(unix)]
    {
        let (linked, _) = external("link.data");
        std::os::unix::fs::symlink(&elsewhere, linked.path("link.data")).unwrap();
        assert_refused(linked.open(), ErrorCode::BadModel, "outside its folder");
    }
}

#[test]
fn an_id_map_of_another_length() {
    let mut sketch = linear();
    let clean = String::from_utf8(sketch.ids.clone()).unwrap();
    for (ids, words) in [(clean.replace("i0\n", ""), "has 11 ids, but"), (format!("films\n{clean}"), "header")] {
        sketch.ids = ids.into();
        assert_refused(sketch.open(), ErrorCode::BadModel, words);
    }
}

#[test]
fn scores_that_are_not_numbers() {
    let mut shifts = vec![0.0; ITEMS];
    shifts[4] = f32::NAN;
    assert_refused(
        Sketch::multi_hot().floats("b", &[N], shifts).nodes("y = Add x b").open(),
        ErrorCode::BadModel,
        "NaN",
    );

    // The log is of 0 for most items, and of −1 for item 4 once it is in the history.
    let signs = (0..ITEMS).map(|item| if item == 4 { -1.0 } else { 1.0 }).collect();
    let model = Sketch::multi_hot().floats("s", &[N], signs).nodes("m = Mul x s; y = Log m").open().unwrap();
    assert_eq!(model.score(&[&[1]]).unwrap()[[0, 2]], f32::NEG_INFINITY);
    assert_refused(model.score(&[&[1], &[4]]), ErrorCode::BadModel, "NaN");

    let mean = Sketch::multi_hot().ints("one", &[1], &[1]).nodes("n = ReduceSum x one; y = Div x n").open().unwrap();
    assert!(mean.score(&[&[]]).unwrap().iter().all(|&score| score == 0.0));
}

#[test]
fn models_that_do_not_score_a_history() {
    let by_user = |shape: &[i64], output: &[i64]| {
        Sketch::new(INT64, shape, output).random("w", &[5, N]).nodes("y = Gather w x").open()
    };
    assert_refused(by_user(&[ANY], &[ANY, N]), ErrorCode::Unsupported, "only an id for each user");
    assert_refused(by_user(&[ANY, 1], &[ANY, 1, N]), ErrorCode::Unsupported, "only an id for each user");
    let mut two = Sketch::multi_hot().nodes("y = Add x mask");
    two.graph.input.push(port("mask", FLOAT, &[ANY, N]));
    assert_refused(two.open(), ErrorCode::Unsupported, "2 inputs (\"x\", \"mask\")");
    let narrow = Sketch::new(FLOAT, &[ANY, N], &[ANY, 2]).random("w", &[N, 2]).nodes("y = MatMul x w");
    assert_refused(narrow.open(), ErrorCode::Unsupported, "takes 12 columns but gives 2");

    let Some(folder) = shared("models/recommenders") else { return };
    let open = |model| crate::open(&folder.join(model), &folder.join("item_ids.txt"));
    assert_refused(
        open("user_only.onnx"),
        ErrorCode::Unsupported,
        "explanations that the system logged remains possible",
    );
    assert_refused(open("sequence.onnx"), ErrorCode::BadModel, "add [PAD] as line 1");
}

/// A process loads the runtime once, so this test runs itself again with the variable set.
#[test]
fn no_runtime() {
    let sketch = linear();
    if std::env::var_os("WHYSO_TEST_NO_RUNTIME").is_some() {
        return assert_refused(sketch.open(), ErrorCode::NoRuntime, "set WHYSO_ONNXRUNTIME");
    }
    sketch.write();
    for library in [sketch.path("absent.so"), sketch.path("ids.txt")] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["--exact", "bad_input::no_runtime"])
            .env("WHYSO_TEST_NO_RUNTIME", "1")
            .env("WHYSO_ONNXRUNTIME", library);
        let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
    }
}

#[test]
fn a_classifier_that_claims_countless_classes_is_refused() {
    // Reshaping to a shape that is worked out at run time leaves ONNX Runtime nothing to check the claim by.
    let sketch =
        Sketch::new(FLOAT, &[ANY, N], &[ANY, 1 << 40]).nodes("s = Cast x to=7; f = Squeeze s; y = Reshape x f");
    assert!(sketch.open().is_err());
    let fields = (0..N).map(|at| whyso_core::Field { name: format!("f{at}"), ..Default::default() }).collect();
    let table = whyso_core::Table { fields, rows: Vec::new() };
    let opened = whyso_onnx::OnnxClassifier::open(&sketch.path("model.onnx"), &table, &Default::default());
    assert_refused(opened, ErrorCode::BadModel, "classes");
}
