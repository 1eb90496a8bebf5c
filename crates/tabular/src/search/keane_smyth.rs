//! The search of Keane and Smyth (2020). Pairs of real people with opposite decisions who differ
//! in at most two columns are precedents. Those nearest to the person are copied, and the cheapest
//! copy that wins is the answer.

use rand::seq::SliceRandom;
use whyso_core::{Profile, Result, Seed, Table};

use super::Problem;
use crate::{
    decision::Ruling,
    space::{Scale, Space, moments, same},
};

/// The most people of each decision among whom pairs are sought.
const SAMPLED: usize = 2000;
const NEAREST: usize = 100;
/// Numbers within this share of their standard deviation count as the same.
const TOLERANCE: f64 = 0.2;

#[derive(Default)]
pub struct Precedents {
    /// The columns compared, each with its standard deviation, or 0 for a category.
    columns: Vec<(usize, f64)>,
    /// The refused one of each pair, and the other's values of the features in which they differ.
    pairs: Vec<(Profile, Vec<(usize, f64)>)>,
    /// The person whose decision was the closest call.
    pub(super) borderline: Option<Profile>,
}

impl Precedents {
    /// Without the pairs, which only this search needs.
    pub fn borderline(table: &Table, rulings: &[Ruling]) -> Self {
        let answered = table.rows.iter().zip(rulings).filter(|(_, ruling)| !ruling.chance.is_nan());
        let closest = answered.min_by(|a, b| a.1.margin.abs().total_cmp(&b.1.margin.abs()));
        Self { borderline: closest.map(|(person, _)| person.clone()), ..Self::default() }
    }

    pub fn gather(table: &Table, space: &Space, rulings: &[Ruling], seed: Seed) -> Self {
        let deviation = |column: usize| if table.fields[column].is_category() { 0.0 } else { moments(table, column).1 };
        let follows =
            |column: usize| space.features.iter().flat_map(|feature| &feature.links).any(|link| link.column == column);
        let columns: Vec<_> = space.shown.iter().filter(|&&at| !follows(at)).map(|&at| (at, deviation(at))).collect();
        let mut order: Vec<usize> = (0..table.rows.len()).filter(|&row| !rulings[row].chance.is_nan()).collect();
        order.shuffle(&mut seed.random());
        let [refused, accepted] = [false, true].map(|accepted| {
            let rows = order.iter().filter(|&&row| rulings[row].accepted == accepted);
            rows.take(SAMPLED).map(|&row| &table.rows[row]).collect::<Vec<_>>()
        });
        let mut pairs = Vec::new();
        for one in refused {
            let copies = accepted.iter().filter_map(|other| {
                let differs = |&&(at, deviation): &&(usize, f64)| {
                    !(same(one[at], other[at]) || (one[at] - other[at]).abs() <= TOLERANCE * deviation)
                };
                columns.iter().filter(differs).nth(2).is_none().then(|| {
                    let feature = |&(column, _): &(usize, f64)| {
                        Some((space.features.iter().position(|feature| feature.column == column)?, other[column]))
                    };
                    columns.iter().filter(differs).filter_map(feature).collect::<Vec<_>>()
                })
            });
            pairs.extend(copies.filter(|copy| !copy.is_empty()).take(10).map(|copy| (one.clone(), copy)));
        }
        Self { columns, pairs, ..Self::borderline(table, rulings) }
    }

    pub(super) fn search(&self, problem: &Problem<'_>) -> Result<Option<Vec<f64>>> {
        let apart = |other: &Profile| -> f64 {
            let gap = |&(at, deviation): &(usize, f64)| match (problem.person[at] - other[at]).abs() / deviation {
                _ if same(problem.person[at], other[at]) => 0.0,
                gap if gap.is_finite() => gap,
                _ => 1.0,
            };
            self.columns.iter().map(gap).sum()
        };
        let mut nearest: Vec<_> = self.pairs.iter().map(|(refused, copy)| (apart(refused), copy)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (start, chains) = (problem.space.start(problem.person), problem.chains());
        let copied = |copy: &Vec<(usize, f64)>| {
            let mut target = start.clone();
            for &(at, wanted) in copy {
                let mut legal = chains[at].iter().flatten().chain([&start[at]]).copied();
                target[at] = match problem.space.features[at].scale {
                    Scale::Number { .. } => legal.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))?,
                    _ => legal.find(|&value| value == wanted)?,
                };
            }
            let moves = problem.space.moves(problem.person, &target).count();
            (moves > 0).then_some(target)
        };
        let targets: Vec<_> =
            nearest.iter().filter_map(|pair| copied(pair.1)).take(NEAREST.min(problem.budget)).collect();
        let rulings = problem.rule(&targets)?;
        let winning = targets.into_iter().zip(rulings).filter(|pair| pair.1.accepted).map(|pair| pair.0);
        Ok(winning.min_by(|a, b| (problem.price)(a).total_cmp(&(problem.price)(b))))
    }
}
