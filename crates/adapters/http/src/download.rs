//! A download that goes on from where an earlier one stopped.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{Response, StatusCode, header};
use tokio::time::timeout;
use whyso_core::{Error, ErrorCode, Progress, Result};

use crate::{
    endpoint::Endpoint,
    exchange::{CERTIFICATE_HINT, Fault, asked_wait, backoff},
    runtime::wait_unless,
};

const RETRIES: u32 = 3;
/// The Hugging Face hub counts requests in windows of five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// The bytes so far, and beside them the server's name (ETag or date) for the version they are of.
pub(crate) struct Partial {
    pub file: File,
    pub path: PathBuf,
    version: PathBuf,
}

enum Stop {
    TryAgain(String),
    GiveUp(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::GiveUp(error)
    }
}

pub(crate) struct Download<'a> {
    pub from: &'a Endpoint,
    /// More bytes than this can't be the file.
    pub most: u64,
    pub stage: String,
    pub progress: &'a dyn Progress,
}

impl Download<'_> {
    /// Completes `folder`/`name`.part, hands it to `keep` to be checked and put in place, and then deletes it.
    pub fn run(&self, folder: &Path, name: &str, keep: impl FnOnce(&mut Partial) -> Result<()>) -> Result<()> {
        let mut partial = Partial::open(folder, name)?;
        let arrived = wait_unless(|| self.progress.is_cancelled(), partial.complete(self));
        let kept = arrived.clone().and_then(|()| keep(&mut partial));
        // What has arrived stays after an interruption, for the next try to go on from.
        let is_interrupted = arrived.is_err() || kept.as_ref().is_err_and(|error| error.code == ErrorCode::Cancelled);
        if !is_interrupted || partial.bytes() == 0 {
            drop(partial.file);
            let _ = (fs::remove_file(partial.path), fs::remove_file(partial.version));
        }
        kept
    }
}

impl Partial {
    fn open(folder: &Path, name: &str) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, &cause))?;
        let path = folder.join(format!("{name}.part"));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|cause| Error::writing(&path, &cause))?;
        // Some network file systems have no locks, and the checksum still guards those.
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            let message = format!("{name} is already being downloaded to {}.", folder.display());
            return Err(Error::new(ErrorCode::Busy, message, "Wait for that download to end."));
        }
        Ok(Self { file, path, version: folder.join(format!("{name}.part.version")) })
    }

    pub fn bytes(&self) -> u64 {
        self.file.metadata().map_or(0, |about| about.len())
    }

    /// Through its own handle, since on Windows the lock keeps any other out.
    pub fn contents(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.file.rewind().and_then(|()| self.file.read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|cause| Error::reading(&self.path, &cause))
    }

    async fn complete(&mut self, download: &Download<'_>) -> Result<()> {
        let (from, mut failures, mut furthest) = (download.from, 0, self.bytes());
        loop {
            let why = match self.attempt(download).await {
                Ok(()) => return Ok(()),
                Err(Stop::GiveUp(error)) => return Err(error),
                Err(Stop::TryAgain(why)) => why,
            };
            if self.bytes() > furthest {
                (failures, furthest) = (0, self.bytes());
            }
            if failures == RETRIES {
                return Err(failed(from, &why, "Check the connection and try again; what has arrived is kept."));
            }
            tokio::time::sleep(backoff(failures)).await;
            failures += 1;
        }
    }

    async fn attempt(&mut self, &Download { from, most, ref stage, progress }: &Download<'_>) -> Result<(), Stop> {
        let version = fs::read_to_string(&self.version).ok().and_then(|text| header::HeaderValue::from_str(&text).ok());
        let mut headers =
            header::HeaderMap::from_iter([(header::ACCEPT_ENCODING, header::HeaderValue::from_static("identity"))]);
        let mut done = 0;
        if let Some(version) = version.filter(|version| !version.is_empty() && self.bytes() > 0) {
            done = self.bytes();
            let range: header::HeaderValue = format!("bytes={done}-").try_into().expect("it is plain text");
            headers.extend([(header::RANGE, range), (header::IF_RANGE, version)]);
        }
        let mut response = in_time(from, from.send_for_file(headers)).await?;
        match response.status() {
            StatusCode::OK => {
                done = 0;
                self.start_over(version_of(&response).unwrap_or_default())?;
            }
            StatusCode::PARTIAL_CONTENT if self.is_continued_by(&response, done) => {}
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                self.start_over("")?;
                return Err(Stop::TryAgain("sent the wrong part of the file".into()));
            }
            status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                if let Some(wait) = asked_wait(response.headers()).filter(|&wait| wait <= LONGEST_WAIT) {
                    progress.step(&format!("Waiting {} s, as the server asks", wait.as_secs()), 0, 0)?;
                    tokio::time::sleep(wait).await;
                }
                return Err(Stop::TryAgain(format!("answered {status}")));
            }
            status => {
                let hint = "Check the address, or download the file by other means and name its files in the plan.";
                return Err(failed(from, &format!("answered {status}"), hint).into());
            }
        }
        let total = response.content_length().map_or(0, |rest| done + rest);
        self.file.seek(SeekFrom::Start(done)).map_err(|cause| Error::writing(&self.path, &cause))?;
        progress.step(stage, done, total)?;
        while let Some(chunk) = in_time(from, response.chunk()).await? {
            done += chunk.len() as u64;
            if done.max(total) > most {
                self.start_over("")?;
                return Err(failed(from, "sent far more than this file holds", "Check the address.").into());
            }
            self.file.write_all(&chunk).map_err(|cause| Error::writing(&self.path, &cause))?;
            progress.step(stage, done, total)?;
        }
        Ok(())
    }

    /// A server may honour Range and ignore If-Range, so the version is compared here too.
    fn is_continued_by(&self, response: &Response, done: u64) -> bool {
        let in_place = text_of(response, header::CONTENT_RANGE).is_some_and(|range| {
            range.strip_prefix("bytes ").and_then(|range| range.split('-').next()?.parse().ok()) == Some(done)
        });
        in_place && version_of(response).is_none_or(|now| fs::read_to_string(&self.version).is_ok_and(|was| was == now))
    }

    fn start_over(&self, version: &str) -> Result<()> {
        self.file.set_len(0).map_err(|cause| Error::writing(&self.path, &cause))?;
        fs::write(&self.version, version).map_err(|cause| Error::writing(&self.version, &cause))
    }
}

async fn in_time<T>(from: &Endpoint, step: impl Future<Output = reqwest::Result<T>>) -> Result<T, Stop> {
    let done = timeout(LONGEST_SILENCE, step).await.map_or(Err(Fault::TimedOut(LONGEST_SILENCE)), |done| Ok(done?));
    done.map_err(|fault| match fault {
        Fault::Untrusted(_) => failed(from, &fault.to_string(), CERTIFICATE_HINT).into(),
        _ => Stop::TryAgain(fault.to_string()),
    })
}

/// If-Range takes no weak ETag.
fn version_of(response: &Response) -> Option<&str> {
    let strong = text_of(response, header::ETAG).filter(|tag| !tag.starts_with("W/"));
    strong.or_else(|| text_of(response, header::LAST_MODIFIED))
}

fn text_of(response: &Response, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn failed(from: &Endpoint, why: &str, hint: &str) -> Error {
    Error::network(format!("{} {why}.", from.shown()), hint)
}
