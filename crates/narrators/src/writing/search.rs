//! The search for the theme with the best reward, 1.5·fit on the causes − fit on the others, of
//! Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026). Their reward also adds quality; here that
//! is a constraint instead: no theme that is too long or too wide is tried.

use std::cmp::Reverse;

use whyso_core::{Brief, Item};

use super::{
    Writer,
    phrasing::{Kind, Style, Theme},
    ranges::Range,
};
use crate::{quality::MOST_WORDS, vocabulary::LabelId};

/// Pairs are made of this many labels, those that most causes have. It is more than films have genres.
const PAIRED: usize = 24;

/// A bit for each cause and for each of the others.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mask {
    causes: u64,
    others: u64,
}

impl Mask {
    const ALL: Self = Self { causes: u64::MAX, others: u64::MAX };

    fn and(self, other: Self) -> Self {
        Self { causes: self.causes & other.causes, others: self.others & other.others }
    }

    fn or(self, other: Self) -> Self {
        Self { causes: self.causes | other.causes, others: self.others | other.others }
    }

    fn without(self, other: Self) -> Self {
        Self { causes: self.causes & !other.causes, others: self.others & !other.others }
    }
}

/// Greater is better: the reward, then the causes covered, then the ease of reading.
type Merit = (i32, i32, Reverse<u8>);

struct Search<'a, 's> {
    writer: &'a Writer,
    style: Style,
    /// The reward in whole numbers, so that ties are exact: what a cause adds and another item costs.
    gain: i32,
    loss: i32,
    /// With their counts of causes, the greatest first.
    ranges: Vec<(i32, Mask, &'a Range)>,
    best: Option<(Merit, Theme<'a>)>,
    allows: &'s dyn Fn(Theme<'_>) -> bool,
}

/// Candidates are tried in an order that the catalogue fixes, so the order of the items is of no account.
pub(super) fn best<'a>(
    writer: &'a Writer,
    brief: &Brief<'_>,
    style: Style,
    allows: &dyn Fn(Theme<'_>) -> bool,
) -> Option<Theme<'a>> {
    let (causes, others) = (described(writer, &brief.causes), described(writer, &brief.others));
    let cause_bits = causes.iter().zip(0..).map(|(&item, at)| (item, Mask { causes: 1 << at, others: 0 }));
    let other_bits = others.iter().zip(0..).map(|(&item, at)| (item, Mask { causes: 0, others: 1 << at }));
    let items: Vec<(Item, Mask)> = cause_bits.chain(other_bits).collect();
    let (gain, loss) = (3 * others.len().max(1) as i32, 2 * causes.len() as i32);
    let mut search = Search { writer, style, gain, loss, ranges: ranges(writer, &items), best: None, allows };

    let labels = labels(writer, &items, &brief.blanked);
    labels.iter().for_each(|&(id, mask)| search.consider(Kind::One(id), mask, 1));
    search.consider(Kind::Any, Mask::ALL, 1);
    let (vocabulary, phrasing) = (&writer.reader.vocabulary, &writer.phrasing);
    let paired = &labels[..labels.len().min(PAIRED)];
    for (at, &(a, in_a)) in paired.iter().enumerate() {
        for &(b, in_b) in &paired[at + 1..] {
            let (both, either) = (in_a.and(in_b), in_a.or(in_b));
            if search.could_win(both) && both != in_a && both != in_b {
                let (a, b) = phrasing.ordered(a, b);
                search.consider(Kind::Both(a, b), both, 3);
            }
            let widens = either.causes != in_a.causes && either.causes != in_b.causes;
            if widens && search.could_win(either) && vocabulary.label(a).attribute == vocabulary.label(b).attribute {
                let (a, b) = phrasing.listed(a, b);
                search.consider(Kind::Either(a, b), either, 4);
            }
        }
    }
    search.best.map(|(_, theme)| theme)
}

impl<'a> Search<'a, '_> {
    fn could_win(&self, mask: Mask) -> bool {
        self.could_win_with(mask.causes.count_ones() as i32)
    }

    /// Whether so many causes, and none of the others, would match the best reward so far.
    fn could_win_with(&self, causes: i32) -> bool {
        causes > 0 && self.best.is_none_or(|((reward, ..), _)| self.gain * causes >= reward)
    }

    /// Tries a kind of item alone and with each range.
    fn consider(&mut self, kind: Kind, mask: Mask, effort: u8) {
        if !self.could_win(mask) {
            return;
        }
        let Some(room) = MOST_WORDS.checked_sub(self.writer.phrasing.words(kind, self.style)) else { return };
        if kind != Kind::Any {
            self.offer(Theme { kind, range: None }, mask, effort);
        }
        for at in 0..self.ranges.len() {
            let (causes, within, range) = self.ranges[at];
            if !self.could_win_with(causes) {
                break;
            }
            if range.words <= room {
                self.offer(Theme { kind, range: Some(range) }, mask.and(within), effort + range.effort);
            }
        }
    }

    fn offer(&mut self, theme: Theme<'a>, mask: Mask, effort: u8) {
        let causes = mask.causes.count_ones() as i32;
        if self.could_win_with(causes) {
            let merit = (self.gain * causes - self.loss * mask.others.count_ones() as i32, causes, Reverse(effort));
            if self.best.is_none_or(|(best, _)| merit > best) && (self.allows)(theme) {
                self.best = Some((merit, theme));
            }
        }
    }
}

/// The items of which something is known. A brief has 20 at most, and a mask has room for 64.
fn described(writer: &Writer, items: &[Item]) -> Vec<Item> {
    let mut items: Vec<Item> = items.iter().copied().filter(|&item| writer.reader.vocabulary.has_any(item)).collect();
    if items.len() > 64 {
        items.sort_unstable();
        items.truncate(64);
    }
    items
}

/// The labels that some cause has, those of most causes first.
fn labels(writer: &Writer, items: &[(Item, Mask)], blanked: &[Item]) -> Vec<(LabelId, Mask)> {
    let mut labels: Vec<(LabelId, Mask)> = Vec::with_capacity(PAIRED);
    for &(item, bit) in items {
        for id in writer.reader.vocabulary.labels_shown(item, blanked) {
            match labels.binary_search_by_key(&id, |&(id, _)| id) {
                Ok(at) => labels[at].1 = labels[at].1.or(bit),
                Err(at) if bit.causes != 0 => labels.insert(at, (id, bit)),
                Err(_) => {}
            }
        }
    }
    labels.sort_by_cached_key(|(_, mask)| Reverse(mask.causes.count_ones()));
    labels
}

/// The ranges that hold some cause, those with most causes first.
fn ranges<'a>(writer: &'a Writer, items: &[(Item, Mask)]) -> Vec<(i32, Mask, &'a Range)> {
    let mut found = Vec::with_capacity(128);
    for scale in &writer.scales {
        let mut below = vec![Mask::default(); scale.cuts + 1];
        for &(item, bit) in items {
            if let Some(cell) = scale.cells[item as usize].map(usize::from) {
                below[cell] = below[cell].or(bit);
            }
        }
        for cut in 1..below.len() {
            below[cut] = below[cut].or(below[cut - 1]);
        }
        for (range, &(start, end)) in scale.ranges.iter().zip(&scale.ends) {
            let mask = below[end].without(below[start]);
            if mask.causes != 0 {
                found.push((mask.causes.count_ones() as i32, mask, range));
            }
        }
    }
    found.sort_by_key(|&(causes, ..)| Reverse(causes));
    found
}
