//! `accent`, `smallest` and the fast path, against plain arithmetic and brute force.

mod edits;
mod fast_path;
mod networks;
mod opaque;
mod sets;
