//! Scores rows without walking the trees, after QuickScorer (Lucchese et al. 2015).
//!
//! A tree's leaves are the bits of a word, from left to right, and a split that fails clears those on its left. The
//! lowest bit that remains is the row's leaf. All that one column clears depends only on the *cell* between two cuts
//! in which its value lies, so it is worked out beforehand for a block of trees, and a row takes one vector AND for
//! each column. A tree with more leaves than bits has its top done so, and the rest walked.

use std::{
    collections::BTreeMap,
    ops::{AddAssign, BitAndAssign},
    sync::Arc,
};

use crate::{Ensemble, Input, Link, Node, Split, Tree, in_order};

/// Trees in a block.
const LANES: usize = 64;
/// Rows that are added up side by side. A column in which they share a cell is looked up once.
const GROUP: usize = 8;
/// Rows that pass through a block while it is in the cache.
const CHUNK: usize = 256;

trait Word: Copy + BitAndAssign + Send + Sync + 'static {
    const BITS: usize;
    fn from_low(bits: u64) -> Self;
    fn lowest(self) -> usize;
}

trait Sum: Copy + Default + AddAssign + Into<f64> + Send + Sync + 'static {
    fn rounded(value: f64) -> Self;
}

macro_rules! widths {
    ($($word:ty, $sum:ty);*) => {$(
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;
            fn from_low(bits: u64) -> Self {
                bits as Self
            }
            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize % 64
            }
        }
        impl Sum for $sum {
            fn rounded(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
widths!(u32, f32; u64, f64);

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Words<W>([W; LANES]);

struct Block<W, S> {
    output: usize,
    /// For each column that it splits on: its place among all such, and for each cell the place of its words.
    columns: Vec<(usize, Vec<u32>)>,
    words: Vec<Words<W>>,
    /// For each tree, the value at each bit.
    leaves: Vec<[S; 64]>,
    /// For each tree that is too large for a word, its nodes and the one at each bit.
    rests: Vec<Option<(Vec<Stop>, [u32; 64])>>,
}

/// A node, laid out for a walk without branches. A leaf leads to itself.
struct Stop {
    /// The greatest value that passes, or a leaf's value.
    limit: f64,
    input: u32,
    /// For a value that passes, one that fails, and a blank.
    next: [u32; 3],
    /// A split that is not a plain limit.
    other: Option<Box<Split>>,
}

struct Blocks<W, S> {
    /// Each column that is split on, with its cuts. Its cells are one more than those, and a last for blanks.
    columns: Vec<(usize, Vec<f64>)>,
    blocks: Vec<Block<W, S>>,
}

type Sums = dyn Fn(&Ensemble, &[&[f64]], &mut [f64]) + Send + Sync;

pub struct Scorer {
    ensemble: Arc<Ensemble>,
    sums: Box<Sums>,
}

impl Scorer {
    pub fn new(ensemble: Arc<Ensemble>) -> Self {
        fn of<W: Word, S: Sum>(ensemble: &Ensemble) -> Box<Sums> {
            let blocks = Blocks::<W, S>::new(ensemble);
            Box::new(move |ensemble, rows, sums| blocks.widest(ensemble, rows, sums))
        }
        let sums = match (ensemble.trees.iter().all(|tree| tree.nodes.len() < 64), ensemble.is_single) {
            (true, true) => of::<u32, f32>(&ensemble),
            (true, false) => of::<u32, f64>(&ensemble),
            (false, true) => of::<u64, f32>(&ensemble),
            (false, false) => of::<u64, f64>(&ensemble),
        };
        Self { ensemble, sums }
    }

    /// The sums stay as they are.
    pub fn relink(&mut self, link: Link, scale: f64) {
        let ensemble = Arc::make_mut(&mut self.ensemble);
        (ensemble.link, ensemble.scale) = (link, scale);
    }

    pub fn ensemble(&self) -> &Arc<Ensemble> {
        &self.ensemble
    }

    /// Row by row, each output's sum. Trees are added in their library's order and precision.
    pub fn sums(&self, rows: &[Vec<f64>]) -> Vec<f64> {
        let Ensemble { inputs, slopes, outputs, .. } = &*self.ensemble;
        let (rows, mut sums) = (rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), vec![0.0; rows.len() * outputs]);
        for (rows, sums) in rows.chunks(CHUNK).zip(sums.chunks_mut(CHUNK * outputs)) {
            (self.sums)(&self.ensemble, rows, sums);
            for slope in slopes {
                let input = &inputs[slope.input];
                for (row, sums) in rows.iter().zip(sums.chunks_mut(*outputs)) {
                    sums[slope.output] += slope.weight * input.value(row[input.column]);
                }
            }
        }
        sums
    }

    /// Row by row, a score for each class.
    pub fn scores(&self, rows: &[Vec<f64>]) -> Vec<f64> {
        let mut scores = Vec::with_capacity(rows.len() * self.ensemble.classes());
        self.sums(rows).chunks(self.ensemble.outputs).for_each(|sums| self.ensemble.score(sums, &mut scores));
        scores
    }
}

/// A value in each cell.
fn samples(cuts: &[f64]) -> impl Iterator<Item = f64> + '_ {
    cuts.iter().copied().chain([cuts.last().map_or(0.0, |cut| cut.next_up()), f64::NAN])
}

#[inline(always)]
fn cell(cuts: &[f64], value: f64) -> usize {
    if value.is_nan() { cuts.len() + 1 } else { cuts.partition_point(|&cut| cut < value) }
}

/// The same for a group, whose binary searches take their steps together.
#[inline(always)]
fn cells_of(cuts: &[f64], values: [f64; GROUP]) -> [u32; GROUP] {
    let (mut lows, mut size) = ([0; GROUP], cuts.len() + 1);
    while size > 1 {
        let half = size / 2;
        for (low, value) in lows.iter_mut().zip(values) {
            *low = std::hint::select_unpredictable(cuts[*low + half - 1] < value, *low + half, *low);
        }
        size -= half;
    }
    each(|row| if values[row].is_nan() { cuts.len() + 1 } else { lows[row] } as u32)
}

/// Unlike the standard library's, it is always compiled into its caller, and so for the same registers.
#[inline(always)]
fn each<T: Copy + Default>(of_row: impl Fn(usize) -> T) -> [T; GROUP] {
    let mut all = [T::default(); GROUP];
    for (row, own) in all.iter_mut().enumerate() {
        *own = of_row(row);
    }
    all
}

/// Numbers the ends of a tree's top, which is its forks before `end`, and notes the bits that each fork clears.
fn number<'a>(tree: &'a Tree, at: usize, end: usize, ends: &mut Vec<usize>, forks: &mut Vec<(&'a Split, u64)>) {
    match &tree.nodes[at] {
        Node::Fork(split, [left, right]) if at < end => {
            let first = ends.len();
            number(tree, *left, end, ends, forks);
            forks.push((split, (1 << ends.len()) - (1 << first)));
            number(tree, *right, end, ends, forks);
        }
        _ => ends.push(at),
    }
}

impl Stop {
    fn new((at, node): (usize, &Node)) -> Self {
        match node {
            Node::Leaf(value) => Self { limit: *value, input: 0, next: [at as u32; 3], other: None },
            Node::Fork(split, children) => {
                let next = [0, 1, usize::from(!split.blank_passes)].map(|side| children[side] as u32);
                let (limit, other) = match split.ranges[..] {
                    [[f64::NEG_INFINITY, limit]] => (limit, None),
                    _ => (0.0, Some(Box::new(split.clone()))),
                };
                Self { limit, input: split.input as u32, next, other }
            }
        }
    }

    /// The leaves that a group of rows reaches from these nodes. `values` has each input's for the group.
    #[inline(always)]
    fn walk(stops: &[Self], mut places: [u32; GROUP], values: &[[f64; GROUP]]) -> [f64; GROUP] {
        loop {
            let mut moved = 0;
            for (row, place) in places.iter_mut().enumerate() {
                let stop = &stops[*place as usize];
                let value = values[stop.input as usize][row];
                let next = stop.next[match &stop.other {
                    None => usize::from(value > stop.limit) + 2 * usize::from(value.is_nan()),
                    Some(split) => usize::from(!split.passes(value)),
                }];
                moved |= next ^ *place;
                *place = next;
            }
            if moved == 0 {
                return each(|row| stops[places[row] as usize].limit);
            }
        }
    }
}

impl<W: Word, S: Sum> Block<W, S> {
    /// With the cuts of each of its columns, which are as yet named by their place in a row.
    fn new(trees: &[&Tree], inputs: &[Input]) -> (Self, Vec<Vec<f64>>) {
        let (mut leaves, mut rests) = (Vec::new(), Vec::new());
        let mut splits = BTreeMap::<usize, BTreeMap<usize, Vec<(usize, &Split, u64)>>>::new();
        for (lane, tree) in trees.iter().enumerate() {
            let mut places = (0..tree.nodes.len()).filter(|&at| matches!(tree.nodes[at], Node::Fork(..)));
            let (end, mut ends, mut forks) = (places.nth(W::BITS - 1), Vec::new(), Vec::new());
            number(tree, 0, end.unwrap_or(usize::MAX), &mut ends, &mut forks);
            for (split, bits) in forks {
                let of_column = splits.entry(inputs[split.input].column).or_default();
                of_column.entry(split.input).or_default().push((lane, split, bits));
            }
            let ends: [usize; 64] = std::array::from_fn(|bit| ends.get(bit).copied().unwrap_or(0));
            leaves.push(
                ends.map(|at| if let Node::Leaf(value) = tree.nodes[at] { S::rounded(value) } else { S::default() }),
            );
            rests.push(end.map(|_| (tree.nodes.iter().enumerate().map(Stop::new).collect(), ends.map(|at| at as u32))));
        }
        let (mut columns, mut words, mut all_cuts) = (Vec::new(), Vec::new(), Vec::new());
        for (column, splits) in splits {
            let of_input = |(&input, splits): (&usize, &Vec<(usize, &Split, u64)>)| {
                inputs[input].cuts(splits.iter().flat_map(|split| split.1.cuts()).collect())
            };
            let (cuts, first) = (in_order(splits.iter().flat_map(of_input).collect()), words.len() as u32);
            for sample in samples(&cuts) {
                let mut left = [u64::MAX; LANES];
                for (&input, splits) in &splits {
                    let value = inputs[input].value(sample);
                    splits.iter().filter(|split| !split.1.passes(value)).for_each(|split| left[split.0] &= !split.2);
                }
                words.push(Words(left.map(W::from_low)));
            }
            columns.push((column, (first..words.len() as u32).collect()));
            all_cuts.push(cuts);
        }
        (Self { output: trees[0].output, columns, words, leaves, rests }, all_cuts)
    }

    /// `cells` has each column's for the group.
    #[inline(always)]
    fn add(
        &self,
        cells: &[[u32; GROUP]],
        values: &[[f64; GROUP]],
        sums: &mut [S; GROUP],
        varying: &mut Vec<[u32; GROUP]>,
    ) {
        let and = |left: &mut Words<W>, place: u32| {
            left.0.iter_mut().zip(&self.words[place as usize].0).for_each(|(left, &word)| *left &= word);
        };
        let mut shared = Words([W::from_low(u64::MAX); LANES]);
        varying.clear();
        for (column, places) in &self.columns {
            let cells = &cells[*column];
            match *cells == [cells[0]; GROUP] {
                true => and(&mut shared, places[cells[0] as usize]),
                false => varying.push(each(|row| places[cells[row] as usize])),
            }
        }
        let mut lefts = [shared; GROUP];
        for (row, left) in lefts.iter_mut().enumerate() {
            let mut own = shared;
            for places in varying.iter() {
                and(&mut own, places[row]);
            }
            *left = own;
        }
        let mut own = *sums;
        for (lane, (leaves, rest)) in (0..LANES).zip(self.leaves.iter().zip(&self.rests)) {
            if let Some((stops, ends)) = rest {
                let reached = Stop::walk(stops, each(|row| ends[lefts[row].0[lane].lowest()]), values);
                own.iter_mut().zip(reached).for_each(|(sum, leaf)| *sum += S::rounded(leaf));
            } else {
                own.iter_mut().zip(&lefts).for_each(|(sum, left)| *sum += leaves[left.0[lane].lowest()]);
            }
        }
        *sums = own;
    }
}

impl<W: Word, S: Sum> Blocks<W, S> {
    fn new(ensemble: &Ensemble) -> Self {
        let mut trees: Vec<&Tree> = ensemble.trees.iter().collect();
        trees.sort_by_key(|tree| tree.output);
        let chunks = trees.chunk_by(|a, b| a.output == b.output).flat_map(|trees| trees.chunks(LANES));
        let mut blocks: Vec<_> = chunks.map(|trees| Block::<W, S>::new(trees, &ensemble.inputs)).collect();
        let mut all = BTreeMap::<usize, Vec<f64>>::new();
        for (column, cuts) in blocks.iter().flat_map(|(block, cuts)| block.columns.iter().zip(cuts)) {
            all.entry(column.0).or_default().extend(cuts);
        }
        let columns: Vec<_> = all.into_iter().map(|(column, cuts)| (column, in_order(cuts))).collect();
        for ((column, places), cuts) in blocks.iter_mut().flat_map(|(block, cuts)| block.columns.iter_mut().zip(cuts)) {
            *column = columns.partition_point(|other| other.0 < *column);
            *places = samples(&columns[*column].1).map(|sample| places[cell(cuts, sample)]).collect();
        }
        Self { columns, blocks: blocks.into_iter().map(|block| block.0).collect() }
    }

    /// Compiled for the widest registers that the processor has.
    #[allow(unsafe_code)]
    fn widest(&self, ensemble: &Ensemble, rows: &[&[f64]], sums: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx512f,bmi1")]
            fn avx512<W: Word, S: Sum>(own: &Blocks<W, S>, ensemble: &Ensemble, rows: &[&[f64]], sums: &mut [f64]) {
                own.sum(ensemble, rows, sums);
            }
            #[target_feature(enable = "avx2,bmi1")]
            fn avx2<W: Word, S: Sum>(own: &Blocks<W, S>, ensemble: &Ensemble, rows: &[&[f64]], sums: &mut [f64]) {
                own.sum(ensemble, rows, sums);
            }
            if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("avx512f") {
                // SAFETY: the processor has just been found to have the features.
                return unsafe { avx512(self, ensemble, rows, sums) };
            }
            if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("avx2") {
                // SAFETY: as above.
                return unsafe { avx2(self, ensemble, rows, sums) };
            }
        }
        self.sum(ensemble, rows, sums);
    }

    #[inline(always)]
    fn sum(&self, ensemble: &Ensemble, rows: &[&[f64]], sums: &mut [f64]) {
        let is_deep = self.blocks.iter().any(|block| block.rests.iter().any(Option::is_some));
        let (inputs, width) = (if is_deep { &ensemble.inputs[..] } else { &[] }, self.columns.len());
        let groups = rows.len().div_ceil(GROUP);
        let (mut cells, mut values) = (Vec::with_capacity(groups * width), Vec::with_capacity(groups * inputs.len()));
        for group in rows.chunks(GROUP) {
            let group: [&[f64]; GROUP] = each(|row| group[row.min(group.len() - 1)]);
            for (column, cuts) in &self.columns {
                let own = each(|row| group[row][*column]);
                cells.push(match own.iter().all(|value| value.to_bits() == own[0].to_bits()) {
                    true => [cell(cuts, own[0]) as u32; GROUP],
                    false => cells_of(cuts, own),
                });
            }
            for input in inputs {
                values.push(each(|row| input.value(group[row][input.column])));
            }
        }
        let (mut totals, mut varying) = (vec![[S::default(); GROUP]; groups * ensemble.outputs], Vec::new());
        for block in &self.blocks {
            for group in 0..groups {
                let (cells, values) = (&cells[group * width..], &values[group * inputs.len()..]);
                block.add(cells, values, &mut totals[group * ensemble.outputs + block.output], &mut varying);
            }
        }
        for (row, sums) in sums.chunks_mut(ensemble.outputs).enumerate() {
            let totals = &totals[row / GROUP * ensemble.outputs..];
            sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum = total[row % GROUP].into());
        }
    }
}
