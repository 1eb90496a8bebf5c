use ndarray::Array2;
use whyso_explainers::{Goal, Rule};

use crate::models::{Access, Model, case};

#[test]
fn curves_match_a_case_worked_out_on_paper() {
    // Items 0 to 3 give the target 8, 4, 2 and 1. Item 3 also gives 5 to a rival, and 9 to item 0.
    let mut weights = Array2::zeros((7, 7));
    for (item, column, weight) in [(0, 4, 8.0), (1, 4, 4.0), (2, 4, 2.0), (3, 4, 1.0), (3, 5, 5.0), (3, 0, 9.0)] {
        weights[[item, column]] = weight;
    }
    let model = Model::linear(weights, Access::ItemToItem);
    let by_count = |values: [f64; 5]| [0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4].map(|removed| values[removed]);
    let second = 1.0 / 3_f64.log2();
    for (rule, pos, ndcg) in [
        (Rule::Strict, [1.0, 1.0, 0.0, 0.0, 1.0], [1.0, 1.0, second, second, 1.0]),
        (Rule::Paper, [1.0, 0.0, 0.0, 0.0, 1.0], [1.0, second, 0.5, 0.5, 1.0]),
    ] {
        let (explainers, recommendation) =
            case(&model, &[2, 0, 3, 1], vec![], Goal { rule, top_k: 1, max_removals: 50 });
        let curves = explainers.fidelity(&recommendation, &[0, 1, 2, 3]).unwrap();
        assert_eq!(curves.del, by_count([15.0, 7.0, 3.0, 1.0, 0.0]));
        assert_eq!(curves.ins, by_count([0.0, 8.0, 12.0, 14.0, 15.0]));
        assert_eq!((curves.pos, curves.neg, curves.ndcg), (by_count(pos), [1.0; 11], by_count(ndcg)));
        assert!(explainers.fidelity(&recommendation, &[0, 1, 2, 2]).is_err());
    }
}
