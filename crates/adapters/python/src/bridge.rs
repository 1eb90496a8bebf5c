//! The Python process. Each message, either way, is two lengths, a JSON header, and numbers as raw bytes.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio},
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use whyso_core::{Error, Result};

use crate::interpreter;

const SCRIPT: &str = include_str!("bridge.py");
/// Runs the script from standard input, with the working folder off the path, so that no file there is imported unasked.
const START: &str = "import sys; sys.path[:] = [folder for folder in sys.path if folder]; \
    exec(compile(sys.stdin.buffer.read(int(sys.argv.pop())), '<whyso>', 'exec'))";
/// Ends whatever Python printed as it started.
const READY: &[u8] = b"whyso is ready\n";
const LAST_WORDS: usize = 3000;

pub(crate) struct Bridge {
    python: PathBuf,
    model: PathBuf,
    process: Mutex<Process>,
}

struct Process {
    child: Child,
    /// Closing it tells Python to end.
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// The end of what it has printed.
    printed: Arc<Mutex<VecDeque<u8>>>,
}

impl Bridge {
    /// Loads the model at `model`, an absolute path, as `form`, and gives what Python says of it.
    pub fn load<About: DeserializeOwned>(model: &Path, form: &str, settings: Value) -> Result<(Self, About)> {
        let python = interpreter();
        let mut command = Command::new(&python);
        // Compiled files would change the hash of a model's folder.
        command.args(["-B", "-c", START, &SCRIPT.len().to_string()]);
        let quiet = ["MLFLOW_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DO_NOT_TRACK"];
        command.envs(quiet.map(|variable| (variable, "true")));
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| {
            let message =
                format!("{} needs Python, and {} could not be started: {cause}.", model.display(), python.display());
            Error::bad_model(message, "Set WHYSO_PYTHON to the interpreter that the model runs in.")
        })?;
        let (output, printed) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let process =
            Process { input: child.stdin.take(), output: BufReader::new(output), printed: keep_end(printed), child };
        let bridge = Self { python, model: model.into(), process: Mutex::new(process) };
        bridge.with_process(Process::greet)?;
        let about = bridge.ask(&json!({ "do": "load", "form": form, "path": model, "settings": settings }), &[])?.0;
        Ok((bridge, about))
    }

    /// Threads take turns, so a model need not be safe for several at once.
    pub fn ask<Reply: DeserializeOwned>(&self, header: &Value, numbers: &[u8]) -> Result<(Reply, Vec<u8>)> {
        let header = header.to_string();
        let (reply, numbers) = self.with_process(|process| process.exchange(header.as_bytes(), numbers))?;
        let reply: Value = serde_json::from_slice(&reply).map_err(Error::internal)?;
        match (reply["fault"].as_str(), reply["hint"].as_str()) {
            (Some(what), Some(hint)) => Err(self.refusal(what, hint)),
            (Some(traceback), None) => Err(self.failure("failed", traceback)),
            _ => Ok((Reply::deserialize(reply).map_err(Error::internal)?, numbers)),
        }
    }

    pub fn refusal(&self, what: &str, hint: &str) -> Error {
        Error::bad_model(format!("{} {what}.", self.model.display()), hint)
    }

    fn with_process<T>(&self, work: impl FnOnce(&mut Process) -> io::Result<T>) -> Result<T> {
        let mut process = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut process).map_err(|_| {
            let status = process.end();
            // The thread that reads its last words ends with them, unless a child of the model's lives on.
            wait_until(|| Arc::strong_count(&process.printed) == 1);
            let printed = Vec::from_iter(process.printed.lock().unwrap_or_else(PoisonError::into_inner).clone());
            self.failure(&format!("stopped ({status})"), &String::from_utf8_lossy(&printed))
        })
    }

    fn failure(&self, what: &str, traceback: &str) -> Error {
        let hint = match traceback.contains("ModuleNotFoundError") {
            true => "Install the package there, or set WHYSO_PYTHON to the interpreter that the model runs in.",
            false => "Mend the model, or set WHYSO_PYTHON to the interpreter that it runs in.",
        };
        let message = format!("{} {what} in {}.\n{traceback}", self.model.display(), self.python.display());
        Error::bad_model(message.trim_end(), hint)
    }
}

impl Process {
    fn greet(&mut self) -> io::Result<()> {
        self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(SCRIPT.as_bytes())?;
        let mut said = Vec::new();
        while !said.ends_with(READY) {
            if self.output.read_until(b'\n', &mut said)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(())
    }

    fn exchange(&mut self, header: &[u8], numbers: &[u8]) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let [one, other] = [header, numbers].map(|part| (part.len() as u64).to_le_bytes());
        let input = self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(&[&one, &other, header].concat()).and_then(|()| input.write_all(numbers))?;
        let mut lengths = [[0; 8]; 2];
        self.output.read_exact(lengths.as_flattened_mut())?;
        let [header, numbers] = lengths.map(|length| {
            let mut part = vec![0; u64::from_le_bytes(length) as usize];
            self.output.read_exact(&mut part).map(|()| part)
        });
        Ok((header?, numbers?))
    }

    /// How it ended.
    fn end(&mut self) -> String {
        self.input = None;
        wait_until(|| !matches!(self.child.try_wait(), Ok(None)));
        let _ = self.child.kill();
        self.child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// For two seconds at most.
fn wait_until(mut holds: impl FnMut() -> bool) {
    (0..400).take_while(|_| !holds()).for_each(|_| thread::sleep(Duration::from_millis(5)));
}

fn keep_end(mut stream: ChildStderr) -> Arc<Mutex<VecDeque<u8>>> {
    let printed = Arc::<Mutex<VecDeque<u8>>>::default();
    let shared = printed.clone();
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = stream.read(&mut buffer) {
            let mut printed = shared.lock().unwrap_or_else(PoisonError::into_inner);
            printed.extend(&buffer[..count]);
            let surplus = printed.len().saturating_sub(LAST_WORDS);
            printed.drain(..surplus);
        }
    });
    printed
}

pub(crate) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}
