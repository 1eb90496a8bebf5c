//! A classifier behind a URL, asked by the Open Inference Protocol or by MLflow's.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use whyso_core::{Error, Result, limits};

use crate::{
    endpoint::{Address, Endpoint},
    exchange::{Answer, CERTIFICATE_HINT, Fault, Limits, backoff},
    runtime::wait,
    variables::PRODUCT_KEY_HINT,
};

const MOST_AT_ONCE: usize = 4;
const RETRIES: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const LIMITS: Limits = Limits::within(Duration::from_secs(60));
/// What servers of scikit-learn models give only when asked.
const CHANCES: [&str; 2] = ["predict", "predict_proba"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    OpenInference,
    Mlflow,
}

impl Protocol {
    pub fn of(url: &str) -> Result<Self> {
        match Address::parse(url)?.path() {
            path if path.ends_with("/invocations") => Ok(Self::Mlflow),
            path if path.contains("/v2/models/") && path.ends_with("/infer") => Ok(Self::OpenInference),
            _ => Err(Error::bad_plan(
                "The classifier's URL is of no protocol that Whyso speaks.",
                "It must end in /v2/models/NAME/infer, for the Open Inference Protocol, or in /invocations, for MLflow's.",
            )),
        }
    }
}

/// One column of the rows that a model is given.
#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub name: String,
    /// What each number stands for in a category, with null for a blank. Empty for a column of numbers.
    pub levels: Vec<Value>,
    /// The table has only whole numbers in it.
    pub is_whole: bool,
}

/// One of a model's outputs for a batch, row by row.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Numbers { name: String, width: usize, cells: Vec<f64> },
    Texts { name: String, cells: Vec<String> },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    inputs: Vec<Tensor>,
    outputs: Vec<Tensor>,
}

#[derive(Deserialize)]
struct Tensor {
    name: String,
    datatype: String,
    shape: Vec<i64>,
}

pub struct HttpClassifier {
    endpoint: Endpoint,
    protocol: Protocol,
    declared: Metadata,
    asks_chances: bool,
    slots: Semaphore,
}

impl HttpClassifier {
    /// Asks what the model takes, where the protocol has a way to. No row is sent.
    pub fn connect(url: &str) -> Result<Self> {
        let (protocol, endpoint) = (Protocol::of(url)?, Endpoint::of_product(url)?);
        let about = endpoint.address.path().strip_suffix("/infer").map(|path| endpoint.at(path));
        // A gateway may pass on nothing but inference, and whatever else is wrong shows there.
        let answer = about.and_then(|about| wait(about.get(LIMITS)).ok()).filter(|answer| answer.status.is_success());
        let declared = answer.and_then(|answer| serde_json::from_str(&answer.body).ok()).unwrap_or_default();
        Ok(Self { endpoint, protocol, declared, asks_chances: false, slots: Semaphore::new(MOST_AT_ONCE) })
    }

    pub fn protocol(&self) -> Protocol {
        self.protocol
    }

    pub fn shown(&self) -> String {
        self.endpoint.shown()
    }

    fn matrix(&self) -> Option<&Tensor> {
        let [only] = &self.declared.inputs[..] else { return None };
        (only.shape.len() == 2 && only.shape[1] != 1).then_some(only)
    }

    /// The columns that it declares, unless it takes one matrix.
    pub fn names(&self) -> Option<Vec<String>> {
        let inputs = &self.declared.inputs;
        (!inputs.is_empty() && self.matrix().is_none()).then(|| inputs.iter().map(|input| input.name.clone()).collect())
    }

    /// That of its one matrix.
    pub fn width(&self) -> Option<usize> {
        self.matrix()?.shape[1].try_into().ok()
    }

    /// Finds out on these rows whether the server gives chances if asked for them.
    pub fn ask_for_chances(&mut self, columns: &[Column], rows: usize, cells: &[f64]) -> Result<()> {
        let outputs = &self.declared.outputs;
        if self.protocol == Protocol::OpenInference && outputs.iter().all(|output| output.name == CHANCES[0]) {
            self.asks_chances = true;
            let request = self.inference_request(columns, rows, cells)?;
            self.asks_chances = wait(self.send(&request, 0)).is_ok() || {
                // Unless that was a passing fault, the request without them is the only one that works.
                self.asks_chances = false;
                self.predict(columns, rows, cells)?;
                wait(self.send(&request, 0)).is_ok()
            };
        }
        Ok(())
    }

    /// `cells` run column by column.
    pub fn predict(&self, columns: &[Column], rows: usize, cells: &[f64]) -> Result<Vec<Output>> {
        let request = match self.protocol {
            Protocol::OpenInference => self.inference_request(columns, rows, cells)?,
            Protocol::Mlflow => {
                let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
                json!({ "dataframe_split": { "columns": names, "data": by_row(columns, rows, cells) } })
            }
        };
        let answer = wait(self.send(&request, RETRIES))?;
        // Python writes NaN, which JSON lacks.
        let reply =
            serde_json::from_str(&answer.body).or_else(|_| serde_json::from_str(&answer.body.replace("NaN", "null")));
        let outputs = reply.ok().and_then(|reply: Value| match self.protocol {
            Protocol::OpenInference => {
                let read = |tensor: &Value| output(tensor["name"].as_str()?, [&tensor["data"]], rows);
                reply["outputs"].as_array()?.iter().map(read).collect()
            }
            Protocol::Mlflow => predictions(reply.get("predictions").unwrap_or(&reply), rows),
        });
        outputs.ok_or_else(|| {
            let what = format!("sent no answer for each of {rows} rows: “{}”", self.endpoint.excerpt(&answer.body));
            Error::bad_model(self.sentence(&what), "docs/protocols.md says what Whyso reads.")
        })
    }

    fn inference_request(&self, columns: &[Column], rows: usize, cells: &[f64]) -> Result<Value> {
        let mut request = if let Some(Tensor { name, datatype, .. }) = self.matrix() {
            if let Some(text) = columns.iter().find(|column| !column.levels.is_empty() && datatype != "BYTES") {
                let what = format!("takes a matrix of numbers, and \"{}\" is a category", text.name);
                return Err(Error::bad_plan(
                    self.sentence(&what),
                    "Give its `codes`, or list its dummies in `inputs`.",
                ));
            }
            let data: Vec<Value> = by_row(columns, rows, cells).into_iter().flatten().collect();
            json!({ "inputs": [{ "name": name, "datatype": datatype, "shape": [rows, columns.len()], "data": data }] })
        } else {
            let tensor = |(at, (column, cells)): (usize, (&Column, &[f64]))| {
                let mut data = values(column, cells);
                let own = match () {
                    () if data.iter().all(Value::is_boolean) => "BOOL",
                    () if !column.levels.is_empty() => "BYTES",
                    () if data.iter().all(Value::is_i64) => "INT64",
                    () => "FP64",
                };
                let declared = self.declared.inputs.get(at);
                let datatype = declared.map_or(own, |declared| &declared.datatype);
                let shape =
                    if declared.is_some_and(|declared| declared.shape.len() == 2) { vec![rows, 1] } else { vec![rows] };
                let mut tensor = json!({ "name": column.name, "datatype": datatype, "shape": shape });
                if datatype == "BYTES" {
                    let others = data.iter_mut().filter(|value| value.is_number() || value.is_boolean());
                    others.for_each(|value| *value = value.to_string().into());
                    tensor["parameters"] = json!({ "content_type": "str" });
                }
                tensor["data"] = data.into();
                tensor
            };
            let inputs: Vec<Value> = columns.iter().zip(cells.chunks(rows)).enumerate().map(tensor).collect();
            json!({ "parameters": { "content_type": "pd" }, "inputs": inputs })
        };
        if self.asks_chances {
            request["outputs"] = CHANCES.map(|name| json!({ "name": name })).into_iter().collect();
        }
        Ok(request)
    }

    async fn send(&self, request: &Value, retries: u32) -> Result<Answer> {
        let _slot = self.slots.acquire().await.expect("the semaphore is never closed");
        let mut attempt = 0;
        loop {
            let reply = self.endpoint.post(request, LIMITS).await;
            let pause = match reply {
                Ok(answer) if answer.status.is_success() => return Ok(answer),
                Ok(ref answer) if matches!(answer.status.as_u16(), 408 | 429 | 500 | 502..=504) => {
                    Some(answer.retry_after.unwrap_or(backoff(attempt)))
                }
                Ok(_) | Err(Fault::TooLarge(_) | Fault::Untrusted(_)) => None,
                Err(_) => Some(backoff(attempt)),
            };
            match pause.filter(|&pause| attempt < retries && pause <= LONGEST_WAIT) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(self.failure(reply)),
            }
            attempt += 1;
        }
    }

    fn failure(&self, reply: Result<Answer, Fault>) -> Error {
        let hint = match reply.as_ref().map(|answer| answer.status.as_u16()) {
            Ok(300..=399) => "Whyso follows no redirects: give the final address.",
            Ok(401 | 403) => PRODUCT_KEY_HINT,
            Ok(404 | 405) => "Check the address, and the model's name in it.",
            Ok(429 | 503) => "Run again later; finished work is kept.",
            Ok(_) => "Look in the server's log. `inputs` or `ignore` sets which columns it is sent.",
            Err(Fault::TooLarge(_)) => limits::REPLY.hint,
            Err(Fault::Untrusted(_)) => CERTIFICATE_HINT,
            Err(_) => "Check that the server is running at that address, and run again.",
        };
        let what = reply
            .map_or_else(|fault| fault.to_string(), |answer| format!("answered {}", self.endpoint.error_text(&answer)));
        Error::network(self.sentence(&what), hint)
    }

    fn sentence(&self, what: &str) -> String {
        format!("The model at {} {what}.", self.shown())
    }
}

/// A blank is null.
fn values(column: &Column, cells: &[f64]) -> Vec<Value> {
    let is_whole = column.is_whole && cells.iter().all(|cell| cell.fract() == 0.0);
    let value = |&cell: &f64| match column.levels.get(cell as usize) {
        Some(level) => level.clone(),
        None if is_whole => (cell as i64).into(),
        None => cell.into(),
    };
    cells.iter().map(value).collect()
}

fn by_row(columns: &[Column], rows: usize, cells: &[f64]) -> Vec<Vec<Value>> {
    let mut all = vec![Vec::with_capacity(columns.len()); rows];
    for (column, cells) in columns.iter().zip(cells.chunks(rows)) {
        all.iter_mut().zip(values(column, cells)).for_each(|(row, value)| row.push(value));
    }
    all
}

/// MLflow sends an array, a DataFrame's records, or arrays by name.
fn predictions(given: &Value, rows: usize) -> Option<Vec<Output>> {
    match (given, &given[0]) {
        (Value::Array(records), Value::Object(first)) => {
            first.keys().map(|name| output(name, records.iter().map(|record| &record[name]), rows)).collect()
        }
        (Value::Object(named), _) => named.iter().map(|(name, cells)| output(name, [cells], rows)).collect(),
        _ => Some(vec![output("predict", [given], rows)?]),
    }
}

fn output<'a>(name: &str, nested: impl IntoIterator<Item = &'a Value>, rows: usize) -> Option<Output> {
    fn flatten<'a>(value: &'a Value, cells: &mut Vec<&'a Value>) {
        match value {
            Value::Array(inner) => inner.iter().for_each(|value| flatten(value, cells)),
            cell => cells.push(cell),
        }
    }
    let (name, mut cells) = (name.to_owned(), Vec::new());
    nested.into_iter().for_each(|value| flatten(value, &mut cells));
    let width = Some(cells.len() / rows).filter(|&width| width > 0 && width * rows == cells.len())?;
    let numbers = cells.iter().map(|cell| if cell.is_null() { Some(f64::NAN) } else { cell.as_f64() }).collect();
    if let Some(cells) = numbers {
        return Some(Output::Numbers { name, width, cells });
    }
    let text = |cell: &&Value| match cell {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    };
    Some(Output::Texts { name, cells: cells.iter().map(text).collect::<Option<_>>().filter(|_| width == 1)? })
}
