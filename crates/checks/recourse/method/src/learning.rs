//! From a judge's answers to fitted costs, and the tests of both.

use serde::{Deserialize, Serialize};
use whyso_core::{Error, Judged, Outcome, Progress, Result, Sample, Seed, Series, Summary};
use whyso_stats::{BothOrders, Sampling, components};

use crate::{
    Change, ComparisonRow, Comparisons, Cost, CostModel, Learned, PairJudge, Recourse, Task, held_out_accuracy,
    judge::{VARIANTS, trial},
    probes::Probes,
    proxies::{protected_gap, proxies},
    questions,
};

/// With fewer decided comparisons than this a fit is mostly its prior.
const FEW: usize = 200;

/// Who says which of two changes is harder.
pub enum ComparisonSource {
    None,
    Model {
        name: String,
        judge: PairJudge,
        pairs: usize,
        test_questions: usize,
    },
    /// Two changes, and 1 if the first is harder, 0 if the second is, or ½.
    Imported(Vec<([Change; 2], f64)>),
}

/// What all cases share.
#[derive(Serialize, Deserialize)]
pub(crate) struct Fitted {
    pub learned: Learned,
    pub comparisons: Vec<ComparisonRow>,
    pub findings: Vec<(Series, Summary)>,
}

fn series(subject: &str, metric: &str, group: Option<&str>) -> Series {
    Series { subject: subject.into(), metric: metric.into(), group: group.map(Into::into), facets: Default::default() }
}

fn rate<T>(answers: &[Outcome<T>], seed: Seed, value: impl Fn(&T) -> f64) -> Summary {
    let sample: Sample = (0..).zip(answers.iter().map(|answer| answer.as_ref().map(&value))).collect();
    Sampling::independent(seed).rate(&sample)
}

impl Recourse {
    pub fn task(&self, change: &Change) -> Task {
        let person = &self.table.rows[change.row];
        Task { profile: self.space.profile(person), change: self.space.steps(person, &change.target).join(" and ") }
    }

    pub(crate) fn learn(&self, seed: Seed, progress: &dyn Progress) -> Result<Fitted> {
        let (table, space, mut findings) = (&*self.table, &self.space, Vec::new());
        let (mut judged, mut comparisons) = (Comparisons::default(), Vec::new());
        for ([a, b], Judged { score, calls }) in self.ask(seed, progress, &mut findings)? {
            score.value().inspect(|both| judged.push(&a, &b, both.outcome));
            comparisons.push(ComparisonRow {
                row_a: a.row,
                changes_a: space.changes(&table.rows[a.row], &a.target),
                row_b: b.row,
                changes_b: space.changes(&table.rows[b.row], &b.target),
                harder: score.value().map(|both| both.outcome),
                flipped: score.value().filter(|_| !calls.is_empty()).map(|both| both.flipped),
                reason: score.reason().map(Into::into),
                calls,
            });
        }
        let (learns, mut warnings) = (self.costs.iter().any(|&model| model != CostModel::L1), Vec::new());
        if learns {
            warnings = [proxies(table, space), shortcomings(&judged, &comparisons)?].concat();
        }
        let (probes, mut costs) = (Probes::new(table, space, seed.child("probes")), Vec::new());
        let accuracy = |model| held_out_accuracy(model, table, space, &judged, seed);
        let plain = (!judged.duels.is_empty()).then(|| accuracy(CostModel::L1));
        for (done, &model) in (0..).zip(&self.costs) {
            progress.step("Fitting cost models", done, self.costs.len() as u64)?;
            let cost = Cost::fit(model, table, space, &judged.changes, &judged.duels, seed);
            let own = Series::about("cost_model", model.name());
            if let Some(plain) = &plain {
                findings.push((own.of("accuracy"), Summary { baseline: plain.estimate, ..accuracy(model) }));
            }
            let metrics = ["by_feature", "by_start", "by_person"];
            for (metric, value) in metrics.into_iter().zip(probes.principles(&cost)) {
                findings.push((own.of(metric), Sampling::independent(seed).mean(&vec![(0, value)])));
            }
            findings.push((own.of("by_protected"), protected_gap(&probes, &cost)));
            for wish in &self.wishes {
                let granted = Sampling::independent(seed).rate(&wish.granted(&probes, &cost)?);
                findings.push((Series { group: Some(wish.sentence(space)?), ..own.of("wish") }, granted));
            }
            costs.push(cost);
        }
        let curves = probes.curves(&costs);
        let learned = Learned { space: space.clone(), costs, curves, comparisons: judged.duels.len(), warnings };
        Ok(Fitted { learned, comparisons, findings })
    }

    fn ask(
        &self,
        seed: Seed,
        progress: &dyn Progress,
        findings: &mut Vec<(Series, Summary)>,
    ) -> Result<Vec<([Change; 2], Judged<BothOrders>)>> {
        let (name, judge, count, test_questions) = match &self.comparison_source {
            ComparisonSource::None => return Ok(Vec::new()),
            ComparisonSource::Imported(rows) => {
                let once = |outcome: f64| BothOrders { outcome, ties: f64::from(outcome == 0.5), flipped: false };
                let answers: Vec<_> = rows.iter().map(|row| Outcome::Scored(once(row.1))).collect();
                findings.push((series("imported", "ties", None), rate(&answers, seed, |both| both.ties)));
                let judged = answers.into_iter().map(|score| Judged { score, calls: Vec::new() });
                return Ok(rows.iter().map(|row| row.0.clone()).zip(judged).collect());
            }
            ComparisonSource::Model { name, judge, pairs, test_questions } => (name, judge, *pairs, *test_questions),
        };
        let pairs = questions(&self.table, &self.space, count, seed.child("questions"))?;
        let tasks: Vec<_> = pairs.iter().map(|pair| pair.each_ref().map(|change| self.task(change))).collect();
        let judged = judge.compare(&tasks, "Asking which change is harder", progress)?;
        let answers: Vec<_> = judged.iter().map(|judged| judged.score.clone()).collect();
        findings.push((series(name, "ties", None), rate(&answers, seed, |both| both.ties)));
        findings.push((series(name, "flips", None), rate(&answers, seed, |both| both.flipped.into())));
        for (variant, reasoning, principles) in VARIANTS.into_iter().filter(|_| test_questions > 0) {
            let judge = PairJudge { reasoning, principles, custom: String::new(), ..judge.clone() };
            let answers = trial(&judge, test_questions, seed.child("trial"), progress)?;
            let of = |metric| series(name, metric, Some(variant));
            findings.push((of("judge_right"), rate(&answers, seed, |answer| answer.1.into())));
            findings.push((of("ties"), rate(&answers, seed, |answer| answer.0.ties)));
            findings.push((of("flips"), rate(&answers, seed, |answer| answer.0.flipped.into())));
        }
        Ok(pairs.into_iter().zip(judged).collect())
    }
}

/// Warnings about the comparisons, or an error if nothing can be learned from them.
fn shortcomings(judged: &Comparisons, rows: &[ComparisonRow]) -> Result<Vec<String>> {
    let decided = judged.duels.iter().filter(|duel| duel.outcome != 0.5).count();
    if decided == 0 {
        let why = rows.iter().find_map(|row| row.reason.as_deref()).unwrap_or("each is a tie, or flips with the order");
        return Err(Error::unsupported(
            format!("None of the {} comparisons names a harder change: {why}.", rows.len()),
            "Use a stronger judge; or for a small one set `reasoning = false`, and `grading = \"margin\"` on its server.",
        ));
    }
    let mut warnings = Vec::new();
    if decided < FEW {
        warnings.push(format!("Only {decided} comparisons name a harder change, so the learned costs are rough."));
    }
    let parts = components(judged.changes.len(), judged.duels.iter().map(|duel| (duel.first, duel.second)));
    if parts > 1 {
        warnings
            .push(format!("The comparisons fall into {parts} unconnected parts, which weakens the tree above all."));
    }
    Ok(warnings)
}
