//! One error type for the whole product: a code for programs, a cause and a hint for people.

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
    /// A model is code, and the user has not said that it may run.
    NeedsConsent,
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
    pub hint: String,
    /// Present if the hint is a setting for reading a file. Each face adds where that is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub read: Option<Box<ReadSetting>>,
    /// Present with [`ErrorCode::NeedsConsent`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub consent: Option<Box<Consent>>,
}

/// The code that the user is asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Consent {
    pub file: String,
    /// Of its contents, which is what consent is for.
    pub sha256: String,
    /// The interpreter that would run it.
    pub python: String,
}

/// The setting that would make a file readable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ReadSetting {
    pub file: String,
    /// Such as `encoding` or `columns.user`. Where the hint names several, the first.
    pub key: String,
    /// The table of a plan that holds the setting, if a plan named the file.
    pub table: Option<String>,
}

// Nearly every function returns one, and clippy objects to large errors.
const _: () = assert!(size_of::<Error>() < 120);

/// A constructor for each of the commonest codes.
macro_rules! constructors {
    ($($name:ident: $code:ident),*) => {$(
        pub fn $name(message: impl Into<String>, hint: impl Into<String>) -> Self {
            Self::new(ErrorCode::$code, message, hint)
        }
    )*};
}

impl Error {
    constructors! { usage: Usage, bad_file: BadFile, bad_plan: BadPlan, bad_model: BadModel, network: Network }
    constructors! { unsupported: Unsupported, bad_project: BadProject, not_found: NotFound }

    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), read: None, consent: None }
    }

    /// Says that the hint is to give `key` among the settings by which `file` is read.
    pub fn with_setting(self, file: &Path, key: &str) -> Self {
        let setting = ReadSetting { file: file.display().to_string(), key: key.into(), table: None };
        Self { read: Some(Box::new(setting)), ..self }
    }

    /// Names the plan's table, without brackets, that says how the file is read. An error that no
    /// setting mends stays as it is.
    pub fn in_table(mut self, table: &str) -> Self {
        if let Some(setting) = &mut self.read {
            setting.table = Some(table.into());
        }
        self
    }

    /// For a file that takes no settings.
    pub fn without_settings(self) -> Self {
        match self.read {
            Some(_) => Self::new(self.code, self.message, "Save it as CSV in UTF-8, with a header."),
            None => self,
        }
    }

    /// The hint for the command line, with the place where its setting is given.
    pub fn hint_in_terminal(&self) -> String {
        let Some(setting) = &self.read else { return self.hint.clone() };
        let place = setting.table.as_ref().map_or("with --set".into(), |table| format!("under [{table}] in the plan"));
        format!("{} ({place}).", self.hint.strip_suffix('.').unwrap_or(&self.hint))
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
        write!(f, "{} {}", self.message, self.hint_in_terminal())
    }
}

impl std::error::Error for Error {}
