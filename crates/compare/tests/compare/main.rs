//! What comparing computes. The whole of it is tested with the command.

mod change;
mod gate;
mod periods;
