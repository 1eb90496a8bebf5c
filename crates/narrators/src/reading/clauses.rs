//! How the things that a sentence names combine. Labels side by side must all hold ("crime
//! thrillers"); a list is a choice, whether by "and" or "or" ("comedies and dramas").

use crate::{
    claim::{Claim, Condition, Span, Test},
    vocabulary::LabelId,
};

/// What stood between the last thing named and the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub link: Link,
    pub denial: Option<Denial>,
    /// A noun followed the link: "thrillers and *films* from 1990".
    pub noun: bool,
    pub attribute: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Link {
    #[default]
    Adjacent,
    With,
    Comma,
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Denial {
    /// "Without comedy or romance".
    List,
    /// "Non-horror comedies".
    Word,
}

#[derive(Default)]
pub(super) struct Clauses {
    done: Vec<Vec<Condition>>,
    open: Vec<Condition>,
    /// Whether the last condition takes no more labels.
    sealed: bool,
    /// Whether the list being read has had a word that is a noun by itself.
    headed: bool,
}

impl Clauses {
    pub fn label(&mut self, gap: Gap, id: LabelId, head: bool) {
        // "With brand A and colour B" states two conditions.
        let link = if gap.link == Link::And && gap.attribute.is_some() { Link::With } else { gap.link };
        let listed = matches!(link, Link::Comma | Link::And | Link::Or);
        let goes_on = gap.denial.is_none() && !self.sealed && link != Link::With;
        if let (true, Some(Condition { test: Test::Labels(groups), .. })) = (goes_on, self.open.last_mut()) {
            if listed {
                groups.push(vec![id]);
            } else {
                // "Horror or mystery comedies" are all comedies; "dramas or crime thrillers" are not all thrillers.
                let shared = head && !self.headed && groups.iter().all(|group| group.len() == 1);
                let from = if shared { 0 } else { groups.len() - 1 };
                groups[from..].iter_mut().for_each(|group| group.push(id));
            }
            self.headed |= head;
            return;
        }
        let has_labels = self.open.iter().any(|condition| matches!(condition.test, Test::Labels(_)));
        if gap.denial.is_none() && ((listed && has_labels) || link == Link::Or) {
            self.close();
        }
        self.push(gap, Test::Labels(vec![vec![id]]));
        self.headed = head;
    }

    /// A noun ends a list's right to share a head: "war films or crime thrillers".
    pub fn noun(&mut self) {
        self.headed = true;
    }

    /// `leads` says that a label follows at once, as in "1990s dramas".
    pub fn span(&mut self, gap: Gap, attribute: usize, span: Span, leads: bool) {
        let is_same =
            |condition: &Condition| matches!(condition.test, Test::Within { attribute: at, .. } if at == attribute);
        if gap.denial.is_none()
            && let Some(Condition { test: Test::Within { spans, .. }, .. }) =
                self.open.last_mut().filter(|last| is_same(last))
            && let Some(last) = spans.last_mut()
        {
            // "After 1980 and before 1990" narrows; "before 1950 and after 1990" cannot.
            let both = Span { start: last.start.max(span.start), end: last.end.min(span.end) };
            let narrows = match gap.link {
                Link::Adjacent | Link::With => true,
                Link::And | Link::Comma => last.is_open() && span.is_open(),
                Link::Or => false,
            };
            if narrows && both.start < both.end {
                *last = both;
            } else {
                spans.push(span);
            }
            return;
        }
        let again = self.open.iter().any(is_same);
        let parts = match gap.link {
            Link::Or => true,
            Link::And => again || gap.noun || leads,
            Link::Comma => again,
            Link::Adjacent | Link::With => false,
        };
        if parts && gap.denial.is_none() {
            self.close();
        }
        self.push(gap, Test::Within { attribute, spans: vec![span] });
    }

    pub fn push(&mut self, gap: Gap, test: Test) {
        self.open.push(Condition { negated: gap.denial.is_some(), test });
        self.sealed = gap.denial == Some(Denial::Word);
    }

    fn close(&mut self) {
        if !self.open.is_empty() {
            self.done.push(std::mem::take(&mut self.open));
        }
    }

    pub fn finish(mut self) -> Option<Claim> {
        self.close();
        for condition in self.done.iter_mut().flatten() {
            if let Test::Within { spans, .. } = &mut condition.test {
                Span::merge(spans);
            }
        }
        (!self.done.is_empty()).then_some(Claim { clauses: self.done })
    }
}
