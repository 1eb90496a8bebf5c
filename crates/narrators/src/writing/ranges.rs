//! The periods and ranges that the narrator may name, with their words. They are round ones, fixed
//! by the catalogue: a range cut to fit a few items would describe their accidents.

use std::collections::BTreeSet;

use whyso_core::{AttributeKind, Item};

use crate::{claim::Span, quality::MOST_YEARS, vocabulary::Vocabulary, words};

pub(crate) struct Range {
    pub attribute: usize,
    pub span: Span,
    /// "From the 1980s and 1990s", and "from 1980 to 1999" for when words are short.
    pub full: String,
    pub brief: String,
    /// The words of `brief`.
    pub words: usize,
    /// How much it asks of a reader: a decade 1, any other range more.
    pub effort: u8,
}

/// The ranges of one attribute. Their ends cut its values into cells, so that the items in a range
/// are found with one mask for each cut.
pub(super) struct Scale {
    pub ranges: Vec<Range>,
    /// For each range, the places of its ends among the cuts.
    pub ends: Vec<(usize, usize)>,
    pub cuts: usize,
    /// For each item with a value, the number of cuts at or below it.
    pub cells: Vec<Option<u16>>,
}

impl Scale {
    pub fn new(vocabulary: &Vocabulary, attribute: usize) -> Option<Self> {
        let values = vocabulary.numbers(attribute);
        let mut ranges = match vocabulary.kind(attribute) {
            AttributeKind::Labels => return None,
            AttributeKind::Year => periods(vocabulary, attribute, &values),
            AttributeKind::Number => bands(vocabulary, attribute, &values),
        };
        ranges.sort_by_key(|range| range.effort);
        let mut cuts: Vec<f64> = ranges.iter().flat_map(|range| [range.span.start, range.span.end]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let place = |end: f64| cuts.partition_point(|&cut| cut < end);
        let cell = |value: f64| cuts.partition_point(|&cut| cut <= value) as u16;
        let items = 0..vocabulary.catalogue.entries.len() as Item;
        Some(Self {
            ends: ranges.iter().map(|range| (place(range.span.start), place(range.span.end))).collect(),
            cells: items.map(|item| vocabulary.number(item, attribute).map(cell)).collect(),
            cuts: cuts.len(),
            ranges,
        })
    }
}

/// Every run of half decades up to the longest period that still counts as specific, narrowest first.
fn periods(vocabulary: &Vocabulary, attribute: usize, years: &[f64]) -> Vec<Range> {
    let spoken = years.iter().filter(|year| (1000.0..2970.0).contains(*year));
    let decades: BTreeSet<i32> = spoken.map(|&year| year as i32 / 10 * 10).collect();
    let named = (vocabulary.year != Some(attribute)).then(|| vocabulary.spoken(attribute));
    let mut ranges = Vec::new();
    for length in (5..=MOST_YEARS).step_by(5) {
        for start in decades.iter().flat_map(|&decade| [decade, decade + 5]) {
            let (last, decade) = (start + length - 1, start / 10 * 10);
            if !decades.contains(&(last / 10 * 10)) {
                continue;
            }
            let exact = format!("from {start} to {last}");
            let (full, effort) = match (start - decade, length) {
                // "The 1800s" are a century.
                _ if decade < 1900 => (exact.clone(), 3),
                (0, 10) => (format!("from the {decade}s"), 1),
                (0, 5) => (format!("from the early {decade}s"), 2),
                (5, 5) => (format!("from the late {decade}s"), 2),
                (0, 20) => (format!("from the {decade}s and {}s", decade + 10), 2),
                (0, 30) => (format!("from the {decade}s to the {}s", decade + 20), 3),
                _ => (exact.clone(), 3),
            };
            let brief = if words::count(&full) <= words::count(&exact) { full.clone() } else { exact };
            let [full, brief] = [full, brief].map(|text| match &named {
                Some(name) => format!("with {name} {text}"),
                None => text,
            });
            let span = Span { start: f64::from(start), end: f64::from(start + length) };
            ranges.push(Range { attribute, span, words: words::count(&brief), full, brief, effort });
        }
    }
    ranges
}

/// Under, over and between the catalogue's deciles, rounded to two figures.
fn bands(vocabulary: &Vocabulary, attribute: usize, values: &[f64]) -> Vec<Range> {
    if values.is_empty() {
        return Vec::new();
    }
    // Adding zero turns −0 into 0.
    let round =
        |value: f64| format!("{value:.1e}").parse().ok().filter(|edge: &f64| edge.is_finite()).map(|edge| edge + 0.0);
    let mut edges: Vec<f64> = (1..10).filter_map(|tenth| round(values[values.len() * tenth / 10])).collect();
    edges.dedup();

    let name = vocabulary.spoken(attribute);
    let article = match name.chars().next() {
        _ if name.ends_with('s') => "",
        Some('a' | 'e' | 'i' | 'o') => "an ",
        _ => "a ",
    };
    let band = |span: Span, full: &str, brief: &str, effort: u8| {
        let (full, brief) = (format!("with {article}{name} {full}"), format!("with {name} {brief}"));
        Range { attribute, span, words: words::count(&brief), full, brief, effort }
    };
    let mut ranges = Vec::new();
    for (at, &edge) in edges.iter().enumerate() {
        let (under, over) = (format!("under {edge}"), format!("over {edge}"));
        ranges.push(band(Span::below(edge), &under, &under, 1));
        ranges.push(band(Span::onwards(edge.next_up()), &over, &over, 1));
        ranges.push(band(Span { start: edge, end: edge.next_up() }, &format!("of {edge}"), &format!("{edge}"), 2));
        for &top in &edges[at + 1..] {
            let span = Span { start: edge, end: top.next_up() };
            ranges.push(band(span, &format!("from {edge} to {top}"), &format!("{edge} to {top}"), 3));
        }
    }
    ranges
}
