//! A project's opening, on paper: two pages that stand alone.

use whyso_core::{
    Verdict,
    words::{count, some_of},
};

use crate::{
    Badge, Criterion, Opening, Opinion, Statement,
    document::{Chapter, ChapterKind, Element, Entry, Line, Passage, System},
    paper::tone,
};

/// How much the front says. Each is shorter than the one before, and what it leaves out stands in the first chapter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Full,
    /// Examples and remedies only for faults, and no account of each criterion's metric.
    Faults,
    /// Each system's gravest finding, and a few examples.
    Gravest,
    /// The systems with no fault share a line, and the criteria that are met have no remark.
    Brief,
    /// No more than a dozen systems and criteria.
    Least,
}

impl Detail {
    pub const ALL: [Self; 5] = [Self::Full, Self::Faults, Self::Gravest, Self::Brief, Self::Least];

    fn most(self, gravest: usize, brief: usize, least: usize) -> usize {
        [usize::MAX, usize::MAX, gravest, brief, least][self as usize]
    }
}

const FURTHER: &str = "the first chapter";

fn passage(title: &str, lead: &str, elements: Vec<Element>) -> Passage {
    Passage { title: title.into(), lead: lead.into(), elements }
}

fn note(text: String) -> Element {
    Element::Note(tone(Verdict::Neutral), text)
}

fn systems(opinions: &[Opinion], detail: Detail) -> Element {
    let system = |(at, opinion): (usize, &Opinion)| {
        let line = |one: &Statement| {
            let is_aside = opinion.verdict == Verdict::Failed && one.verdict != Verdict::Failed;
            let is_told =
                (detail == Detail::Full && !is_aside) || (one.verdict == Verdict::Failed && at < detail.most(3, 3, 2));
            Line {
                tone: tone(one.verdict),
                title: format!("{}. ", one.title),
                text: one.text.clone(),
                example: one.example.as_ref().filter(|_| is_told).map(|example| example.text.clone()),
                hint: one.remedy.clone().filter(|_| is_told && detail < Detail::Brief),
            }
        };
        let mut lines: Vec<Line> = opinion.statements.iter().take(detail.most(1, 1, 1)).map(line).collect();
        let others = opinion.statements[lines.len()..].iter().filter(|one| one.verdict == Verdict::Failed);
        let others = Vec::from_iter(others.map(|one| one.title.to_lowercase()));
        if let Some(first) = lines.first_mut().filter(|_| !others.is_empty()) {
            first.text += &format!(" Also: {}.", others.join("; "));
        }
        System { name: opinion.system.clone(), about: opinion.about.clone(), tone: tone(opinion.verdict), lines }
    };
    Element::Systems(opinions.iter().enumerate().map(system).collect())
}

fn criteria(all: &[Criterion], detail: Detail) -> Vec<Element> {
    let mut shown = Vec::from_iter(all);
    if all.len() > detail.most(usize::MAX, usize::MAX, 12) {
        shown.sort_by_key(|one| one.is_met);
        shown.truncate(12);
    }
    let row = |one: &&Criterion| {
        let Criterion { number, name, meaning, limit, value, remark, badge: Badge { verdict, text }, .. } = one;
        let meaning = if detail == Detail::Full { format!(". {meaning}") } else { String::new() };
        let is_remarked = !remark.is_empty() && (detail < Detail::Brief || (!one.is_met && detail < Detail::Least));
        let remark = if is_remarked { format!(". {remark}") } else { String::new() };
        let cells = [format!("{number}. {name}{meaning}"), limit.clone(), format!("{value}{remark}")];
        cells.map(Entry::Text).into_iter().chain([Entry::Badge(tone(*verdict), text.clone())]).collect()
    };
    let headers = ["Criterion", "Limit", "Value (and its uncertainty)", "Verdict"].map(String::from).into();
    let table = Element::Table { headers, rows: shown.iter().map(row).collect(), key: Vec::new() };
    let more = all.len() - shown.len();
    [table]
        .into_iter()
        .chain((more > 0).then(|| note(format!("{} more criteria are in {FURTHER}.", count(more)))))
        .collect()
}

impl Opening {
    /// Whether nothing is judged but Whyso's own explainers, so that they are all there is to show.
    pub(crate) fn is_of_built_in(&self) -> bool {
        self.headline.verdict == Verdict::Neutral
    }

    fn passages(&self, detail: Detail) -> Vec<Passage> {
        let own = self.built_in.systems.iter().filter(|_| self.is_of_built_in());
        let all = Vec::from_iter(self.systems.iter().chain(own).cloned());
        let is_listed = |one: &&Opinion| detail < Detail::Brief || one.verdict != Verdict::Passed;
        let listed = all.iter().take_while(is_listed).count().min(detail.most(usize::MAX, usize::MAX, 12));
        let mut elements = Vec::from_iter((listed > 0).then(|| systems(&all[..listed], detail)));
        for (verdict, words) in [
            (Verdict::Failed, "Also faulty"),
            (Verdict::Warning, "Also in doubt"),
            (Verdict::Passed, "No fault was found in"),
            (Verdict::Neutral, "Also tested"),
        ] {
            let rest = all[listed..].iter().filter(|one| one.verdict == verdict);
            let names = Vec::from_iter(rest.map(|one| one.system.clone()));
            let text = format!("{words}: {}. See {FURTHER}.", some_of(&names, 12));
            elements.extend((!names.is_empty()).then(|| Element::Note(tone(verdict), text)));
        }
        if !self.controls.systems.is_empty() {
            let lead = if detail < Detail::Gravest { &self.controls.lead } else { "" };
            elements.push(note(format!("{} {lead}", self.controls.title)));
        }
        let shown = self.unknown.len().min(detail.most(6, 4, 3));
        let mut unknown = Vec::from_iter(self.unknown[..shown].iter().cloned().map(note));
        let more = self.unknown.len() - shown;
        unknown.extend((more > 0).then(|| note(format!("Further cautions are in {FURTHER}: {}.", count(more)))));
        let passages = [
            passage("Findings", "", elements),
            passage(
                "Criteria",
                "",
                if self.criteria.is_empty() { Vec::new() } else { criteria(&self.criteria, detail) },
            ),
            passage("What was not tested, or is not known", "", unknown),
        ];
        passages.into_iter().filter(|passage| !passage.elements.is_empty()).collect()
    }

    pub fn front(&self, detail: Detail) -> Chapter {
        let opinion = vec![Element::Opinion(tone(self.headline.verdict), self.headline.text.clone())];
        let opening =
            [passage("", "", opinion), passage("", &self.lead, Vec::new()), passage("Scope", &self.scope, Vec::new())];
        let passages = opening.into_iter().chain(self.passages(detail)).collect();
        Chapter { kind: ChapterKind::Front, title: "Summary".into(), lead: String::new(), passages }
    }

    /// All that a front of this detail leaves out.
    pub fn remainder(&self, detail: Detail) -> Option<Chapter> {
        let mut passages = if detail == Detail::Full { Vec::new() } else { self.passages(Detail::Full) };
        let folds = [Some(&self.controls), (!self.is_of_built_in()).then_some(&self.built_in)];
        for fold in folds.into_iter().flatten().filter(|fold| !fold.systems.is_empty()) {
            let title = fold.title.trim_end_matches('.');
            passages.push(passage(title, &fold.lead, vec![systems(&fold.systems, Detail::Full)]));
        }
        let title = "All findings, in words".into();
        (!passages.is_empty()).then_some(Chapter { kind: ChapterKind::Body, title, lead: String::new(), passages })
    }
}
