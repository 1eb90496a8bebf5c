//! Spearman's rank correlation (1904). Tied values share their mean rank.

/// `None` if either side is constant.
pub fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    let (first, second) = (centred_ranks(first), centred_ranks(second));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt()).filter(|rho| rho.is_finite())
}

fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = below as f64 + (tied.len() as f64 - values.len() as f64) / 2.0;
        tied.iter().for_each(|&at| ranks[at] = rank);
        below += tied.len();
    }
    ranks
}
