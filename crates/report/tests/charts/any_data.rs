use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn assert_sound(chart: &Chart) {
    let (width, height) = (f64::from(chart.width), f64::from(chart.height));
    for shape in shapes(chart) {
        assert!(["svg", "g", "text", "rect", "circle", "polyline", "polygon"].contains(&shape.tag.as_str()));
        for (name, value) in &shape.attributes {
            assert!(!["style", "font-family"].contains(&name.as_str()) && !name.starts_with("on"), "{shape:?}");
            assert!(!value.contains("NaN") && !value.contains("inf"), "{shape:?}");
            match name.as_str() {
                "fill" | "stroke" => assert!(value == "none" || value.starts_with("var(--chart-"), "{shape:?}"),
                "x" | "cx" => assert!((0.0..=width).contains(&shape.pixels(name)), "{shape:?}"),
                "y" | "cy" => assert!((0.0..=height).contains(&shape.pixels(name)), "{shape:?}"),
                "width" | "height" => assert!(shape.pixels(name) >= 0.0, "{shape:?}"),
                _ => {}
            }
        }
    }
    for mark in &chart.marks {
        assert!(mark.x >= 0.0 && mark.width > 0.0 && mark.x + mark.width <= width + 0.01, "{mark:?}");
        assert!(mark.y >= 0.0 && mark.height > 0.0 && mark.y + mark.height <= height + 0.01, "{mark:?}");
    }
}

#[test]
fn labels_stay_text() {
    for label in ["<script>a&b</script>", "\"/><g onload=\"x\">", "fill=\"#000001\"", "]]></svg>"] {
        for chart in every_kind(label, &[1.0, 2.0], Axis::Score, Width::Full) {
            assert_sound(&chart);
            text(&chart, label);
            assert!(chart.marks.iter().all(|mark| mark.tooltip == label));
        }
    }
}

#[test]
fn long_labels_keep_both_ends() {
    let label = format!("Start {} end", "of a very long title ".repeat(20));
    for chart in every_kind(&label, &[1.0], Axis::Score, Width::Narrow) {
        let cut: Vec<_> = shapes(&chart).into_iter().filter(|shape| shape.text.starts_with("Start")).collect();
        assert!(!cut.is_empty());
        assert!(
            cut.iter().all(|shape| shape.text.contains('…') && shape.text.ends_with("end") && shape.text.len() < 64)
        );
        assert!(chart.summary.contains(&label));
    }
}

#[test]
fn no_data_says_so() {
    for chart in every_kind("Size", &[], Axis::Count, Width::Half) {
        text(&chart, "Nothing to show yet.");
        assert!(chart.marks.is_empty());
    }
}

#[test]
fn one_value_and_constant_values_are_all_marked() {
    for values in [&[0.0][..], &[0.4], &[-3.0; 3], &[7.0; 3]] {
        for axis in [Axis::Count, Axis::Percent, Axis::Score] {
            for (chart, series) in every_kind("Size", values, axis, Width::Half).iter().zip([1, 2, 5, 1]) {
                assert_sound(chart);
                assert!(chart.marks.iter().map(|mark| mark.id).eq(0..values.len() * series));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_data_stays_inside_a_well_formed_chart(
        label in prop::collection::vec(any::<char>(), 0..40),
        values in prop::collection::vec(prop_oneof![3 => -2.0..2.0, 2 => 0.0..5000.0, 1 => prop::num::f64::ANY], 0..12),
        axis in prop::sample::select(vec![Axis::Count, Axis::Percent, Axis::Score]),
        width in prop::sample::select(vec![Width::Full, Width::Half, Width::Narrow]),
    ) {
        every_kind(&String::from_iter(label), &values, axis, width).iter().for_each(assert_sound);
    }
}
