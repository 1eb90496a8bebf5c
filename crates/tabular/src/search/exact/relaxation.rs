//! A sum of trees over some alternatives of each feature, and a bound on it that is a sum over features.
//!
//! A tree that depends on one feature is added to that feature's alternatives. Any other is a *factor*, and sends each
//! of its features a message such that the tree never exceeds the sum of its messages. Updating them descends
//! the dual of the integer program's linear relaxation: by MPLP (Globerson and Jaakkola 2007), after which each message
//! is lowered as far as the others allow.

use std::ops::Range;

/// The alternatives of all features stand in one list. A set of one feature's is some runs of places in it.
pub(super) type Runs = Vec<Range<usize>>;

#[derive(Clone, Default)]
pub(super) struct Relaxation {
    pub constant: f64,
    /// For each alternative, what trees of its feature alone add, and that with all messages.
    pub own: Vec<f64>,
    pub gains: Vec<f64>,
    factors: Vec<Factor>,
    parts: Vec<Part>,
    /// A part cuts its feature's alternatives into segments that no split of its tree divides. Each has its first
    /// place and its message here, and one more place closes the part.
    edges: Vec<u32>,
    messages: Vec<f64>,
    /// The sets that leaves ask of a part, as runs of its segments. Set `s` has those from `sets[s]` to `sets[s + 1]`.
    sets: Vec<u32>,
    runs: Vec<[u32; 2]>,
    /// Each leaf's value, and for each of its factor's parts the set that it asks.
    values: Vec<f64>,
    picks: Vec<u32>,
}

#[derive(Clone)]
struct Factor {
    parts: Range<usize>,
    leaves: Range<usize>,
    picks: usize,
}

#[derive(Clone)]
struct Part {
    feature: usize,
    segments: Range<usize>,
    sets: Range<usize>,
}

fn greatest(values: &[f64]) -> f64 {
    values.iter().fold(f64::NEG_INFINITY, |most, &value| larger(most, value))
}

/// Unlike `f64::max`, it is one instruction.
fn larger(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}

impl Relaxation {
    pub fn new(alternatives: usize) -> Self {
        Self { own: vec![0.0; alternatives], gains: vec![0.0; alternatives], sets: vec![0], ..Self::default() }
    }

    /// About the steps that one pass over it takes.
    pub fn size(&self) -> usize {
        self.picks.len() + 2 * self.edges.len() + self.runs.len() + self.own.len()
    }

    /// The places that a pass over it visits in runs.
    pub fn span(&self) -> usize {
        self.parts.iter().map(|part| (self.edges[part.segments.end] - self.edges[part.segments.start]) as usize).sum()
    }

    pub fn has_factors(&self) -> bool {
        !self.factors.is_empty()
    }

    fn runs_of(&self, set: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        self.runs[self.sets[set] as usize..self.sets[set + 1] as usize]
            .iter()
            .map(|run| run[0] as usize..run[1] as usize)
    }

    fn places(&self, segments: Range<usize>) -> Range<usize> {
        self.edges[segments.start] as usize..self.edges[segments.end] as usize
    }

    fn leaves(&self, factor: &Factor) -> impl Iterator<Item = (f64, &[u32])> {
        let picks = self.picks[factor.picks..].chunks_exact(factor.parts.len());
        self.values[factor.leaves.clone()].iter().copied().zip(picks)
    }

    /// Adds a tree. Each part is a feature with its sets, the first of which is all of its alternatives, as places in
    /// the whole list. A leaf has its value, and names a set of each part or leaves the last ones at their first.
    pub fn add<'a>(&mut self, parts: &[(usize, Vec<Runs>)], leaves: impl Iterator<Item = (f64, &'a [usize])>) {
        if parts.is_empty() {
            return self.constant += leaves.map(|leaf| leaf.0).sum::<f64>();
        }
        let (first_part, first_leaf, picks) = (self.parts.len(), self.values.len(), self.picks.len());
        for (feature, sets) in parts {
            let mut edges: Vec<usize> = sets.iter().flatten().flat_map(|run| [run.start, run.end]).collect();
            edges.sort_unstable();
            edges.dedup();
            let (first, first_set) = (self.edges.len(), self.sets.len() - 1);
            let segment = |place: usize| (first + edges.partition_point(|&edge| edge < place)) as u32;
            for set in sets {
                self.runs.extend(set.iter().map(|run| [segment(run.start), segment(run.end)]));
                self.sets.push(self.runs.len() as u32);
            }
            self.edges.extend(edges.iter().map(|&edge| edge as u32));
            let (segments, sets) = (first..self.edges.len() - 1, first_set..self.sets.len() - 1);
            self.parts.push(Part { feature: *feature, segments, sets });
        }
        self.messages.resize(self.edges.len(), 0.0);
        for (value, sets) in leaves {
            self.values.push(value);
            let sets = self.parts[first_part..].iter().zip(sets.iter().chain(std::iter::repeat(&0)));
            self.picks.extend(sets.map(|(part, set)| (part.sets.start + set) as u32));
        }
        self.factors.push(Factor { parts: first_part..self.parts.len(), leaves: first_leaf..self.values.len(), picks });
    }

    /// The same sum over other alternatives, each of which is or lies within the one that `sources` names. Those are
    /// in order. Leaves out of reach are dropped, and messages are kept.
    pub fn over(&self, sources: &[usize]) -> Self {
        let mut before = vec![0_u32; self.own.len() + 1];
        sources.iter().for_each(|&source| before[source + 1] += 1);
        (1..before.len()).for_each(|at| before[at] += before[at - 1]);
        let mut new = Self::new(sources.len());
        (new.constant, new.own) = (self.constant, sources.iter().map(|&source| self.own[source]).collect());

        let edges: Vec<u32> = self.edges.iter().map(|&edge| before[edge as usize]).collect();
        let count = |set: usize| self.runs_of(set).map(|run| edges[run.end] - edges[run.start]).sum::<u32>();
        let counts: Vec<u32> = (0..self.sets.len() - 1).map(count).collect();
        // First whether a set is asked by a leaf within reach and a segment begins or ends one, and then their new places.
        let (mut sets, mut segments) = (vec![0_u32; counts.len()], vec![0_u32; edges.len()]);
        let (mut leaves, mut parts) = (Vec::new(), Vec::new());
        for factor in &self.factors {
            leaves.clear();
            leaves.extend(self.leaves(factor).filter(|leaf| leaf.1.iter().all(|&set| counts[set as usize] > 0)));
            leaves.iter().flat_map(|leaf| leaf.1).for_each(|&set| sets[set as usize] = 1);
            parts.clear();
            parts.extend(self.parts[factor.parts.clone()].iter().enumerate().filter(|(_, part)| {
                let all = edges[part.segments.end] - edges[part.segments.start];
                part.sets.clone().any(|set| sets[set] == 1 && counts[set] < all)
            }));
            match parts[..] {
                [] => new.constant += leaves.iter().map(|leaf| leaf.0).sum::<f64>(),
                [(at, _)] => {
                    for (value, run) in
                        leaves.iter().flat_map(|leaf| self.runs_of(leaf.1[at] as usize).map(|run| (leaf.0, run)))
                    {
                        new.own[edges[run.start] as usize..edges[run.end] as usize]
                            .iter_mut()
                            .for_each(|own| *own += value);
                    }
                }
                _ => {
                    let (first_part, first_leaf, picks) = (new.parts.len(), new.values.len(), new.picks.len());
                    parts.iter().for_each(|(_, part)| new.copy(self, part, &edges, &mut sets, &mut segments));
                    for (value, own) in &leaves {
                        new.values.push(*value);
                        new.picks.extend(parts.iter().map(|&(at, _)| sets[own[at] as usize]));
                    }
                    let (parts, leaves) = (first_part..new.parts.len(), first_leaf..new.values.len());
                    new.factors.push(Factor { parts, leaves, picks });
                }
            }
        }
        let mut gains = new.own.clone();
        for segment in new.parts.iter().flat_map(|part| part.segments.clone()) {
            gains[new.places(segment..segment + 1)].iter_mut().for_each(|gain| *gain += new.messages[segment]);
        }
        Self { gains, ..new }
    }

    /// Takes over a part with only the sets that are marked, and the edges that those need.
    fn copy(&mut self, old: &Self, part: &Part, edges: &[u32], sets: &mut [u32], segments: &mut [u32]) {
        let asked = part.sets.clone().filter(|&set| sets[set] == 1);
        for run in asked.flat_map(|set| old.runs_of(set)).filter(|run| edges[run.start] < edges[run.end]) {
            (segments[run.start], segments[run.end]) = (1, 1);
        }
        let (first, first_set) = (self.edges.len(), self.sets.len() - 1);
        for segment in part.segments.start..=part.segments.end {
            let is_same = self.edges.len() > first && self.edges.last() == Some(&edges[segment]);
            if is_same {
                self.messages.pop();
            } else if segments[segment] == 1 {
                self.edges.push(edges[segment]);
            }
            self.messages.resize(self.edges.len(), old.messages[segment]);
            segments[segment] = self.edges.len().saturating_sub(1) as u32;
        }
        for set in part.sets.clone() {
            if sets[set] == 1 {
                let runs = old.runs_of(set).filter(|run| edges[run.start] < edges[run.end]);
                self.runs.extend(runs.map(|run| [segments[run.start], segments[run.end]]));
                sets[set] = self.sets.len() as u32 - 1;
                self.sets.push(self.runs.len() as u32);
            }
        }
        let (segments, sets) = (first..self.edges.len() - 1, first_set..self.sets.len() - 1);
        self.parts.push(Part { feature: part.feature, segments, sets });
    }

    /// Updates every message so as to lower the most that the gains can be, less these charges. From then on the
    /// constant and the gains of a choice are at least its sum.
    pub fn tighten(&mut self, charges: &[f64]) {
        let (mut worth, mut messages) = (std::mem::take(&mut self.gains), std::mem::take(&mut self.messages));
        worth.iter_mut().zip(charges).for_each(|(worth, charge)| *worth -= charge);
        // What each segment counts for, the most of that in each set, and the most that goes with either in a leaf.
        let (mut counts, mut with) = (vec![0.0; self.edges.len()], vec![0.0; self.edges.len()]);
        let (mut set_counts, mut set_with) = (vec![0.0; self.sets.len()], vec![0.0; self.sets.len()]);
        let mut totals = Vec::new();
        for factor in &self.factors {
            let (parts, width) = (&self.parts[factor.parts.clone()], factor.parts.len());
            let picks = |at: usize| self.picks[factor.picks + at..].iter().step_by(width).map(|&set| set as usize);
            // Brings the leaves' totals up to date with what a part's segments count for.
            let count = |at: usize, counts: &[f64], set_counts: &mut [f64], changes: &mut [f64], totals: &mut [f64]| {
                for set in parts[at].sets.clone() {
                    let most = self.runs_of(set).fold(f64::MIN, |most, run| larger(most, greatest(&counts[run])));
                    changes[set] = most - std::mem::replace(&mut set_counts[set], most);
                }
                totals.iter_mut().zip(picks(at)).for_each(|(total, set)| *total += changes[set]);
            };
            let accompany = |at: usize, totals: &[f64], set_counts: &[f64], set_with: &mut [f64], with: &mut [f64]| {
                set_with[parts[at].sets.clone()].fill(f64::MIN);
                with[parts[at].segments.clone()].fill(f64::MIN);
                totals.iter().zip(picks(at)).for_each(|(&total, set)| set_with[set] = larger(set_with[set], total));
                for set in parts[at].sets.clone() {
                    let rest = set_with[set] - set_counts[set];
                    self.runs_of(set).for_each(|run| with[run].iter_mut().for_each(|with| *with = larger(*with, rest)));
                }
            };
            totals.clear();
            totals.extend(&self.values[factor.leaves.clone()]);
            for (at, part) in parts.iter().enumerate() {
                for segment in part.segments.clone() {
                    counts[segment] = greatest(&worth[self.places(segment..segment + 1)]) - messages[segment];
                }
                count(at, &counts, &mut set_counts, &mut set_with, &mut totals);
            }
            // Each feature gets an equal share of the best totals. From here on, a segment counts for minus its message.
            for (at, part) in parts.iter().enumerate().skip(1) {
                accompany(at, &totals, &set_counts, &mut set_with, &mut with);
                part.segments
                    .clone()
                    .for_each(|segment| counts[segment] -= (counts[segment] + with[segment]) / width as f64);
            }
            (1..width).for_each(|at| count(at, &counts, &mut set_counts, &mut set_with, &mut totals));
            for (at, part) in parts.iter().enumerate() {
                accompany(at, &totals, &set_counts, &mut set_with, &mut with);
                for segment in part.segments.clone() {
                    let change = with[segment] - std::mem::replace(&mut messages[segment], with[segment]);
                    worth[self.places(segment..segment + 1)].iter_mut().for_each(|worth| *worth += change);
                    counts[segment] = -with[segment];
                }
                if at + 1 < width {
                    count(at, &counts, &mut set_counts, &mut set_with, &mut totals);
                }
            }
        }
        worth.iter_mut().zip(charges).for_each(|(worth, charge)| *worth += charge);
        (self.gains, self.messages) = (worth, messages);
    }

    /// The sum for a choice of one place for each feature, and for each alternative what taking it instead would add.
    pub fn around(&self, choice: &[usize], starts: &[usize]) -> (f64, Vec<f64>) {
        let (mut sum, mut changes) = (self.constant, self.own.clone());
        let mut holds = vec![false; self.sets.len()];
        for factor in &self.factors {
            let parts = &self.parts[factor.parts.clone()];
            for part in parts {
                let has = |set: usize| self.runs_of(set).any(|run| self.places(run).contains(&choice[part.feature]));
                part.sets.clone().for_each(|set| holds[set] = has(set));
            }
            for (value, sets) in self.leaves(factor) {
                let misses = sets.iter().filter(|&&set| !holds[set as usize]).count();
                sum += if misses == 0 { value } else { 0.0 };
                for &set in sets.iter().filter(|&&set| misses == usize::from(!holds[set as usize])) {
                    for run in self.runs_of(set as usize) {
                        changes[self.places(run)].iter_mut().for_each(|change| *change += value);
                    }
                }
            }
        }
        for (&place, ends) in choice.iter().zip(starts.windows(2)) {
            let now = changes[place];
            changes[ends[0]..ends[1]].iter_mut().for_each(|change| *change -= now);
            sum += self.own[place];
        }
        (sum, changes)
    }

    /// Marks each place that some factor tells from the one before it.
    pub fn mark_edges(&self, is_edge: &mut [bool]) {
        self.edges.iter().for_each(|&edge| is_edge[edge as usize] = true);
    }
}
