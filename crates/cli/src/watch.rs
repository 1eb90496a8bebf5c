//! Follows a job to its end, with progress on standard error. An interrupt pauses it.

use std::{
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use whyso_core::{Result, words::count};
use whyso_engine::{Engine, Job, JobEnd, Request};

use crate::{PAUSED, terminal};

const POLL: Duration = Duration::from_millis(50);

/// How often a log, which can't be overwritten, gets a line about one stage.
const LOG_EVERY: Duration = Duration::from_secs(5);

/// Ctrl-C, or the system's request to end.
pub async fn interrupt() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        tokio::select! { _ = tokio::signal::ctrl_c() => {}, _ = terminate.recv() => {} }
        return;
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// Starts a job and waits for it. A job that failed is an `Err`.
pub async fn watch(engine: &Engine, start: Request) -> Result<JobEnd> {
    let Job { id, .. } = engine.ask(start).await?;
    let (mut display, mut interrupted, mut signal) = (Display::default(), false, Box::pin(interrupt()));
    loop {
        let job: Job = engine.ask(Request::JobState { id: id.clone() }).await?;
        display.update(&job);
        match job.end {
            Some(JobEnd::Failed { error }) => return Err(error),
            Some(end) => return Ok(end),
            None => {}
        }
        if tokio::time::timeout(POLL, &mut signal).await.is_ok() {
            // Each case is saved whole or not at all, so even a sudden end loses nothing done.
            if std::mem::replace(&mut interrupted, true) {
                std::process::exit(PAUSED.into());
            }
            signal = Box::pin(interrupt());
            engine.ask::<Job>(Request::CancelJob { id: id.clone() }).await?;
        }
    }
}

#[derive(Default)]
struct Display {
    notes_shown: usize,
    /// The stage last logged, and when.
    logged: Option<(String, Instant)>,
}

impl Display {
    fn update(&mut self, job: &Job) {
        let mut screen = io::stderr();
        let live = screen.is_terminal();
        if live {
            let _ = write!(screen, "\r\x1b[2K");
        }
        job.notes[self.notes_shown..].iter().for_each(|note| terminal::tell(note));
        self.notes_shown = job.notes.len();
        if job.end.is_some() {
            return;
        }
        if live {
            let _ = write!(screen, "{}", terminal::harmless(&line(job)));
        } else if self.logged.as_ref().is_none_or(|(stage, when)| *stage != job.stage || when.elapsed() > LOG_EVERY) {
            terminal::tell(&line(job));
            self.logged = Some((job.stage.clone(), Instant::now()));
        }
    }
}

fn line(job: &Job) -> String {
    let steps = (job.total > 0.0).then(|| format!(": {} of {}", count(job.done as usize), count(job.total as usize)));
    let left = job.seconds_left.map(|seconds| match seconds {
        ..90.0 => format!(", about {} s left", seconds.ceil()),
        _ => format!(", about {:.0} min left", seconds / 60.0),
    });
    format!("{}{}{}", job.stage, steps.unwrap_or_default(), left.unwrap_or_default())
}
