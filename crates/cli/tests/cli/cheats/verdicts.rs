//! Cheats on the verdict itself, whatever the check.

use crate::support::{Desk, FILM_PLAN};

fn plan(users: &str, limit: &str) -> String {
    format!(
        "{FILM_PLAN}users = {users}\n[faithfulness]\nmethods = ['smallest']\n\
         [[thresholds]]\ncheck = 'faithfulness'\nmetric = 'success'\n{limit}\n"
    )
}

#[test]
fn neither_an_unlocked_plan_nor_a_tiny_sample_ends_with_status_0() {
    let desk = Desk::with_films();
    desk.meets(&plan("40", "at_least = 0.5"), "honest");
    desk.misses(&plan("40", "at_most = 0.1"), "unlocked").says(3, &["Not met"]);
    desk.misses(&plan("4", "at_most = 0.1"), "tiny").says(5, &["Inconclusive"]);
}
