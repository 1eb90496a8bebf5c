//! The dialogue check: does a system choose the strategies that people choose.
