//! The Python package `trainer/`, which travels inside the program and is unpacked on first use.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;
use serde_json::Value;
use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result};
use whyso_project::paths;

use super::{
    child::{self, Child, Heard},
    python,
};
use crate::trained::read_json;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../../trainer/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "requirements.txt",
    "whyso_trainer/__init__.py",
    "whyso_trainer/__main__.py",
    "whyso_trainer/adapter.py",
    "whyso_trainer/causal.py",
    "whyso_trainer/encoder.py",
    "whyso_trainer/events.py",
    "whyso_trainer/export.py",
    "whyso_trainer/jobs.py",
    "whyso_trainer/judge.py",
    "whyso_trainer/machine.py",
    "whyso_trainer/narrator.py",
    "whyso_trainer/pairs.py",
    "whyso_trainer/schedule.py",
    "whyso_trainer/serving.py",
    "whyso_trainer/shared_prompt.py",
    "whyso_trainer/vocabulary.py",
];

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Progress { stage: String, done: u64, total: u64 },
    Note { text: String },
    Listening { url: String },
    Refusal { message: String, hint: String },
}

/// A model that the trainer serves on this machine, until this is dropped.
pub struct Served {
    pub url: String,
    _process: Child,
}

pub struct Trainer {
    sources: PathBuf,
    python: PathBuf,
}

impl Trainer {
    pub fn ready(python: Option<&Path>, progress: &dyn Progress) -> Result<Self> {
        let version = Fingerprint::new("trainer").with_json(&FILES).finish();
        let sources = paths::home().join("trainer").join(format!("sources-{}", &version[..12]));
        paths::make_folder(&sources.join("whyso_trainer"))?;
        for (name, text) in FILES {
            if fs::read(sources.join(name)).ok().as_deref() != Some(text.as_bytes()) {
                paths::write_bytes(&sources.join(name), text.as_bytes())?;
            }
        }
        Ok(Self { python: python::find(python, &sources.join("requirements.txt"), progress)?, sources })
    }

    /// Does a job in `folder` and gives its result. The same job, already done there, is not done
    /// again. `prefix` goes before the name of each stage.
    pub fn run(&self, kind: &str, job: &Value, folder: &Path, prefix: &str, progress: &dyn Progress) -> Result<Value> {
        let (order, result) = (folder.join("job.json"), folder.join("result.json"));
        if result.is_file() && read_json::<Value>(&order).is_ok_and(|earlier| earlier == *job) {
            progress.note("The same training had finished before it was interrupted, so its model is used.");
            return read_json(&result);
        }
        self.follow(kind, job, folder, prefix, progress)?;
        read_json(&result)
    }

    /// Serves a base model and an adapter on it by OpenAI's chat API.
    pub fn serve(&self, job: &Value, folder: &Path, progress: &dyn Progress) -> Result<Served> {
        self.follow("serving", job, folder, "", progress)?.ok_or_else(|| Error::internal("the trainer did not listen"))
    }

    /// Until it has left its result, or serves.
    fn follow(
        &self,
        kind: &str,
        job: &Value,
        folder: &Path,
        prefix: &str,
        progress: &dyn Progress,
    ) -> Result<Option<Served>> {
        let _ = fs::remove_dir_all(folder);
        paths::make_folder(folder)?;
        paths::write_bytes(&folder.join("job.json"), job.to_string().as_bytes())?;

        let mut command = Command::new(&self.python);
        command.args(["-m", "whyso_trainer", kind]).arg(folder).arg("--attached").current_dir(&self.sources);
        // glibc would hand each step's tensors back to the system, which takes as long as the step.
        command.envs([("MALLOC_MMAP_THRESHOLD_", "1000000000"), ("MALLOC_TRIM_THRESHOLD_", "4000000000")]);
        let log = self.sources.with_file_name(format!("{kind}-{}.log", std::process::id()));
        let end = match Child::start(&mut command, &log) {
            Err(error) => Err(error),
            Ok(mut process) => loop {
                match process.listen(progress) {
                    Ok(Heard::Line(line)) => match serde_json::from_str(&line) {
                        Ok(Event::Progress { stage, done, total }) => {
                            progress.report(&format!("{prefix}{stage}"), done, total);
                        }
                        Ok(Event::Note { text }) => progress.note(&text),
                        Ok(Event::Listening { url }) => break Ok(Some(Served { url, _process: process })),
                        Ok(Event::Refusal { message, hint }) => break Err(Error::unsupported(message, hint)),
                        Err(_) => {}
                    },
                    Ok(Heard::End { succeeded: true }) if folder.join("result.json").is_file() => break Ok(None),
                    Ok(Heard::End { .. }) => {
                        let message = format!("The trainer failed: {}.", child::last_words(&log));
                        let hint =
                            format!("Earlier models are as they were. All that it said is in {}.", log.display());
                        return Err(Error::new(ErrorCode::Internal, message, hint));
                    }
                    Err(error) => break Err(error),
                }
            },
        };
        let _ = fs::remove_file(log);
        end
    }
}
