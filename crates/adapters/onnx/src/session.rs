//! One ONNX Runtime session that any number of threads may run at once, each on its own thread.

use std::{
    ffi::CString,
    fmt::Arguments,
    path::Path,
    ptr::{self, NonNull},
};

use half::{bf16, f16};
use ort::{
    AsPointer,
    logging::LogLevel,
    value::{
        DynValue, Outlet, PrimitiveTensorElementType as Primitive, Tensor, TensorElementType as Element, ValueType,
    },
};
use whyso_core::{Error, Result, limits};

use crate::{file::ModelFile, runtime::Runtime};

pub(crate) struct Session(ort::session::Session);

/// An input or output that is a tensor.
#[derive(Clone)]
pub(crate) struct Port {
    pub name: String,
    pub element: Element,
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
        let (shape, element) = (&self.shape, self.port.element);
        match self.values {
            Values::Indices(indices) if element == Element::Int32 => tensor(shape, indices, |index| index as i32),
            Values::Indices(indices) => tensor(shape, indices, |index| index),
            Values::Weights(weights) => match element {
                Element::Float32 => Ok(Tensor::from_array((shape.clone(), weights))?.into_dyn()),
                Element::Float64 => tensor(shape, weights, f64::from),
                Element::Float16 => tensor(shape, weights, f16::from_f32),
                Element::Bfloat16 => tensor(shape, weights, bf16::from_f32),
                Element::Bool => tensor(shape, weights, |weight| weight != 0.0),
                Element::Uint8 => tensor(shape, weights, |weight| weight as u8),
                Element::Int32 => tensor(shape, weights, |weight| weight as i32),
                _ => tensor(shape, weights, |weight| weight as i64),
            },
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
        matches!(self.element, Element::Float32 | Element::Float64 | Element::Float16 | Element::Bfloat16)
    }

    pub fn is_index(&self) -> bool {
        matches!(self.element, Element::Int64 | Element::Int32)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.element, Element::Bool | Element::Uint8)
    }

    pub fn width(&self) -> Option<usize> {
        self.shape.last().copied().flatten()
    }
}

impl Session {
    /// `edited` is loaded in place of the file's own bytes.
    pub fn open(file: &ModelFile, edited: Option<&[u8]>) -> Result<Self> {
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
            let message = format!("ONNX Runtime cannot load {}: {}.", path.display(), phrase(&cause));
            let hint = "Export the model again, with standard operators only, and check it with onnx.checker.";
            Error::bad_model(message, hint)
        })?;
        // Whyso has to fill each input to its fixed size, however little it has to ask.
        for port in session.inputs().into_iter().filter_map(|(_, port)| port) {
            // A batch that may vary is cut to fit. Any other length that varies is taken to reach 256.
            let varying = |axis: usize| if axis == 0 { 1 } else { 256 };
            let lengths = port.shape.iter().enumerate().map(|(axis, length)| length.unwrap_or(varying(axis)));
            let bytes = lengths.fold(8, usize::saturating_mul);
            check_batch(bytes, format_args!("The input {:?} of {} takes", port.name, path.display()))?;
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
        floats(&self.run_for(&named, &[&output.name])?[0], output)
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

/// Refuses a batch of a fixed size that would not fit in memory.
pub(crate) fn check_batch(bytes: usize, what: Arguments<'_>) -> Result<()> {
    let hint = "Export it with a batch size that may vary.".into();
    limits::WHOLE.check(bytes, what).map_err(|error| Error { hint, ..error })
}

/// ONNX Runtime's message, on one line and fit to end a sentence.
pub(crate) fn phrase(cause: &ort::Error) -> String {
    let words: Vec<&str> = cause.message().split_whitespace().collect();
    words.join(" ").chars().take(400).collect::<String>().trim_end_matches('.').to_owned()
}

pub(crate) fn floats(result: &DynValue, output: &Port) -> ort::Result<(Vec<usize>, Vec<f32>)> {
    let values = match output.element {
        Element::Float64 => elements(result, |value: f64| value as f32)?,
        Element::Float16 => elements(result, f16::to_f32)?,
        Element::Bfloat16 => elements(result, bf16::to_f32)?,
        _ => result.try_extract_tensor::<f32>()?.1.to_vec(),
    };
    Ok((result.shape().iter().map(|&length| length as usize).collect(), values))
}

pub(crate) fn elements<S: Primitive + Copy, T>(tensor: &DynValue, convert: impl Fn(S) -> T) -> ort::Result<Vec<T>> {
    Ok(tensor.try_extract_tensor::<S>()?.1.iter().copied().map(convert).collect())
}

pub(crate) fn tensor<S, T>(shape: &[usize], values: Vec<S>, convert: impl Fn(S) -> T) -> ort::Result<DynValue>
where
    T: Primitive + std::fmt::Debug + Clone + Send + Sync + 'static,
{
    Ok(Tensor::from_array((shape.to_vec(), values.into_iter().map(convert).collect::<Vec<T>>()))?.into_dyn())
}
