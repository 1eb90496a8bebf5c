//! How a method asks the model about edits of one history: by the fast path where the model has
//! one, in batches of bounded size, and counting its queries.

use std::cell::{Cell, OnceCell, RefCell};

use ndarray::{Array2, ArrayView2, Axis};
use whyso_core::{Error, Item, Output, Recommender, Result, Structure, Weights};
use whyso_recommenders::{DensePath, Encoded};

use crate::{Goal, Recommendation, Removal, Rule, Status, answers::Answers, recommendation::best};

/// Scores held at once: 16 MB.
const BATCH_SCORES: usize = 1 << 22;
const BATCH_ROWS: usize = 96;
/// How far the fast path may be from the model, as a share of the scores' size. Closer calls go to the model.
const ROUNDING: f32 = 2e-5;
/// Runtimes approximate the sigmoid, and may swap two outputs that are this close.
const SIGMOID_ROUNDING: f32 = 4e-7;

pub(crate) struct Probe<'a> {
    pub model: &'a dyn Recommender,
    pub dense: Option<&'a DensePath>,
    pub goal: Goal,
    pub recommendation: &'a Recommendation,
    pub state: State,
}

#[derive(Default)]
pub(crate) struct State {
    on_model: bool,
    queries: Cell<usize>,
    answers: Option<RefCell<Answers>>,
    encoded: OnceCell<Encoded>,
    /// An item-to-item model's scores, wide enough that subtracting a row undoes adding it.
    sums: OnceCell<Vec<f64>>,
}

impl<'a> Probe<'a> {
    /// A probe with its own count that takes no fast path.
    pub fn on_model(&self) -> Self {
        Self { dense: None, state: State { on_model: true, ..State::default() }, ..*self }.remembering()
    }

    /// Where there is no fast path, it then asks nothing twice, and scans only the head of each row.
    pub fn remembering(mut self) -> Self {
        self.state.answers = (!self.has_fast_path()).then(|| RefCell::new(Answers::new(&self)));
        self
    }

    pub fn queries(&self) -> usize {
        self.state.queries.get()
    }

    /// Counts work done without this probe, such as gradients.
    pub fn count(&self, queries: usize) {
        self.state.queries.set(self.state.queries.get() + queries);
    }

    /// The model's output for the target on any histories.
    pub fn outputs(&self, histories: &[Vec<Item>]) -> Result<Vec<f32>> {
        self.count(histories.len());
        let mut outputs = Vec::with_capacity(histories.len());
        for batch in histories.chunks(self.batch()) {
            let batch: Vec<&[Item]> = batch.iter().map(Vec::as_slice).collect();
            let scores = match self.dense {
                Some(dense) => flat(dense.score(&batch)),
                None => ask(self.model, &batch)?,
            };
            outputs.extend(scores.chunks_exact(self.model.items()).map(|row| row[self.recommendation.target as usize]));
        }
        Ok(outputs)
    }

    /// The model's own output for the target on rows of one weight an item.
    pub fn outputs_weighted(&self, weights: ArrayView2<'_, f32>) -> Result<Vec<f32>> {
        self.count(weights.nrows());
        let mut outputs = Vec::with_capacity(weights.nrows());
        for batch in weights.axis_chunks_iter(Axis(0), self.batch()) {
            outputs.extend(self.model.score_weights(batch)?.column(self.recommendation.target as usize));
        }
        Ok(outputs)
    }

    /// Visits a row of scores for each removal of distinct items of the history. The rows rank as
    /// the model's outputs do, and [`Self::finish`] turns one into them. What is off a top N's list
    /// scores just below it, so that differences are finite.
    pub fn scan(&self, removals: &[impl AsRef<[Item]>], mut visit: impl FnMut(usize, &mut [f32])) -> Result<()> {
        self.count(if self.state.answers.is_some() { 0 } else { removals.len() });
        for (first, batch) in (0..).step_by(self.batch()).zip(removals.chunks(self.batch())) {
            let batch = batch.iter().map(AsRef::as_ref);
            let mut scores = match (self.dense, self.structure()) {
                (Some(dense), _) => {
                    dense.logits(&dense.pass(batch.map(|removed| self.encode(dense, removed)).collect()))
                }
                (None, Structure::ItemToItem(weights)) => {
                    batch.map(|removed| self.subtract(weights, removed)).collect::<Vec<_>>().concat()
                }
                (None, _) => match &self.state.answers {
                    Some(answers) => answers.borrow_mut().rows(self, &batch.collect::<Vec<_>>())?,
                    None => self.ask_without(&batch.collect::<Vec<_>>())?,
                },
            };
            for (at, row) in (first..).zip(scores.chunks_exact_mut(self.model.columns())) {
                if self.model.top_n().is_some() || self.state.answers.is_some() {
                    raise_to_floor(row);
                }
                visit(at, row);
            }
        }
        Ok(())
    }

    /// The model's own rows for these removals, end to end. They are not counted.
    pub fn ask_without(&self, removals: &[&[Item]]) -> Result<Vec<f32>> {
        let kept: Vec<Vec<Item>> = removals.iter().map(|removed| self.recommendation.without(removed)).collect();
        let kept: Vec<&[Item]> = kept.iter().map(Vec::as_slice).collect();
        match self.goal.rule {
            Rule::Strict => ask_excluding(self.model, &kept, &vec![&self.recommendation.history[..]; kept.len()]),
            Rule::Paper => ask_excluding(self.model, &kept, &kept),
        }
    }

    pub fn finish(&self, row: &mut [f32]) {
        if let Some(dense) = self.dense {
            dense.finish(row);
        }
    }

    /// The target's rank, from 1, in the scores that `removed` gave.
    pub fn rank_in(&self, row: &[f32], removed: &[Item]) -> usize {
        1 + self.recommendation.rivals_above(row, row[self.recommendation.target as usize], self.returned(removed))
    }

    /// The target's lead over its k-th rival, in the scores that `removed` gave.
    pub fn lead(&self, row: &[f32], removed: &[Item]) -> f32 {
        let mut hidden = self.recommendation.seen.clone();
        self.returned(removed).iter().for_each(|&item| hidden[item as usize] = false);
        hidden[self.recommendation.target as usize] = true;
        let rival = best(row, &hidden, self.goal.top_k)[self.goal.top_k - 1];
        row[self.recommendation.target as usize] - row[rival as usize]
    }

    /// False only if the model itself would keep the target in the top k, given a row of [`Self::scan`].
    pub fn may_leave(&self, row: &[f32], removed: &[Item]) -> bool {
        let level = row[self.recommendation.target as usize];
        if !self.has_fast_path() {
            return self.rank_in(row, removed) > self.goal.top_k;
        }
        let lowered = level - self.rounding(level);
        // The target itself is now among those counted.
        self.recommendation.rivals_above(row, lowered, self.returned(removed)) > self.goal.top_k
    }

    /// How far a score of [`Self::scan`] near `level` may be from what the model itself would make it.
    pub fn rounding(&self, level: f32) -> f32 {
        match self.structure() {
            Structure::Opaque => 0.0,
            Structure::ItemToItem(_) => ROUNDING * level.abs().max(1e-2),
            Structure::Dense(network) => {
                // Where the sigmoid is flat, a small error in it stands for a large one in the logit.
                let flatness =
                    if network.output == Output::Sigmoid { 2.0 + 2.0 * level.abs().min(30.0).cosh() } else { 0.0 };
                ROUNDING * level.abs().max(1.0) + SIGMOID_ROUNDING * flatness
            }
        }
    }

    /// The target's rank on the model itself, if it has left the top k.
    pub fn confirm(&self, removed: &[Item]) -> Result<Option<usize>> {
        let rank = match &self.state.answers {
            Some(answers) => answers.borrow_mut().rank(self, removed)?,
            None => {
                self.count(1);
                self.rank_in(&self.ask_without(&[removed])?, removed)
            }
        };
        Ok((rank > self.goal.top_k).then_some(rank))
    }

    /// The first of the removals that the model itself confirms.
    pub fn first_to_leave(&self, removals: &[impl AsRef<[Item]>]) -> Result<Option<Removal>> {
        let mut leaving = Vec::new();
        self.scan(removals, |at, row| {
            let removed = removals[at].as_ref();
            if self.may_leave(row, removed) {
                leaving.push((removed, self.rank_in(row, removed)));
            }
        })?;
        for (removed, rank) in leaving {
            if let Some(rank) =
                if self.has_fast_path() || self.state.answers.is_some() { self.confirm(removed)? } else { Some(rank) }
            {
                return Ok(Some(Removal::found(removed.to_vec(), rank)));
            }
        }
        Ok(None)
    }

    /// Removes the history's items in the order of `ranking` until the target leaves, or the cap is met.
    pub fn remove_in_order(&self, ranking: Vec<Item>) -> Result<Removal> {
        let prefixes: Vec<&[Item]> =
            (1..=ranking.len().min(self.goal.max_removals)).map(|size| &ranking[..size]).collect();
        let removal = prefixes.chunks(12).find_map(|batch| self.first_to_leave(batch).transpose()).transpose()?;
        Ok(Removal { ranking: Some(ranking), ..removal.unwrap_or(Removal::empty(Status::NotFound)) })
    }

    /// The latest of `items` that can matter, with `slack` more for those that removals would draw in.
    pub fn in_window<'r>(&self, items: &'r [Item], slack: usize) -> &'r [Item] {
        // Under the paper's rule an older item still counts, as a rival.
        let window = self.model.window().filter(|_| self.goal.rule == Rule::Strict);
        &items[window.map_or(0, |window| items.len().saturating_sub(window + slack))..]
    }

    /// How many of the history's items can matter alone.
    pub fn reach(&self) -> usize {
        self.in_window(&self.recommendation.history, 0).len()
    }

    /// The removed items that now compete with the target.
    pub fn returned<'r>(&self, removed: &'r [Item]) -> &'r [Item] {
        if self.goal.rule == Rule::Paper { removed } else { &[] }
    }

    fn structure(&self) -> Structure<'a> {
        if self.state.on_model { Structure::Opaque } else { self.model.structure() }
    }

    pub fn has_fast_path(&self) -> bool {
        !matches!(self.structure(), Structure::Opaque)
    }

    /// The history without `removed`, by subtraction unless adding up the rest is less work.
    pub fn encode(&self, dense: &DensePath, removed: &[Item]) -> Encoded {
        let history = &self.recommendation.history;
        if 2 * removed.len() > history.len() {
            return dense.encode(&self.recommendation.without(removed));
        }
        dense.edited(self.state.encoded.get_or_init(|| dense.encode(history)), removed, &[])
    }

    fn subtract(&self, weights: Weights<'_>, removed: &[Item]) -> Vec<f32> {
        let add = |mut sums: Vec<f64>, items: &[Item], sign: f64| {
            for &item in items {
                weights.add_row(item, &mut sums, |sum, weight| *sum += sign * f64::from(weight));
            }
            sums
        };
        let (history, zeros) = (&self.recommendation.history, || vec![0.0; weights.items()]);
        let sums = if 2 * removed.len() > history.len() {
            add(zeros(), &self.recommendation.without(removed), 1.0)
        } else {
            add(self.state.sums.get_or_init(|| add(zeros(), history, 1.0)).clone(), removed, -1.0)
        };
        sums.into_iter().map(|sum| sum as f32).collect()
    }

    fn batch(&self) -> usize {
        (BATCH_SCORES / self.model.items().max(1)).clamp(1, BATCH_ROWS)
    }
}

/// The model's own rows of scores, end to end.
pub(crate) fn ask(model: &dyn Recommender, histories: &[&[Item]]) -> Result<Vec<f32>> {
    checked(model.score(histories)?, (histories.len(), model.items()))
}

/// The same for a ranking that leaves `excluded[n]` out, with a top N's spare columns.
pub(crate) fn ask_excluding(model: &dyn Recommender, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Vec<f32>> {
    checked(model.score_excluding(histories, excluded)?, (histories.len(), model.columns()))
}

fn checked(scores: Array2<f32>, shape: (usize, usize)) -> Result<Vec<f32>> {
    if scores.dim() != shape {
        return Err(Error::internal(format!("a model gave {:?} scores for {} histories", scores.dim(), shape.0)));
    }
    Ok(flat(scores))
}

/// Puts minus infinity just below the least other score, which changes no rank.
fn raise_to_floor(row: &mut [f32]) {
    let least = row.iter().copied().filter(|score| score.is_finite()).reduce(f32::min);
    let floor = least.map_or(0.0, f32::next_down);
    row.iter_mut().for_each(|score| *score = score.max(floor));
}

fn flat(table: Array2<f32>) -> Vec<f32> {
    table.as_slice().map_or_else(|| table.iter().copied().collect(), <[f32]>::to_vec)
}
