//! All that the study server can do to a project.
//!
//! One thread takes the requests that are waiting, applies them in one transaction, waits for the
//! disk, and only then replies. So a reply is a receipt, and many raters share each wait.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::mpsc,
    thread,
};

use tokio::sync::oneshot;
use whyso_core::{Error, ErrorCode, Result};
use whyso_study::Design;

use super::receive;
use crate::{
    api::{Sitting, Stage, Visit},
    store::Store,
};

/// The most requests that may wait, and that one transaction holds.
const QUEUE: usize = 4096;
const BATCH: usize = 256;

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
        thread::spawn(move || {
            let mut designs = HashMap::new();
            while let Ok(first) = waiting.recv() {
                answer(&store, &mut designs, [first].into_iter().chain(waiting.try_iter()).take(BATCH).collect());
            }
        });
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

fn answer(store: &Store, designs: &mut HashMap<String, Design>, tickets: Vec<Ticket>) {
    let mut one = |Ticket { key, visit, .. }: &Ticket| {
        let missing =
            || Error::new(ErrorCode::NotFound, "There is no study at this link.", "Check that the link is whole.");
        let study = store.study_by_key(key)?.ok_or_else(missing)?;
        let design = match designs.entry(key.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(store.design(&study)?),
        };
        receive(store, &study, design, visit)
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
        let reply = match reply {
            Ok(sitting @ Sitting { stage: Stage::Withdrawn, .. }) => store.scrub().map(|()| sitting),
            other => other,
        };
        // A participant who has gone will ask again.
        let _ = ticket.reply.send(reply);
    }
}
