//! Tree ensembles and linear models in one form, whichever library wrote them, with readers for boosters' own files
//! and a scorer; and smooth models in another, which has gradients. Nothing here reads a file or a socket. Internal to
//! Whyso.

mod booster;
mod ensemble;
mod input;
mod network;
mod scorer;

pub use self::{booster::*, ensemble::*, input::*, network::*, scorer::Scorer};
