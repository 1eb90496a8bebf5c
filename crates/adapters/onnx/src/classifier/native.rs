//! A graph's ensemble, scored by Whyso itself. It is trusted only once it has agreed with ONNX Runtime, and a row
//! whose decision could turn on rounding is still put to that.

use std::sync::Arc;

use whyso_core::{Answers, Profile, Scoring};
use whyso_trees::{Ensemble, Link, Scorer};

/// Times a score's size if that is above 1, how far the two may differ.
const TOLERANCE: f64 = 2e-5;
const MIXED: usize = 1000;

pub(super) struct Native {
    pub scorer: Scorer,
    gives_labels: bool,
    threshold: Option<f64>,
}

pub(super) fn is_near(first: f64, second: f64, tolerance: f64) -> bool {
    (first - second).abs() <= tolerance * first.abs().max(1.0)
}

/// Some of these rows, and rows that take each column from another, to reach the leaves that real people don't.
pub(super) fn probes(rows: &[&Profile]) -> Vec<Profile> {
    let mixed = |at: usize| {
        let from = |column: usize| rows[(at * (2 * column + 1) * 7919 + column * 104_729) % rows.len()][column];
        (0..rows[0].len()).map(from).collect()
    };
    rows.iter().map(|&row| row.clone()).chain((0..MIXED).map(mixed)).collect()
}

impl Native {
    /// The ensemble under the first link with which it gives these answers.
    pub fn agreeing(
        ensemble: Ensemble,
        scoring: Scoring,
        threshold: Option<f64>,
        (rows, theirs): (&[Profile], &Answers),
    ) -> Option<Self> {
        let count = ensemble.trees.iter().filter(|tree| tree.output == 0 && tree.nodes.len() > 1).count().max(1);
        let (outputs, classes) = (ensemble.outputs, ensemble.classes());
        let mut scorer = Scorer::new(Arc::new(ensemble));
        let sums = scorer.sums(rows);
        let links: &[Link] = match scoring {
            Scoring::Probabilities => &[Link::Logistic, Link::Softmax, Link::Share],
            Scoring::Raw => &[Link::Raw],
            Scoring::Labels => &[],
        };
        // A softmax over two mirrored sums doubles them, and a forest may take the mean.
        for (link, scale) in links.iter().flat_map(|&link| [1.0, 2.0, 1.0 / count as f64].map(|scale| (link, scale))) {
            scorer.relink(link, scale);
            let mut own = Vec::new();
            sums.chunks(outputs).for_each(|sums| scorer.ensemble().score(sums, &mut own));
            let answered = || {
                let rows = own.chunks(classes).zip(theirs.scores.chunks(classes)).enumerate();
                rows.filter(|(_, (_, theirs))| !theirs[0].is_nan())
            };
            let agrees = |(row, (own, scores)): (usize, (&[f64], &[f64]))| {
                let (label, is_close) = likeliest(own);
                own.iter().zip(scores).all(|(&own, &score)| is_near(own, score, TOLERANCE))
                    && theirs.decided.as_ref().is_none_or(|decided| is_close || decided[row] == label)
            };
            if answered().next().is_some() && answered().all(agrees) {
                return Some(Self { scorer, gives_labels: theirs.decided.is_some(), threshold });
            }
        }
        None
    }

    /// With the rows that are too close to call.
    pub fn answers(&self, rows: &[Profile]) -> (Answers, Vec<usize>) {
        let (scores, mut decided, mut close) = (self.scorer.scores(rows), Vec::with_capacity(rows.len()), Vec::new());
        for (row, scores) in scores.chunks(self.scorer.ensemble().classes()).enumerate() {
            let (label, is_close) = likeliest(scores);
            let is_at = |threshold: f64| scores.iter().any(|&score| is_near(score, threshold, TOLERANCE));
            decided.push(label);
            close.extend(self.threshold.map_or(is_close, is_at).then_some(row));
        }
        (Answers { scores, decided: self.gives_labels.then_some(decided) }, close)
    }
}

/// The class with the highest score, and whether another all but ties with it.
fn likeliest(scores: &[f64]) -> (usize, bool) {
    let best = (1..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best });
    (best, (0..scores.len()).any(|at| at != best && is_near(scores[at], scores[best], 2.0 * TOLERANCE)))
}
