//! Matrix kernels, and the small learners that checks share.

pub mod kernels;
