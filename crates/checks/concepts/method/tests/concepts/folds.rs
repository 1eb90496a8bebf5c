//! A table without splits is tested whole, and no text's explainers learn from its kin.

use std::collections::BTreeSet;

use proptest::{prelude::*, test_runner::RngSeed};
use whyso_concepts::Truth;
use whyso_core::Seed;

use crate::support::table;

const HEADER: &str = "original_id|persona|template|text|food";

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Personas, templates and words are shared at random, and an edit may have a template of its own.
    #[test]
    fn every_pair_is_tested_with_a_pool_that_shares_nothing_with_it(
        drawn in prop::collection::vec([0..99u8, 0..99, 0..99, 0..99], 20..40),
        folds in 2..6usize,
    ) {
        let family = |(at, [persona, one, other, words]): (usize, &[u8; 4])| {
            let other = if other % 4 == 0 { other } else { one };
            [format!("{at}|p{persona}|t{one}|Good {at}|good"), format!("{at}|p{persona}|t{other}|Bad {words}|bad")]
        };
        let rows: Vec<String> = drawn.iter().enumerate().flat_map(family).collect();
        let pairs = table(HEADER, &rows, Some(folds)).unwrap();
        prop_assert_eq!(pairs.edits(), rows.len());
        let (pools, truth) = (pairs.pools(), Truth::Pairs(pairs));
        prop_assert_eq!(pools.len(), folds);
        for case in truth.cases() {
            let trial = truth.trial(&case, None, Seed::new(0)).unwrap();
            let own = rows.iter().filter(|row| row.starts_with(&format!("{}|", trial.source)));
            let own: BTreeSet<&str> = own.flat_map(|row| row.split('|').take(4)).collect();
            for pooled in &pools[trial.fold] {
                let mut rows = rows.iter().filter(|row| row.contains(&format!("|{}|", pooled.text)));
                prop_assert!(rows.any(|row| row.split('|').all(|cell| !own.contains(cell))), "{} in {case}", pooled.text);
            }
        }
    }
}

#[test]
fn a_table_keeps_its_own_splits_and_one_original_is_too_few() {
    let rows = ["1|test|Yum|good", "1|test|Ugh|bad", "2|pool|Fine|good", "2|pool|Poor|bad"].map(String::from);
    let pairs = table("original_id|split|text|food", &rows, Some(5)).unwrap();
    assert_eq!((pairs.edits(), pairs.pools().len()), (2, 1));
    let rows = rows.map(|row| row.replace("|test", "").replace("|pool", ""));
    assert_eq!(table("original_id|text|food", &rows, Some(5)).unwrap().pools().len(), 2);
    assert!(table("original_id|text|food", &rows[..2], Some(5)).unwrap_err().message.starts_with("The pool is empty"));
}
