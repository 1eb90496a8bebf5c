//! The search for the content with the best reward, 1.5·fit on the causes − fit on the others, of
//! Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026). Their reward also adds quality; here that
//! is a constraint instead: no content that is too long or too wide is tried.

use std::cmp::Reverse;

use whyso_core::{Brief, Item};

use super::{
    Writer,
    phrasing::{Content, Kind, Style},
    ranges::Range,
};
use crate::{quality::MOST_WORDS, vocabulary::LabelId};

/// Pairs are made of this many labels, those that most causes have. It is more than films have genres.
const PAIRED: usize = 24;

/// A bit for each cause in the lower half, and for each of the others in the upper.
type Mask = u128;

fn causes_in(mask: Mask) -> i32 {
    (mask as u64).count_ones() as i32
}

/// Greater is better: the reward, then the causes covered, then the ease of reading.
type Score = (i32, i32, Reverse<u8>);

type Filter<'f> = &'f dyn Fn(Content<'_>) -> bool;

struct Search<'a, 's> {
    writer: &'a Writer,
    style: Style,
    /// The reward in whole numbers, so that ties are exact: what a cause adds and another item costs.
    gain: i32,
    loss: i32,
    /// With their counts of causes, the greatest first.
    ranges: Vec<(i32, Mask, &'a Range)>,
    best: Option<(Score, Content<'a>)>,
    allows: Filter<'s>,
}

/// Candidates are tried in an order that the catalogue fixes, so the order of the items is of no account.
pub(super) fn best<'a>(writer: &'a Writer, brief: &Brief<'_>, style: Style, allows: Filter<'_>) -> Option<Content<'a>> {
    let (causes, others) = (described(writer, &brief.causes), described(writer, &brief.others));
    let cause_bits = causes.iter().zip(0..).map(|(&item, at)| (item, 1 << at));
    let other_bits = others.iter().zip(64..).map(|(&item, at)| (item, 1 << at));
    let items: Vec<(Item, Mask)> = cause_bits.chain(other_bits).collect();
    let (gain, loss) = (3 * others.len().max(1) as i32, 2 * causes.len() as i32);
    let mut search = Search { writer, style, gain, loss, ranges: ranges(writer, &items), best: None, allows };

    let labels = labels(writer, &items, &brief.blanked);
    labels.iter().for_each(|&(id, mask)| search.consider(Kind::One(id), mask, 1));
    search.consider(Kind::Any, Mask::MAX, 1);
    let (vocabulary, phrasing) = (&writer.reader.vocabulary, &writer.phrasing);
    let paired = &labels[..labels.len().min(PAIRED)];
    for (at, &(a, in_a)) in paired.iter().enumerate() {
        for &(b, in_b) in &paired[at + 1..] {
            let (both, either) = (in_a & in_b, in_a | in_b);
            if search.could_win(causes_in(both)) && both != in_a && both != in_b {
                let (a, b) = phrasing.ordered(a, b);
                search.consider(Kind::Both(a, b), both, 3);
            }
            let widens = causes_in(either) > causes_in(in_a).max(causes_in(in_b));
            if widens
                && search.could_win(causes_in(either))
                && vocabulary.label(a).attribute == vocabulary.label(b).attribute
            {
                let (a, b) = phrasing.listed(a, b);
                search.consider(Kind::Either(a, b), either, 4);
            }
        }
    }
    search.best.map(|(_, content)| content)
}

impl<'a> Search<'a, '_> {
    /// Whether so many causes, and none of the others, would match the best reward so far.
    fn could_win(&self, causes: i32) -> bool {
        causes > 0 && self.best.is_none_or(|((reward, ..), _)| self.gain * causes >= reward)
    }

    /// Tries a kind of item alone and with each range.
    fn consider(&mut self, kind: Kind, mask: Mask, effort: u8) {
        if !self.could_win(causes_in(mask)) {
            return;
        }
        let Some(room) = MOST_WORDS.checked_sub(self.writer.phrasing.words(kind, self.style)) else { return };
        if kind != Kind::Any {
            self.offer(Content { kind, range: None }, mask, effort);
        }
        for at in 0..self.ranges.len() {
            let (causes, within, range) = self.ranges[at];
            if !self.could_win(causes) {
                break;
            }
            if range.words <= room {
                self.offer(Content { kind, range: Some(range) }, mask & within, effort + range.effort);
            }
        }
    }

    fn offer(&mut self, content: Content<'a>, mask: Mask, effort: u8) {
        let causes = causes_in(mask);
        if self.could_win(causes) {
            let score = (self.gain * causes - self.loss * (mask >> 64).count_ones() as i32, causes, Reverse(effort));
            if self.best.is_none_or(|(best, _)| score > best) && (self.allows)(content) {
                self.best = Some((score, content));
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
                Ok(at) => labels[at].1 |= bit,
                Err(at) if causes_in(bit) > 0 => labels.insert(at, (id, bit)),
                Err(_) => {}
            }
        }
    }
    labels.sort_by_cached_key(|&(_, mask)| Reverse(causes_in(mask)));
    labels
}

/// The ranges that hold some cause, those with most causes first.
fn ranges<'a>(writer: &'a Writer, items: &[(Item, Mask)]) -> Vec<(i32, Mask, &'a Range)> {
    let mut found = Vec::with_capacity(128);
    for scale in &writer.scales {
        let mut below = vec![Mask::MIN; scale.cuts + 1];
        for &(item, bit) in items {
            if let Some(cell) = scale.cells[item as usize].map(usize::from) {
                below[cell] |= bit;
            }
        }
        for cut in 1..below.len() {
            below[cut] |= below[cut - 1];
        }
        for (range, &(start, end)) in scale.ranges.iter().zip(&scale.ends) {
            let mask = below[end] & !below[start];
            if causes_in(mask) > 0 {
                found.push((causes_in(mask), mask, range));
            }
        }
    }
    found.sort_by_key(|&(causes, ..)| Reverse(causes));
    found
}
