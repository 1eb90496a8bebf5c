//! The concept check: does an explanation name the real causes.
