//! Matrix kernels, and the small learners that checks share.

mod adam;
pub mod bleu;
mod cholesky;
pub mod kernels;
pub mod linear;
mod logistic;
mod packing;
mod product;
mod ridge;
mod symmetric;
mod tf_idf;
mod training;

pub use adam::Adam;
pub use cholesky::Cholesky;
pub use logistic::Logistic;
pub use packing::{floats, pack, unpack};
pub use product::{product, row_of};
pub use ridge::{Ridge, least_squares};
pub use symmetric::Symmetric;
pub use tf_idf::TfIdf;
pub use training::{Learner, SparseRow, forward, forward_sparse};
