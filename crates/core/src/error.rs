//! One error type for the whole product: a code for programs, a cause and a cure for people.

use std::{fmt, io, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong. The window and the exit status go by this, never by the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// A request or command that makes no sense as given.
    Usage,
    MissingFile,
    BadFile,
    BadPlan,
    BadModel,
    /// ONNX Runtime could not be found or loaded.
    NoRuntime,
    /// The model or data cannot do what was asked of it.
    Unsupported,
    /// The folder is no project, or one that this version cannot read.
    BadProject,
    /// Another process or job is writing to the project.
    Busy,
    NotFound,
    /// The disk refused a read or a write.
    Storage,
    /// A server that the user named could not be reached, or answered wrongly.
    Network,
    /// Work stopped at a limit, and can be resumed.
    Paused,
    Cancelled,
    /// A bug in Whyso.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    /// The cause, as a whole sentence.
    pub message: String,
    /// What to do about it, as a whole sentence.
    pub cure: String,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { code, message: message.into(), cure: cure.into() }
    }

    pub fn internal(what: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("Whyso met a fault of its own: {what}."),
            "Finished work is saved. Please report this message.",
        )
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, "The work was stopped.", "Start it again to go on from where it stopped.")
    }

    /// A file that the user named could not be read.
    pub fn reading(path: &Path, cause: &io::Error) -> Self {
        let shown = path.display();
        match cause.kind() {
            io::ErrorKind::NotFound => Self::new(
                ErrorCode::MissingFile,
                format!("There is no file at {shown}."),
                "Check the path. Paths in a plan are relative to the plan's folder.",
            ),
            io::ErrorKind::IsADirectory => {
                Self::new(ErrorCode::BadFile, format!("{shown} is a folder, not a file."), "Name a file inside it.")
            }
            _ => Self::new(
                ErrorCode::BadFile,
                format!("{shown} could not be read: {cause}."),
                "Check that it is a file that you have permission to read.",
            ),
        }
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        Self::new(
            ErrorCode::Storage,
            format!("{} could not be written: {cause}.", path.display()),
            "Check that its folder exists, that you may write there, and that the disk has room.",
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.cure)
    }
}

impl std::error::Error for Error {}
