//! An ONNX file and its external weights, checked before ONNX Runtime is given either.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Component, Path, PathBuf},
};

use prost::Message;
use whyso_core::{Error, ErrorCode, Result, limits};

use crate::proto::{AttributeProto, GraphProto, ModelProto, NodeProto, SparseTensorProto, TensorProto};

/// No session opens without one of these.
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
        let unreadable = |cause| Error::reading(path, &cause);
        let about = fs::metadata(path).map_err(unreadable)?;
        limits::MODEL.check(about.len(), format_args!("{} holds", path.display()))?;
        // A device or a pipe may never end.
        let bytes = if about.is_file() || about.is_dir() { fs::read(path).map_err(unreadable)? } else { Vec::new() };
        let model = ModelProto::decode(bytes.as_slice()).ok();
        let Some(ModelProto { graph: Some(graph), functions, training_info, .. }) = model else {
            return Err(not_onnx(path, &bytes));
        };
        let mut tensors = Vec::new();
        let for_training = training_info.iter().flat_map(|info| info.initialization.iter().chain(&info.algorithm));
        [&graph].into_iter().chain(for_training).for_each(|graph| gather(graph, &mut tensors));
        for function in &functions {
            gather_from_attributes(attributes(&function.node).chain(&function.attribute_proto), &mut tensors);
        }
        let mut files = vec![path.to_owned()];
        // Protocol buffers' own parser passes over a value that it does not know, and may keep an earlier EXTERNAL.
        for tensor in tensors.into_iter().filter(|tensor| tensor.data_location != 0) {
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

/// The model, and each file that holds its weights.
pub fn model_files(model: &Path) -> Result<Vec<PathBuf>> {
    Ok(ModelFile::read(model)?.files)
}

/// `what` reads on from the file's name.
pub(crate) fn bad_model(path: &Path, what: impl Display, hint: &str) -> Error {
    Error::bad_model(format!("{} {what}.", path.display()), hint)
}

fn not_onnx(path: &Path, bytes: &[u8]) -> Error {
    let (what, hint) = match bytes {
        [] => ("is empty", "Export or copy the model again."),
        [b'P', b'K', 3, 4, ..] | [0x80, 2..=5, ..] => (
            "is an archive or a Python checkpoint, not an ONNX model",
            "Export the model with torch.onnx.export or its like, and name the .onnx file.",
        ),
        [_, _, _, _, b'O', b'R', b'T', b'M', ..] => (
            "is in ONNX Runtime's own format, whose graph Whyso cannot check",
            "Name the .onnx file that it was made from.",
        ),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            ("is a Git LFS pointer, not the model itself", "Run `git lfs pull` where the file came from.")
        }
        _ => ("is not an ONNX model, or is damaged or cut short", "Export or copy the model again."),
    };
    bad_model(path, what, hint)
}

fn locate(model: &Path, tensor: &TensorProto) -> Result<Extent> {
    let entry = |key| tensor.external_data.iter().rfind(|entry| entry.key == key).map(|entry| entry.value.as_str());
    let name = &tensor.name;
    let damaged =
        || bad_model(model, format!("does not say where the weights {name:?} are"), "Export the model again.");
    let number = |key| entry(key).map(str::parse::<u64>).transpose().map_err(|_| damaged());
    let location = entry("location").filter(|location| !location.is_empty()).ok_or_else(damaged)?;
    let (offset, length) = (number("offset")?.unwrap_or(0), number("length")?);

    // A model from a stranger must not be able to read the user's other files.
    let outside = || {
        let hint = "Export the model again, with its weights in a file beside it.";
        bad_model(model, format!("asks for weights in {location:?}, which is outside its folder"), hint)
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
    let store = model.canonicalize().ok().and_then(|real| real.parent().map(Path::to_owned));
    let homes = [folder.join(".").canonicalize().ok(), store];
    let about = fs::metadata(&real).map_err(|cause| Error::reading(&file, &cause))?;
    if !homes.iter().flatten().any(|home| real.starts_with(home)) || !about.is_file() {
        return Err(outside());
    }
    // Likewise, a store that is linked to by hard links holds the model too.
    if has_other_names(&real) && !has_other_names(model) {
        let what = "is a hard link, and so may be a file from outside its folder";
        return Err(bad_model(&file, what, "If it is the model's own, replace it with a copy."));
    }

    let (size, needed) = (about.len(), offset.saturating_add(length.unwrap_or(0)));
    if size < needed {
        return Err(Error::bad_model(
            format!("The weights in {} are cut short: it has {size} bytes of at least {needed}.", file.display()),
            "Copy the file again, from the same export as the model.",
        ));
    }
    Ok(Extent { file, offset, length })
}

#[cfg(unix)]
fn has_other_names(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|about| std::os::unix::fs::MetadataExt::nlink(&about) > 1)
}

/// Elsewhere the standard library does not count a file's links.
#[cfg(not(unix))]
fn has_other_names(_file: &Path) -> bool {
    false
}

fn gather<'a>(graph: &'a GraphProto, tensors: &mut Vec<&'a TensorProto>) {
    tensors.extend(graph.initializer.iter().chain(graph.sparse_initializer.iter().flat_map(parts)));
    gather_from_attributes(attributes(&graph.node), tensors);
}

fn attributes(nodes: &[NodeProto]) -> impl Iterator<Item = &AttributeProto> {
    nodes.iter().flat_map(|node| &node.attribute)
}

fn gather_from_attributes<'a>(all: impl Iterator<Item = &'a AttributeProto>, tensors: &mut Vec<&'a TensorProto>) {
    for attribute in all {
        let sparse = attribute.sparse_tensor.iter().chain(&attribute.sparse_tensors).flat_map(parts);
        tensors.extend(attribute.t.iter().chain(&attribute.tensors).chain(sparse));
        attribute.g.iter().chain(&attribute.graphs).for_each(|graph| gather(graph, tensors));
    }
}

fn parts(sparse: &SparseTensorProto) -> impl Iterator<Item = &TensorProto> {
    sparse.values.iter().chain(&sparse.indices)
}
