//! Made-up reports.

use whyso_report::{
    Axis, IntervalRow, Intervals, Width,
    document::{Chapter, ChapterKind, Document, Element, Entry, Line, Passage, System, Tone},
    intervals,
};

pub const JAPANESE: &str = "この推薦は、あなたが「千と千尋の神隠し」を視聴したためです。しかし、実際の理由は別の作品であり、説明は正しくありません。";

pub fn hash(at: usize) -> String {
    format!("{at:04}{}", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f0")
}

pub fn passage(title: &str, elements: Vec<Element>) -> Passage {
    Passage { title: title.into(), lead: String::new(), elements }
}

pub fn chapter(kind: ChapterKind, title: &str, passages: Vec<Passage>) -> Chapter {
    Chapter { kind, title: title.into(), lead: String::new(), passages }
}

pub fn document(title: &str, chapters: Vec<Chapter>) -> Document {
    Document { title: title.into(), subtitle: "Run 3, begun on 2026-03-02 with Whyso 0.1.0.".into(), chapters }
}

pub fn of_elements(elements: Vec<Element>) -> Document {
    document("Audit of a shop", vec![chapter(ChapterKind::Body, "Findings", vec![passage("", elements)])])
}

pub fn table(headers: &[&str], rows: impl IntoIterator<Item = Vec<Entry>>) -> Element {
    Element::Table {
        headers: headers.iter().map(|&header| header.into()).collect(),
        rows: rows.into_iter().collect(),
        key: Vec::new(),
    }
}

pub fn text(text: impl Into<String>) -> Entry {
    Entry::Text(text.into())
}

pub fn chart(label: &str, rows: usize, width: Width) -> Element {
    let row = |at: usize| {
        let estimate = 0.2 + (at % 7) as f64 / 10.0;
        let (low, high, baseline) = (Some(estimate - 0.08), Some(estimate + 0.05), Some(0.25));
        IntervalRow {
            label: format!("{label}{at}"),
            estimate: Some(estimate),
            low,
            high,
            baseline,
            tooltip: String::new(),
        }
    };
    let chart = intervals(&Intervals {
        rows: (0..rows).map(row).collect(),
        axis: Axis::Percent,
        width,
        ..Intervals::default()
    });
    Element::Chart {
        title: "Names the main cause".into(),
        caption: "With its 95% interval.".into(),
        chart: chart.unwrap(),
    }
}

fn tone(at: usize) -> Tone {
    [Tone::Bad, Tone::Doubtful, Tone::Good][at % 3]
}

/// Each system has a finding of two lines, an example and a hint.
pub fn front(systems: usize) -> Chapter {
    let system = |at: usize| {
        System {
        name: format!("notices-{at}"),
        about: "Gives reasons for a refused loan".into(),
        tone: tone(at),
        lines: vec![Line {
title: String::new(),
            tone: tone(at),
            text: "Leaves out the main cause for 48 of 100 people, most often their use of a card. Reasons that were drawn at random would leave it out for 59.".into(),
            example: Some("A01742 was told “Too little in savings”. Card use weighed 6 times as much.".into()),
            hint: Some("Rank the reasons by the model's own scores, and not by a fixed list.".into()),
        }],
    }
    };
    let criterion = |at: usize| {
        vec![
            text(format!("Names the main cause ({at})")),
            text(format!("notices-{at}")),
            Entry::Figure("52%".into(), vec!["45% to 59%".into()]),
            text("at least 90%"),
            Entry::Badge(tone(at), ["Not met", "Inconclusive", "Met"][at % 3].into()),
        ]
    };
    let example = |at: usize| {
        let said = "Your application was refused because you hold too little in savings, and have lived at your address for under a year.";
        vec![
            text(format!("A0174{at}")),
            text(said),
            text("Card use weighed 6 times as much as either, and was not named."),
        ]
    };
    let note = |at: usize| {
        let text = format!(
            "Limit {at}: the findings hold for these data, models and prompts, and not for data unlike the product's real use."
        );
        Element::Note(if at == 0 { Tone::Doubtful } else { Tone::Plain }, text)
    };
    let opinion = Element::Opinion(
        Tone::Bad,
        format!("{} of {systems} systems give reasons that don't hold", systems.div_ceil(3)),
    );
    let scope = "It covers 2,000 refused applications from March, and the model that decided them.";
    let passages = vec![
        passage("", vec![opinion]),
        Passage {
            lead: scope.into(),
            ..passage("What was found", vec![Element::Systems((0..systems).map(system).collect())])
        },
        passage("Criteria", vec![table(&["Criterion", "System", "Value", "Limit", "Verdict"], (0..12).map(criterion))]),
        passage("The worst examples", vec![table(&["Case", "What was said", "What is so"], (0..3).map(example))]),
        passage("What was not tested", (0..5).map(note).collect()),
    ];
    chapter(ChapterKind::Front, "Opinion", passages)
}

/// Its chapters are given out of order.
pub fn whole(systems: usize) -> Document {
    let files =
        table(&["File", "SHA-256"], (0..90).map(|at| vec![text(format!("part-{at}.csv")), Entry::Hash(hash(at))]));
    let card = |at: usize| {
        (
            format!("Measure {at}"),
            Entry::Figure("76%".into(), vec!["70% to 81%".into(), "n = 200".into()]),
            "It names the main cause.".into(),
        )
    };
    let findings = vec![
        Element::Cards((0..5).map(card).collect()),
        Element::Note(Tone::Good, "Every case was scored.".into()),
        chart("left-", 4, Width::Half),
        chart("right-", 6, Width::Half),
        chart("tall-", 70, Width::Full),
    ];
    let plan = Element::Code((0..90).map(|at| format!("key_{at} = \"2x3 -> 6\"\n")).collect());
    let chapters = vec![
        chapter(ChapterKind::Appendix, "Hashes", vec![passage("Files", vec![files])]),
        chapter(ChapterKind::Body, "Reasons", vec![passage("At a glance", findings)]),
        front(systems),
        chapter(ChapterKind::Appendix, "Plan", vec![passage("Plan", vec![plan])]),
    ];
    document("Audit of a lender", chapters)
}
