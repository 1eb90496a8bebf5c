//! An ONNX file and its external weights, checked before ONNX Runtime is given either.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Component, Path, PathBuf},
};

use prost::Message;
use whyso_core::{Error, ErrorCode, Result};

use crate::proto::{EXTERNAL, GraphProto, ModelProto, NodeProto, SparseTensorProto, TensorProto};

pub(crate) struct ModelFile {
    pub graph: GraphProto,
    /// The model, and then each file of weights in order of first use.
    pub files: Vec<PathBuf>,
}

/// Where a tensor's bytes are.
struct Extent {
    file: PathBuf,
    offset: u64,
    length: Option<u64>,
}

impl ModelFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|cause| Error::reading(path, &cause))?;
        let model = ModelProto::decode(bytes.as_slice()).ok();
        let Some(ModelProto { graph: Some(graph), functions, .. }) = model else {
            return Err(not_onnx(path, &bytes));
        };
        let mut tensors = Vec::new();
        gather(&graph, &mut tensors);
        functions.iter().for_each(|function| gather_from_nodes(&function.node, &mut tensors));
        let mut files = vec![path.to_owned()];
        for tensor in tensors.into_iter().filter(|tensor| tensor.data_location == EXTERNAL) {
            let file = locate(path, tensor)?.file;
            if !files.contains(&file) {
                files.push(file);
            }
        }
        Ok(Self { graph, files })
    }

    /// The first `length` bytes of an external tensor.
    pub fn external_bytes(&self, tensor: &TensorProto, length: usize) -> Option<Vec<u8>> {
        let extent = locate(&self.files[0], tensor).ok()?;
        let mut file = File::open(extent.file).ok()?;
        file.seek(SeekFrom::Start(extent.offset)).ok()?;
        let mut bytes = Vec::new();
        file.take(extent.length.unwrap_or(u64::MAX).min(length as u64)).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

fn not_onnx(path: &Path, bytes: &[u8]) -> Error {
    let (what, cure) = match bytes {
        [] => ("is empty", "Export or copy the model again."),
        [b'P', b'K', 3, 4, ..] | [0x80, 2..=5, ..] => (
            "is an archive or a Python checkpoint, not an ONNX model",
            "Export the model with torch.onnx.export or its like, and name the .onnx file.",
        ),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            ("is a Git LFS pointer, not the model itself", "Run `git lfs pull` where the file came from.")
        }
        _ => ("is not an ONNX model, or is damaged or cut short", "Export or copy the model again."),
    };
    Error::new(ErrorCode::BadModel, format!("{} {what}.", path.display()), cure)
}

fn locate(model: &Path, tensor: &TensorProto) -> Result<Extent> {
    let entry = |key| tensor.external_data.iter().rfind(|entry| entry.key == key).map(|entry| entry.value.as_str());
    let damaged = || {
        let message = format!("{} does not say where the weights {:?} are.", model.display(), tensor.name);
        Error::new(ErrorCode::BadModel, message, "Export the model again.")
    };
    let number = |key| entry(key).map(str::parse::<u64>).transpose().map_err(|_| damaged());
    let location = entry("location").filter(|location| !location.is_empty()).ok_or_else(damaged)?;
    let (offset, length) = (number("offset")?.unwrap_or(0), number("length")?);

    // A model from a stranger must not be able to read the user's other files.
    let outside = || {
        let message = format!("{} asks for weights in {location:?}, which is outside its folder.", model.display());
        Error::new(ErrorCode::BadModel, message, "Export the model again, with its weights in a file beside it.")
    };
    if !Path::new(location).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(outside());
    }
    let folder = model.parent().unwrap_or(Path::new(""));
    let file = folder.join(location);
    let real = file.canonicalize().map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => Error::new(
            ErrorCode::MissingFile,
            format!("{} keeps its weights in {}, which is missing.", model.display(), file.display()),
            "Copy that file from where the model was exported. It must be beside the model, under that name.",
        ),
        _ => Error::reading(&file, &cause),
    })?;
    // Model caches link both files to a store, so the folder of the model's own link counts too.
    let homes = [
        folder.join(".").canonicalize().ok(),
        model.canonicalize().ok().and_then(|real| real.parent().map(Path::to_owned)),
    ];
    if !homes.iter().flatten().any(|home| real.starts_with(home)) {
        return Err(outside());
    }

    let size = fs::metadata(&real).map_err(|cause| Error::reading(&file, &cause))?.len();
    let needed = offset.saturating_add(length.unwrap_or(0));
    if size < needed {
        return Err(Error::new(
            ErrorCode::BadModel,
            format!("The weights in {} are cut short: it has {size} bytes of at least {needed}.", file.display()),
            "Copy the file again, from the same export as the model.",
        ));
    }
    Ok(Extent { file, offset, length })
}

fn gather<'a>(graph: &'a GraphProto, tensors: &mut Vec<&'a TensorProto>) {
    tensors.extend(graph.initializer.iter().chain(graph.sparse_initializer.iter().flat_map(parts)));
    gather_from_nodes(&graph.node, tensors);
}

fn gather_from_nodes<'a>(nodes: &'a [NodeProto], tensors: &mut Vec<&'a TensorProto>) {
    for attribute in nodes.iter().flat_map(|node| &node.attribute) {
        tensors
            .extend(attribute.t.iter().chain(&attribute.tensors).chain(attribute.sparse_tensor.iter().flat_map(parts)));
        attribute.g.iter().chain(&attribute.graphs).for_each(|graph| gather(graph, tensors));
    }
}

fn parts(sparse: &SparseTensorProto) -> impl Iterator<Item = &TensorProto> {
    sparse.values.iter().chain(&sparse.indices)
}
