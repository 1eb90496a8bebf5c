//! Periods and ranges of numbers: "the mid-to-late 1990s", "between 1981 and 1999", "under 20".

use super::terms::{Bound, Part, Term};
use crate::claim::Span;

/// One end of a range, or all of a simple one.
#[derive(Clone, Copy)]
enum Mark {
    Number(f64),
    /// A sum of money, which is no year however like one it looks.
    Amount(f64),
    Years(Span),
}

/// A range as it was written, before it is known which attribute it is about.
#[derive(Clone, Copy)]
pub(super) struct RangePhrase {
    first: Mark,
    last: Mark,
    bound: Option<Bound>,
    roughly: bool,
}

impl RangePhrase {
    /// The range that `terms` open with, and the terms after it.
    pub fn read(terms: &[Term]) -> Option<(Self, &[Term])> {
        let (opener, rest) = match terms {
            [opener @ (Term::Bound(_) | Term::Between | Term::Around), rest @ ..] => (Some(*opener), rest),
            _ => (None, terms),
        };
        let (first, mut rest) = mark(rest)?;
        let mut phrase = Self { first, last: first, bound: None, roughly: opener == Some(Term::Around) };
        if let Some(Term::Bound(bound)) = opener {
            phrase.bound = Some(bound);
            return Some((phrase, rest));
        }
        match rest {
            [Term::Upwards, after @ ..] => (phrase.bound, rest) = (Some(Bound::AtLeast), after),
            [Term::Downwards, after @ ..] => (phrase.bound, rest) = (Some(Bound::AtMost), after),
            [Term::To | Term::Bound(Bound::AtMost), after @ ..] => (phrase.last, rest) = mark(after)?,
            [Term::And, after @ ..] if opener == Some(Term::Between) => (phrase.last, rest) = mark(after)?,
            _ => {}
        }
        Some((phrase, rest))
    }

    /// Whether it names a decade, and so can be about nothing but years.
    pub fn is_dated(self) -> bool {
        matches!(self.first, Mark::Years(_)) || matches!(self.last, Mark::Years(_))
    }

    pub fn could_be_years(self) -> bool {
        match self.first {
            Mark::Years(_) => true,
            Mark::Amount(_) => false,
            Mark::Number(number) => number.fract() == 0.0 && (1000.0..3000.0).contains(&number),
        }
    }

    pub fn as_years(self) -> Span {
        let year = |year: f64| Span { start: year, end: year + 1.0 };
        let first = match self.first {
            Mark::Number(number) | Mark::Amount(number) => year(number),
            Mark::Years(span) => span,
        };
        let last = match self.last {
            // "1994-98", "1998-02".
            Mark::Number(short) if short < 100.0 && first.start >= 1000.0 => {
                year(first.start + (short - first.start).rem_euclid(100.0))
            }
            Mark::Number(number) | Mark::Amount(number) => year(number),
            Mark::Years(span) => span,
        };
        self.join(first, last, 2.0)
    }

    pub fn as_numbers(self) -> Option<Span> {
        let (Mark::Number(first) | Mark::Amount(first), Mark::Number(last) | Mark::Amount(last)) =
            (self.first, self.last)
        else {
            return None;
        };
        let point = |number: f64| Span { start: number, end: number.next_up() };
        Some(self.join(point(first), point(last), first.abs() / 10.0))
    }

    fn join(self, first: Span, last: Span, leeway: f64) -> Span {
        let (start, end) = (first.start.min(last.start), first.end.max(last.end));
        match self.bound {
            Some(Bound::Under) => Span::below(start),
            Some(Bound::AtMost) => Span::below(end),
            Some(Bound::Over) => Span::onwards(end),
            Some(Bound::AtLeast) => Span::onwards(start),
            None if self.roughly => Span { start: start - leeway, end: end + leeway },
            None => Span { start, end },
        }
    }
}

fn mark(terms: &[Term]) -> Option<(Mark, &[Term])> {
    let (from, to, rest) = match *terms {
        [Term::Currency, Term::Number(sum), ref rest @ ..] | [Term::Number(sum), Term::Currency, ref rest @ ..] => {
            return Some((Mark::Amount(sum), rest));
        }
        [Term::Number(number), ref rest @ ..] => return Some((Mark::Number(number), rest)),
        [Term::Part(from), Term::To | Term::And | Term::Or, Term::Part(to), ref rest @ ..]
        | [Term::Part(from), Term::Part(to), ref rest @ ..] => (from, to, rest),
        [Term::Part(part), ref rest @ ..] => (part, part, rest),
        _ => (Part::Early, Part::Late, terms),
    };
    match *rest {
        [Term::Period(first, length), ref rest @ ..] => {
            let year = |tenths: i32| f64::from(first + length * tenths / 10);
            let (from, to) = (tenths(from), tenths(to));
            Some((Mark::Years(Span { start: year(from.0.min(to.0)), end: year(from.1.max(to.1)) }), rest))
        }
        // "Late 1999": a catalogue knows no months.
        [Term::Number(number), ref rest @ ..] => Some((Mark::Number(number), rest)),
        _ => None,
    }
}

/// The early 1980s are 1980 to 1984, the mid 1983 to 1987, the late 1985 to 1989.
fn tenths(part: Part) -> (i32, i32) {
    match part {
        Part::Early => (0, 5),
        Part::Mid => (3, 8),
        Part::Late => (5, 10),
    }
}
