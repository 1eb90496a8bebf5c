//! The rules narrator and judge, through their public interface.

mod catalogues;
mod labels;
mod reading;
mod writing;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Tries the same cases on every run.
fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}
