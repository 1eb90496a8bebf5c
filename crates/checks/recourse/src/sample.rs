//! The sample's loan applicants, and a judge of their efforts. Both are simulated.

use std::fmt::Write;

use rand::Rng;
use whyso_core::{Result, Seed, Silent};
use whyso_project::write_once;
use whyso_recourse::{Change, questions};

use crate::{applicants::Applicants, plan::RecoursePlan};

const APPLICANTS: usize = 1500;
const COMPARISONS: usize = 1500;
const SCHOOLING: [&str; 3] = ["school", "college", "university"];

pub(crate) fn write(plan: &RecoursePlan, seed: Seed) -> Result<()> {
    write_once(&plan.table, || Ok(table_csv(seed)))?;
    plan.comparisons.iter().try_for_each(|path| write_once(path, || comparisons_csv(plan, seed)))
}

fn table_csv(seed: Seed) -> String {
    let mut random = seed.child("applicants").random();
    let mut csv = String::from("income,savings,debt,education,dependants,age,sex,repaid\n");
    for _ in 0..APPLICANTS {
        let (schooling, sex) = (random.random_range(0..3_u32), random.random_range(0..2_u32));
        let income = 2 * (8 + 3 * schooling + 2 * sex + random.random_range(0..20));
        let (savings, debt) = (random.random_range(0..=20_u32), random.random_range(0..=20_u32));
        let (dependants, age) = (random.random_range(0..4_u32), random.random_range(21..66));
        let merit =
            0.09 * f64::from(income) + 0.15 * f64::from(savings) - 0.17 * f64::from(debt) + 0.5 * f64::from(schooling);
        let repaid = random.random_bool(1.0 / (1.0 + (4.2 + 0.2 * f64::from(dependants) - merit).exp()));
        let _ = writeln!(
            csv,
            "{},{},{},{},{dependants},{age},{},{}",
            1000 * income,
            1000 * savings,
            1000 * debt,
            SCHOOLING[schooling as usize],
            ["female", "male"][sex as usize],
            if repaid { "yes" } else { "no" }
        );
    }
    csv
}

/// The planted cost: a rise in pay is dear, and dearer from low pay; saving and repaying get harder
/// with each dependant; and study is dearest. The judge is noisy.
fn comparisons_csv(plan: &RecoursePlan, seed: Seed) -> Result<String> {
    let Applicants { table, space, .. } =
        Applicants::read(&RecoursePlan { comparisons: None, ..plan.clone() }, seed, &Silent)?;
    let effort = |change: &Change| {
        let (before, after) = (&table.rows[change.row], space.apply(&table.rows[change.row], &change.target));
        let schooling = |person: &[f64]| SCHOOLING.iter().position(|&level| level == table.fields[3].text(person[3]));
        9.0 * (after[0] / before[0]).ln()
            + (0.5 + 0.5 * before[4]) * ((after[1] - before[1]) + 0.8 * (before[2] - after[2])) / 3000.0
            + 3.5 * schooling(&after).zip(schooling(before)).map_or(0, |(after, before)| after - before) as f64
    };
    let side = |change: &Change| {
        let moves = space
            .moves(&table.rows[change.row], &change.target)
            .map(|(feature, to)| (&table.fields[feature.column], to));
        format!(
            "{},{}",
            change.row,
            moves.map(|(field, to)| format!("{}={}", field.name, field.text(to))).collect::<Vec<_>>().join("; ")
        )
    };
    let (mut csv, mut random) =
        (String::from("row_a,changes_a,row_b,changes_b,harder\n"), seed.child("judge").random());
    for [a, b] in questions(&table, &space, COMPARISONS, seed)? {
        let harder = if random.random_bool(1.0 / (1.0 + (effort(&b) - effort(&a)).exp())) { "a" } else { "b" };
        let _ = writeln!(csv, "{},{},{harder}", side(&a), side(&b));
    }
    Ok(csv)
}
