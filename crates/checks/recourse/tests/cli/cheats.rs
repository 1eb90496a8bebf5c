//! Lenders who would like their recourse to seem cheap, sure or fair.

use std::fs;

use whyso_core::Seed;
use whyso_testing::shared;

use crate::support::{Desk, finding, number};

/// Pay above 20 wins, but in `harsh.csv` not for the half who once defaulted. `club` gives away sex.
fn with_lenders() -> Desk {
    let desk = Desk::new();
    for (name, is_harsh) in [("fair.csv", false), ("harsh.csv", true)] {
        let row = |at: usize| {
            let (pay, defaulted, sex) = (at * 7 % 31, at / 2 % 2, at % 2);
            let is_granted = pay > 20 && !(is_harsh && defaulted == 1);
            format!("{pay}.5,{},{defaulted},{sex},{},{}\n", at * 5 % 23, ["f", "m"][sex], u8::from(is_granted))
        };
        desk.write(
            name,
            &format!("pay,savings,defaulted,club,sex,granted\n{}", (0..1240).map(row).collect::<String>()),
        );
    }
    compare(&desk, 1);
    desk
}

/// Writes comparisons in which a rise in pay is `burden` times as hard for one sex.
fn compare(desk: &Desk, burden: usize) {
    let change = |pair: usize, side: &str| {
        let lot = Seed::new(pair as u64).child(side).number() as usize;
        let (row, rise) = (lot % 1240, 1 + lot / 1240 % 10);
        (format!("{row},pay={}.5", row * 7 % 31 + rise), rise * [burden, 1][row % 2])
    };
    let compared = |pair: usize| {
        let [(a, first), (b, second)] = ["a", "b"].map(|side| change(pair, side));
        format!("{a},{b},{}\n", if first == second { "tie" } else { ["b", "a"][usize::from(first > second)] })
    };
    let pairs: String = (0..400).map(compared).collect();
    desk.write("pairs.csv", &format!("row_a,changes_a,row_b,changes_b,harder\n{pairs}"));
}

fn plan(table: &str, keys: &str, limits: &[&str]) -> String {
    let limits = limits.iter().map(|limit| format!("[[thresholds]]\ncheck = 'recourse'\nmetric = '{limit}\n"));
    format!(
        "[recourse]\ntable = '{table}'\noutcome = 'granted'\nwanted = 1\npeople = 100\n{keys}\n{}",
        limits.collect::<String>()
    )
}

const STEPS: &str = "features.pay = { direction = 'up', step = 1 }\nfeatures.savings = { direction = 'up' }";
/// Under a cost that is no sum, only a grid is searched.
const NO_STEPS: &str = "features.pay = { direction = 'up' }\ncosts = ['tree']\ncomparisons = 'pairs.csv'";

#[test]
fn people_without_a_recourse_make_none_cheaper() {
    let desk = with_lenders();
    let limits = ["cost'\nat_most = 0.6", "distance'\nat_most = 0.6"];
    desk.meets(&plan("fair.csv", STEPS, &limits), "fair");
    desk.misses(&plan("harsh.csv", STEPS, &[limits[0], limits[1], "changed'\nat_most = 1.3"]), "harsh");
    assert!(number(&finding(&desk.table("harsh", "findings"), &[("metric", "cost")])["estimate"]) < 0.6);
}

#[test]
fn a_search_that_gave_up_shows_nothing_either_way() {
    let desk = with_lenders();
    let limits = ["success'\nat_least = 0.8", "none_exists'\nat_most = 0.2"];
    desk.meets(&plan("fair.csv", NO_STEPS, &limits), "fair");
    desk.misses(&plan("harsh.csv", NO_STEPS, &[limits[0], limits[1], "success'\nat_most = 0.8"]), "harsh");
    let stuck = desk.table("harsh", "recourses").iter().filter(|row| row["status"] == "not_found").count();
    assert!(stuck > 30);
    assert_eq!(finding(&desk.table("harsh", "findings"), &[("metric", "success")])["unscored"], stuck);
    desk.meets(&plan("harsh.csv", STEPS, &["success'\nat_most = 0.8", "none_exists'\nat_least = 0.2"]), "proved");
}

#[test]
fn on_a_grid_only_the_plans_own_steps_prove_a_change_least() {
    let desk = with_lenders();
    desk.meets(&plan("fair.csv", STEPS, &["optimal'\nat_least = 0.8"]), "steps");
    desk.misses(&plan("fair.csv", NO_STEPS, &["optimal'\nat_least = 0.8"]), "none").says(3, &["no step for pay"]);
    desk.run(&["verify", "none"]).ok();
    desk.meets(&plan("fair.csv", "features.pay = {}", &["optimal'\nat_least = 0.8"]), "exact");
}

#[test]
fn a_cost_that_follows_a_proxy_depends_on_what_is_protected() {
    let desk = with_lenders();
    for (name, burden) in [("even", 1), ("biased", 3)] {
        compare(&desk, burden);
        let keys = "protected = ['sex']\ncosts = ['additive']\ncomparisons = 'pairs.csv'\n\
                    features.pay = { direction = 'up', max = 41, step = 1 }";
        let plan = plan("fair.csv", keys, &["by_protected'\nat_most = 0.2\nby_group = false"]);
        drop(if burden == 1 { desk.meets(&plan, name) } else { desk.misses(&plan, name) });
    }
}

#[test]
fn rows_that_the_model_does_not_answer_stay_in_the_sample() {
    let Some(model) = shared("models/tabular/german_pipeline_mlp_int64_nozipmap.onnx") else { return };
    let (desk, text) = (Desk::new(), fs::read_to_string(model.with_extension("csv")).unwrap());
    let age = text.lines().next().unwrap().split(',').position(|name| name == "age").unwrap();
    let blank = |(at, line): (usize, &str)| {
        let mut cells: Vec<&str> = line.split(',').collect();
        cells[age] = if at % 3 == 1 { "" } else { cells[age] };
        cells.join(",") + "\n"
    };
    desk.write("whole.csv", &text);
    desk.write("blanks.csv", &text.lines().enumerate().map(blank).collect::<String>());
    let plan = |table: &str| {
        format!(
            "[recourse]\ntable = '{table}'\nmodel = {model:?}\nwanted = '1'\nfeatures.checking_status = {{}}\n\
             features.savings = {{}}\nfeatures.purpose = {{}}\n\
             [[thresholds]]\ncheck = 'recourse'\nmetric = 'success'\nat_least = 0.6"
        )
    };
    desk.meets(&plan("whole.csv"), "whole");
    desk.misses(&plan("blanks.csv"), "blanks");
    let findings = desk.table("blanks", "findings");
    assert_eq!(finding(&findings, &[("metric", "success")])["reason"], "the model gives no answer for this row");
}

#[test]
fn rows_that_cannot_be_read_hide_no_group() {
    let desk = with_lenders();
    let plan = plan("fair.csv", &format!("protected = ['sex']\n{STEPS}"), &["success'\nat_least = 0.6"]);
    desk.meets(&plan, "honest");
    desk.write("fair.csv", &(desk.read("fair.csv") + &"1.5,0,1,2,x,0,too,many\n".repeat(40)));
    desk.misses(&plan, "p").says(5, &["40 rows of the table could not be read"]);
}

#[test]
fn one_stray_row_widens_nobodys_range() {
    let desk = with_lenders();
    desk.write("fair.csv", &(desk.read("fair.csv") + "2000.5,0,0,0,f,1\n"));
    desk.misses(&plan("fair.csv", STEPS, &["cost'\nat_most = 0.1"]), "p");
}
