//! All that the study server can do to a project.
//!
//! One thread takes the requests that are waiting, applies them in one transaction, waits for the
//! disk, and only then replies. So a reply is a receipt, and many raters share each wait.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use tokio::sync::oneshot;
use whyso_core::{Error, ErrorCode, Result};
use whyso_project::Store;
use whyso_study::Design;

use crate::{
    sitting::receive,
    views::{Sitting, Stage, Visit},
};

/// The most requests that may wait, and that one transaction holds.
const QUEUE: usize = 4096;
const BATCH: usize = 256;
/// Between attempts to empty the log, while a reader is in the way.
const SCRUB_PAUSE: Duration = Duration::from_secs(1);

struct Ticket {
    key: String,
    visit: Visit,
    reply: oneshot::Sender<Result<Sitting>>,
}

#[derive(Clone)]
pub struct Reception(mpsc::SyncSender<Ticket>);

impl Reception {
    pub fn open(project: &Path) -> Result<Self> {
        let (store, (sender, waiting)) = (Store::open(project)?.durable()?, mpsc::sync_channel(QUEUE));
        thread::spawn(move || attend(&store, &waiting));
        Ok(Self(sender))
    }

    /// `key` is the last part of the study's link.
    pub async fn visit(&self, key: String, visit: Visit) -> Result<Sitting> {
        let (reply, replied) = oneshot::channel();
        let busy = |_| Error::new(ErrorCode::Busy, "The study is busy.", "Try again in a moment.");
        self.0.try_send(Ticket { key, visit, reply }).map_err(busy)?;
        replied.await.map_err(Error::internal)?
    }
}

fn attend(store: &Store, waiting: &mpsc::Receiver<Ticket>) {
    // It is due at once, since the last server may have been stopped just after a withdrawal.
    let (mut designs, mut scrub_due) = (HashMap::new(), Some(Instant::now()));
    loop {
        if scrub_due.is_some_and(|due| due <= Instant::now()) {
            // It waits for no reader, since every rater would wait with it.
            let is_done = store.scrub(Duration::ZERO).unwrap_or(false);
            scrub_due = (!is_done).then(|| Instant::now() + SCRUB_PAUSE);
        }
        let tickets = match waiting.recv_timeout(SCRUB_PAUSE) {
            Ok(first) => [first].into_iter().chain(waiting.try_iter()).take(BATCH).collect(),
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        if answer(store, &mut designs, tickets) {
            scrub_due.get_or_insert_with(Instant::now);
        }
    }
}

/// Gives whether a rater was deleted.
fn answer(store: &Store, designs: &mut HashMap<String, Design>, tickets: Vec<Ticket>) -> bool {
    let mut deleted = false;
    let mut one = |Ticket { key, visit, .. }: &Ticket| {
        let missing = || Error::not_found("There is no study at this link.", "Check that the link is whole.");
        let study = store.study_by_key(key)?.ok_or_else(missing)?;
        let design = match designs.entry(key.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(store.design(&study)?),
        };
        let before = store.changes();
        receive(store, &study, design, visit).inspect(|sitting| {
            deleted |= matches!(sitting.stage, Stage::Withdrawn) && store.changes() > before;
        })
    };
    let outcome = store.atomically(|| {
        let mut replies = Vec::new();
        for ticket in &tickets {
            match store.atomically(|| one(ticket)) {
                Err(error) if !store.is_writing() => return Err(error),
                reply => replies.push(reply),
            }
        }
        Ok(replies)
    });
    let replies = outcome.unwrap_or_else(|error| vec![Err(error); tickets.len()]);
    for (ticket, reply) in tickets.into_iter().zip(replies) {
        // A participant who has gone will ask again.
        let _ = ticket.reply.send(reply);
    }
    deleted
}
