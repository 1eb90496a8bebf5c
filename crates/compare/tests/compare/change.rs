use whyso_compare::Change;

const NEW: [f64; 6] = [12.0, 15.0, 11.0, 19.0, 14.0, 16.0];
const OLD: [f64; 6] = [10.0, 14.0, 11.0, 15.0, 10.0, 15.0];

/// The standard errors are √(2.8 / 6) and √((8.3 + 5.9) / 6), by the two tests' own formulas.
#[test]
fn it_is_the_paired_test_for_the_same_people_and_welch_s_for_others() {
    let same: Vec<_> = NEW.iter().zip(OLD).map(|(&new, old)| [Some(new), Some(old)]).collect();
    let others = [NEW.map(|new| [Some(new), None]), OLD.map(|old| [None, Some(old)])].concat();
    for (people, error) in [(same, 0.683_130_05_f64), (others, 1.538_397_43)] {
        let (low, high) = Change::of(&people).unwrap().interval(0.025);
        let reach = 2.570_581_84 * error.hypot(1.0 / 6.0);
        assert!((low - (2.0 - reach)).abs() < 1e-5 && (high - (2.0 + reach)).abs() < 1e-5, "{low} {high}");
    }
}

#[test]
fn a_small_sample_without_a_rare_fault_shows_no_change() {
    let new = (0..3000).map(|at| [Some(f64::from(at % 33 != 0)), None]);
    let people: Vec<_> = new.chain([[None, Some(1.0)]; 30]).collect();
    assert!(Change::of(&people).unwrap().interval(0.05).1 > 0.0);
}
