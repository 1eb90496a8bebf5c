//! The statistics of studies, against SciPy, statsmodels and the krippendorff package.

use serde_json::{Value, from_value};
use whyso_stats::{
    Level, SignedRanks, Tails, chi_square, correlation_p, fisher_exact, fleiss_kappa, holm, krippendorff_alpha,
    pearson, share_difference, spearman,
};

/// Gives `check` each case's input and what is expected, which is null for input that was refused.
fn each(name: &str, check: impl Fn(&Value, &Value)) {
    let Some(path) = whyso_testing::shared("reference/statistics.json") else { return };
    let reference: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases = reference["cases"][name].as_array().unwrap();
    assert!(cases.len() >= 10);
    for case in cases {
        println!("{name}: {}", case["name"]);
        check(&case["input"], &case["expected"]);
    }
}

#[track_caller]
fn same(ours: Option<f64>, theirs: &Value) {
    match (ours, if theirs == "inf" { Some(f64::INFINITY) } else { theirs.as_f64() }) {
        (Some(ours), Some(theirs)) if theirs.is_finite() => {
            assert!((ours - theirs).abs() <= (1e-6 * theirs.abs()).max(1e-9), "{ours} against {theirs}")
        }
        (ours, theirs) => assert_eq!(ours, theirs),
    }
}

#[track_caller]
fn same_tails(ours: Option<Tails>, theirs: &Value) {
    same(ours.map(|p| p.less), &theirs["p_less"]);
    same(ours.map(|p| p.greater), &theirs["p_greater"]);
    same(ours.map(|p| p.two_sided), &theirs["p_two_sided"]);
}

fn numbers(value: &Value) -> Vec<f64> {
    from_value(value.clone()).unwrap()
}

fn slices(counts: &[Vec<usize>]) -> Vec<&[usize]> {
    counts.iter().map(Vec::as_slice).collect()
}

#[test]
fn fleiss_matches_statsmodels() {
    each("fleiss_kappa", |input, expected| {
        let counts: Vec<Vec<usize>> = from_value(input["counts"].clone()).unwrap();
        same(fleiss_kappa(&slices(&counts)), &expected["kappa"]);
    });
}

#[test]
fn alpha_matches_the_krippendorff_package() {
    each("krippendorff_alpha", |input, expected| {
        let ratings: Vec<Vec<Option<f64>>> = from_value(input["ratings"].clone()).unwrap();
        let mut values: Vec<f64> = ratings.iter().flatten().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let chose = |unit: usize, value: f64| ratings.iter().filter(|rater| rater[unit] == Some(value)).count();
        let counts: Vec<Vec<usize>> =
            (0..ratings[0].len()).map(|unit| values.iter().map(|&value| chose(unit, value)).collect()).collect();
        let level = match input["level"].as_str().unwrap() {
            "nominal" => Level::Nominal,
            "ordinal" => Level::Ordinal,
            _ => Level::Interval(&values),
        };
        same(krippendorff_alpha(&slices(&counts), level), &expected["alpha"]);
    });
}

#[test]
fn chi_square_matches_scipy() {
    each("chi_square", |input, expected| {
        let table: Vec<Vec<usize>> = from_value(input["table"].clone()).unwrap();
        let ours = chi_square(&table, input["yates"] == true);
        if expected.is_null() {
            // SciPy refuses an empty row or column, and its twin case drops them as Whyso always does.
            return assert_eq!(input["drop_empty"], false);
        }
        same(Some(ours.statistic), &expected["statistic"]);
        same(Some(ours.p), &expected["p"]);
        assert_eq!(ours.freedom, expected["dof"]);
    });
}

#[test]
fn fisher_matches_scipy() {
    each("fisher_exact", |input, expected| {
        let ours = fisher_exact(from_value(input["table"].clone()).unwrap());
        same(ours.odds_ratio, &expected["odds_ratio"]);
        same_tails(Some(ours.p), expected);
    });
}

#[test]
fn correlations_and_their_p_values_match_scipy() {
    for (name, key, correlation) in
        [("pearson", "r", pearson as fn(&[f64], &[f64]) -> _), ("spearman", "rho", spearman)]
    {
        each(name, |input, expected| {
            let (x, y) = (numbers(&input["x"]), numbers(&input["y"]));
            let (r, p) = (correlation(&x, &y), correlation(&x, &y).and_then(|r| correlation_p(r, x.len())));
            same(r, &expected[key]);
            // For two points SciPy's Pearson says 1 and its Spearman nothing. Whyso says nothing.
            same(p, if x.len() == 2 { &Value::Null } else { &expected["p"] });
        });
    }
}

#[test]
fn wilcoxon_matches_scipy() {
    each("wilcoxon", |input, expected| {
        let ranks = SignedRanks::of(numbers(&input["x"]).iter().zip(numbers(&input["y"])).map(|(x, y)| x - y));
        same(Some(ranks.positive), &expected["w_plus"]);
        assert_eq!(ranks.count(), expected["n_nonzero"]);
        let p = if input["method"] == "exact" { ranks.exact() } else { ranks.normal(input["correction"] == true) };
        same_tails(p, expected);
    });
}

#[test]
fn holm_matches_statsmodels() {
    each("holm", |input, expected| {
        let ours = holm(&numbers(&input["p"]));
        assert_eq!(ours.len(), numbers(&expected["adjusted"]).len());
        ours.iter().enumerate().for_each(|(at, &p)| same(Some(p), &expected["adjusted"][at]));
    });
}

#[test]
fn a_difference_of_shares_is_antisymmetric_and_never_certain() {
    let ((low, high), (back_low, back_high)) =
        (share_difference((56, 70), (48, 80)), share_difference((48, 80), (56, 70)));
    assert!((low - 0.0524).abs() < 1e-4 && (high - 0.3339).abs() < 1e-4);
    assert!((low + back_high).abs() < 1e-12 && (high + back_low).abs() < 1e-12);
    assert!(share_difference((3, 3), (3, 3)).1 > 0.5);
}
