//! Another program, run to its end or until the job is cancelled.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::Path,
    process::{self, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use whyso_core::{Error, ErrorCode, Progress, Result};

const POLL: Duration = Duration::from_millis(50);

/// Its standard input stays open while Whyso lives. Dropping it ends it.
pub struct Child {
    process: process::Child,
    lines: Receiver<Vec<u8>>,
}

pub enum Heard {
    /// Of its standard output.
    Line(String),
    End {
        succeeded: bool,
    },
}

impl Child {
    /// Its standard error goes to `log`.
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        // Ctrl-C must reach Whyso alone, or a cancelled job would look like a failed one.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000);
        let errors = File::create(log).map_err(|cause| Error::writing(log, &cause))?;
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn();
        let mut process = started.map_err(|cause| {
            let message = format!("{} could not be started: {cause}.", command.get_program().display());
            Error::new(ErrorCode::MissingFile, message, "Check its path.")
        })?;
        let (output, (sender, lines)) = (process.stdout.take().expect("it is piped"), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(output).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { process, lines })
    }

    pub fn listen(&mut self, progress: &dyn Progress) -> Result<Heard> {
        while !progress.is_cancelled() {
            match self.lines.recv_timeout(POLL) {
                Ok(line) => return Ok(Heard::Line(String::from_utf8_lossy(&line).into_owned())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => match self.process.try_wait().map_err(Error::internal)? {
                    Some(status) => return Ok(Heard::End { succeeded: status.success() }),
                    None => thread::sleep(POLL),
                },
            }
        }
        Err(Error::cancelled())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// Whether it succeeded. Each line of its standard output goes to `heard`, and its standard error to `log`.
pub fn run(command: &mut Command, log: &Path, progress: &dyn Progress, heard: &mut dyn FnMut(&str)) -> Result<bool> {
    let mut child = Child::start(command, log)?;
    loop {
        match child.listen(progress)? {
            Heard::Line(line) => heard(&line),
            Heard::End { succeeded } => return Ok(succeeded),
        }
    }
}

/// The last line of a log, which is where Python and pip say what went wrong.
pub fn last_words(log: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let last = text.split(['\n', '\r']).map(str::trim).rfind(|line| !line.is_empty()).unwrap_or("it gave no reason");
    last.trim_end_matches('.').chars().take(400).collect()
}

/// Whether the program is there and ends well with these arguments.
pub fn succeeds(program: &str, arguments: &[&str]) -> bool {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}
