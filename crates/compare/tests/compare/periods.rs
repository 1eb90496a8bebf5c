use whyso_compare::periods;

const DAY: i64 = 86_400_000;
/// Wednesday, 31 January 2024.
const START: i64 = 19_753 * DAY;

#[test]
fn periods_are_as_short_as_the_cases_allow_and_hold_each_once() {
    for (cases, days, name, first) in [
        (600, 10, "Day", "31 Jan 2024"),
        (600, 60, "Week beginning", "29 Jan 2024"),
        (100, 60, "Month", "Jan 2024"),
        (600, 1500, "Quarter", "Q1 2024"),
        (5, 3, "Month", "Jan 2024"),
        (600, 20_000, "Year", "2024"),
    ] {
        let times: Vec<i64> = (0..cases).map(|case| START + case * days * DAY / cases).collect();
        let (called, all) = periods(&times).unwrap();
        assert_eq!((called, all[0].label.as_str()), (name, first));
        assert!(times.iter().all(|time| all.iter().filter(|own| (own.start..own.end).contains(time)).count() == 1));
    }
    assert!(periods(&[START, START + DAY - 1]).is_none() && periods(&[]).is_none());
}
