//! Decisions on the rows of a table, the changes that a person may make, and searches for one that wins.
//! Nothing here reads a file or a socket. Internal to Whyso.

mod decision;
mod search;
mod space;

pub use self::{decision::*, search::*, space::*};
