//! One ONNX Runtime session that any number of threads may run at once, each on its own thread.

mod tokens;

use std::{
    ffi::CString,
    path::Path,
    ptr::{self, NonNull},
};

use half::{bf16, f16};
use ort::{
    AsPointer,
    logging::LogLevel,
    value::{DynValue, Outlet, PrimitiveTensorElementType, Tensor, TensorElementType, ValueType},
};
use whyso_core::{Error, ErrorCode, Result, limits};

pub use self::tokens::{TokenBatch, TokenModel};
use crate::{Runtime, file::ModelFile};

pub(crate) struct Session(ort::session::Session);

/// An input or output that is a tensor.
#[derive(Clone)]
pub(crate) struct Port {
    pub name: String,
    pub element: TensorElementType,
    /// None where the length may vary.
    pub shape: Vec<Option<usize>>,
}

pub(crate) enum Values {
    Weights(Vec<f32>),
    Indices(Vec<i64>),
}

/// What one input is given in a run.
pub(crate) struct Feed<'a> {
    pub port: &'a Port,
    pub shape: Vec<usize>,
    pub values: Values,
}

impl<'a> Feed<'a> {
    /// Rows of `width` values, or the one row alone if the input has no dimension for a batch.
    pub fn table(port: &'a Port, rows: usize, width: usize, values: Values) -> Self {
        Self { port, shape: [rows, width][2 - port.shape.len().clamp(1, 2)..].into(), values }
    }

    fn tensor(self) -> ort::Result<DynValue> {
        use TensorElementType as Element;
        let shape = &self.shape;
        match (self.values, self.port.element) {
            (Values::Weights(weights), Element::Float32) => {
                Ok(Tensor::from_array((shape.clone(), weights))?.into_dyn())
            }
            (Values::Weights(weights), Element::Float64) => tensor(shape, weights, f64::from),
            (Values::Weights(weights), Element::Float16) => tensor(shape, weights, f16::from_f32),
            (Values::Weights(weights), Element::Bfloat16) => tensor(shape, weights, bf16::from_f32),
            (Values::Weights(weights), Element::Bool) => tensor(shape, weights, |weight| weight != 0.0),
            (Values::Weights(weights), Element::Uint8) => tensor(shape, weights, |weight| weight as u8),
            (Values::Weights(weights), Element::Int32) => tensor(shape, weights, |weight| weight as i32),
            (Values::Weights(weights), _) => tensor(shape, weights, |weight| weight as i64),
            (Values::Indices(indices), Element::Int32) => tensor(shape, indices, |index| index as i32),
            (Values::Indices(indices), _) => tensor(shape, indices, |index| index),
        }
    }
}

impl Port {
    fn of(outlet: &Outlet) -> Option<Self> {
        let ValueType::Tensor { ty, shape, .. } = outlet.dtype() else { return None };
        let shape = shape.iter().map(|&length| usize::try_from(length).ok().filter(|&length| length > 0)).collect();
        Some(Self { name: outlet.name().to_owned(), element: *ty, shape })
    }

    pub fn is_float(&self) -> bool {
        use TensorElementType::{Bfloat16, Float16, Float32, Float64};
        matches!(self.element, Float32 | Float64 | Float16 | Bfloat16)
    }

    pub fn is_index(&self) -> bool {
        matches!(self.element, TensorElementType::Int64 | TensorElementType::Int32)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.element, TensorElementType::Bool | TensorElementType::Uint8)
    }

    pub fn width(&self) -> Option<usize> {
        self.shape.last().copied().flatten()
    }
}

impl Session {
    pub fn open(file: &ModelFile) -> Result<Self> {
        Self::load(file, None)
    }

    /// `edited` is loaded in place of the file's own bytes.
    pub fn load(file: &ModelFile, edited: Option<&[u8]>) -> Result<Self> {
        let (path, environment) = (&file.files[0], Runtime::environment()?);
        let folder = path.parent().unwrap_or(Path::new("")).join(".");
        let build = || -> ort::Result<_> {
            let mut builder = ort::session::Session::builder(&environment)?
                .with_log_level(LogLevel::Fatal)?
                // Left to guess, it might take the file for one of its own format, which has not been checked.
                .with_config_entry("session.load_model_format", "ONNX")?
                .with_intra_threads(1)?
                .with_inter_threads(1)?
                .with_intra_op_spinning(false)?
                .with_inter_op_spinning(false)?
                // A plan of memory is kept for each batch size met, and searches use many.
                .with_memory_pattern(false)?;
            match edited {
                Some(bytes) => builder
                    .with_config_entry(
                        "session.model_external_initializers_file_folder_path",
                        folder.to_string_lossy(),
                    )?
                    .commit_from_memory(bytes),
                None => builder.commit_from_file(path),
            }
        };
        let session = build().map(Self).map_err(|cause| {
            Error::new(
                ErrorCode::BadModel,
                format!("ONNX Runtime cannot load {}: {}.", path.display(), phrase(&cause)),
                "Export the model again, with standard operators only, and check it with onnx.checker.",
            )
        })?;
        // Whyso has to fill each input to its fixed size, however little it has to ask.
        for port in session.inputs().into_iter().filter_map(|(_, port)| port) {
            // A batch that may vary is cut to fit. Any other length that varies is taken to reach 256.
            let varying = |axis: usize| if axis == 0 { 1 } else { 256 };
            let lengths = port.shape.iter().enumerate().map(|(axis, length)| length.unwrap_or(varying(axis)));
            let bytes = lengths.fold(8, usize::saturating_mul);
            let fits =
                limits::WHOLE.check(bytes, format_args!("The input {:?} of {} takes", port.name, path.display()));
            fits.map_err(|error| Error { cure: "Export it with a batch size that may vary.".into(), ..error })?;
        }
        Ok(session)
    }

    /// Each input's name, and its port if it is a tensor.
    pub fn inputs(&self) -> Vec<(&str, Option<Port>)> {
        self.0.inputs().iter().map(|outlet| (outlet.name(), Port::of(outlet))).collect()
    }

    pub fn outputs(&self) -> Vec<Port> {
        self.0.outputs().iter().filter_map(Port::of).collect()
    }

    /// The output's shape and values.
    pub fn run(&self, feeds: Vec<Feed<'_>>, output: &Port) -> ort::Result<(Vec<usize>, Vec<f32>)> {
        let names: Vec<&str> = feeds.iter().map(|feed| feed.port.name.as_str()).collect();
        let tensors = feeds.into_iter().map(Feed::tensor).collect::<ort::Result<Vec<_>>>()?;
        let named: Vec<_> = names.into_iter().zip(&tensors).collect();
        floats(&self.run_shared(&named, &output.name)?, output)
    }

    pub fn run_shared(&self, inputs: &[(&str, &DynValue)], output_name: &str) -> ort::Result<DynValue> {
        Ok(self.run_for(inputs, &[output_name])?.remove(0))
    }

    /// ort's own `run` borrows the session mutably, for the sake of some accelerators. That would
    /// mean a lock, or a copy of the weights for each thread.
    #[allow(unsafe_code)]
    pub fn run_for(&self, inputs: &[(&str, &DynValue)], output_names: &[&str]) -> ort::Result<Vec<DynValue>> {
        let names = inputs.iter().map(|input| &input.0).chain(output_names);
        let names = names.map(|&name| CString::new(name).map_err(ort::Error::wrap)).collect::<ort::Result<Vec<_>>>()?;
        let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let (input_names, output_names) = pointers.split_at(inputs.len());
        let values: Vec<_> = inputs.iter().map(|(_, value)| value.ptr()).collect();
        let mut outputs = vec![ptr::null_mut(); output_names.len()];
        // SAFETY: ONNX Runtime allows concurrent runs of a session on the CPU, the only provider
        // used here. Each list has the length stated and outlives the call, and each output is a
        // new value that we own.
        unsafe {
            ort::Error::result_from_status((ort::api().Run)(
                self.0.ptr().cast_mut(),
                ptr::null(),
                input_names.as_ptr(),
                values.as_ptr(),
                inputs.len(),
                output_names.as_ptr(),
                outputs.len(),
                outputs.as_mut_ptr(),
            ))?;
            let own = |output| Some(DynValue::from_ptr(NonNull::new(output)?, Some(self.0.allocator())));
            let outputs: Vec<_> = outputs.into_iter().map(own).collect();
            outputs.into_iter().collect::<Option<_>>().ok_or_else(|| ort::Error::new("the model gave no output"))
        }
    }
}

/// ONNX Runtime's message, on one line and fit to end a sentence.
pub(crate) fn phrase(cause: &ort::Error) -> String {
    let words: Vec<&str> = cause.message().split_whitespace().collect();
    words.join(" ").chars().take(400).collect::<String>().trim_end_matches('.').to_owned()
}

pub(crate) fn floats(result: &DynValue, output: &Port) -> ort::Result<(Vec<usize>, Vec<f32>)> {
    use TensorElementType as Element;
    match output.element {
        Element::Float64 => extract(result, |values: &[f64]| values.iter().map(|&value| value as f32).collect()),
        Element::Float16 => extract(result, |values: &[f16]| values.iter().map(|value| value.to_f32()).collect()),
        Element::Bfloat16 => extract(result, |values: &[bf16]| values.iter().map(|value| value.to_f32()).collect()),
        _ => extract(result, <[f32]>::to_vec),
    }
}

pub(crate) fn tensor<S, T>(shape: &[usize], values: Vec<S>, convert: impl Fn(S) -> T) -> ort::Result<DynValue>
where
    T: PrimitiveTensorElementType + std::fmt::Debug + Clone + Send + Sync + 'static,
{
    Ok(Tensor::from_array((shape.to_vec(), values.into_iter().map(convert).collect::<Vec<T>>()))?.into_dyn())
}

fn extract<T: PrimitiveTensorElementType>(
    value: &DynValue,
    convert: impl Fn(&[T]) -> Vec<f32>,
) -> ort::Result<(Vec<usize>, Vec<f32>)> {
    let (shape, values) = value.try_extract_tensor::<T>()?;
    Ok((shape.iter().map(|&length| length as usize).collect(), convert(values)))
}
