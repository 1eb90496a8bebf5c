//! What a report holds, and its form as one HTML file that needs nothing else. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Chart, paint};

const STYLE: &str = include_str!("document.css");

/// Even if text did get past the escaping, it could run nothing and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Narrower charts stand two to a row.
const HALF_WIDTH: u32 = 600;

/// Stands before a line's hint.
pub(crate) const HINT: &str = "To mend it: ";

pub struct Document {
    pub title: String,
    pub subtitle: String,
    pub chapters: Vec<Chapter>,
}

/// Chapters are shown in this order, and otherwise as they are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChapterKind {
    /// Straight under the title and before the contents, with no heading of its own. It stands alone.
    Front,
    /// Numbered.
    Body,
    /// Lettered.
    Appendix,
}

pub struct Chapter {
    pub kind: ChapterKind,
    pub title: String,
    pub lead: String,
    pub passages: Vec<Passage>,
}

pub struct Passage {
    pub title: String,
    pub lead: String,
    pub elements: Vec<Element>,
}

pub enum Element {
    /// The one large sentence that opens the report.
    Opinion(Tone, String),
    Systems(Vec<System>),
    Note(Tone, String),
    /// Each is a title, a figure with its detail, and a sentence.
    Cards(Vec<(String, Entry, String)>),
    Table {
        headers: Vec<String>,
        rows: Vec<Vec<Entry>>,
        key: Vec<(String, String)>,
    },
    Chart {
        title: String,
        caption: String,
        chart: Chart,
    },
    Code(String),
}

/// One audited system.
pub struct System {
    pub name: String,
    pub about: String,
    pub tone: Tone,
    pub lines: Vec<Line>,
}

/// A finding, a real example of it, and what would usually mend it.
pub struct Line {
    pub tone: Tone,
    /// Stands in bold before the text.
    pub title: String,
    pub text: String,
    pub example: Option<String>,
    pub hint: Option<String>,
}

pub enum Entry {
    Text(String),
    Hash(String),
    /// With lines of small print.
    Figure(String, Vec<String>),
    Badge(Tone, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
    Plain,
}

impl Tone {
    /// Its class, and a sign that survives a printer without colour.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Good => ("good", "✓\u{a0}"),
            Self::Doubtful => ("doubtful", "!\u{a0}"),
            Self::Bad => ("bad", "✕\u{a0}"),
            Self::Plain => ("plain", ""),
        }
    }
}

impl Document {
    pub(crate) fn of_kind(&self, kind: ChapterKind) -> impl Iterator<Item = &Chapter> {
        self.chapters.iter().filter(move |chapter| chapter.kind == kind)
    }

    /// The chapters that the contents list, each with its number or letter.
    pub(crate) fn labelled(&self) -> Vec<(String, &Chapter)> {
        let letters = (1..).flat_map(|times| ('A'..='Z').map(move |letter| letter.to_string().repeat(times)));
        let numbered = (1..).map(|number: usize| number.to_string()).zip(self.of_kind(ChapterKind::Body));
        numbered.chain(letters.zip(self.of_kind(ChapterKind::Appendix))).collect()
    }

    pub fn html(&self) -> String {
        let labelled = self.labelled();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        h1 { (self.title) }
                        p.muted { (self.subtitle) }
                    }
                    main {
                        @for chapter in self.of_kind(ChapterKind::Front) {
                            article.front aria-label=(chapter.title) { (chapter.markup()) }
                        }
                        @if !labelled.is_empty() {
                            nav aria-label="Contents" {
                                h2 { "Contents" }
                                ol { @for (label, chapter) in &labelled {
                                    li { a href={ "#chapter-" (label) } { b { (label) } span { (chapter.title) } } }
                                } }
                            }
                        }
                        @for (label, chapter) in &labelled {
                            article id={ "chapter-" (label) } { h2 { (chapter.heading(label)) } (chapter.markup()) }
                        }
                    }
                }
            }
        };
        page.into_string()
    }
}

impl Chapter {
    pub(crate) fn heading(&self, label: &str) -> String {
        format!("{}{label}. {}", if self.kind == ChapterKind::Appendix { "Appendix " } else { "" }, self.title)
    }

    pub(crate) fn shows_title_of(&self, passage: &Passage) -> bool {
        !passage.title.is_empty() && passage.title != self.title
    }

    fn markup(&self) -> Markup {
        html! {
            @if !self.lead.is_empty() { p.lead { (self.lead) } }
            @for passage in &self.passages {
                section {
                    @if self.shows_title_of(passage) {
                        @if self.kind == ChapterKind::Front { h2 { (passage.title) } } @else { h3 { (passage.title) } }
                    }
                    @if !passage.lead.is_empty() { p.lead.muted { (passage.lead) } }
                    @for element in &passage.elements { (element.markup()) }
                }
            }
        }
    }
}

impl System {
    /// Its own sign speaks for its lines, unless one of them differs.
    pub(crate) fn signs_lines(&self) -> bool {
        self.lines.iter().any(|line| line.tone != self.tone)
    }

    fn markup(&self) -> Markup {
        html! {
            div.system {
                dt.signed { (disc(self.tone)) div { b.fault[self.tone == Tone::Bad] { (self.name) } small { (self.about) } } }
                @for line in &self.lines {
                    dd.signed {
                        @if self.signs_lines() { (disc(line.tone)) }
                        div {
                            p { b { (line.title) } (line.text) }
                            @if let Some(example) = &line.example { p.example { (example) } }
                            @if let Some(hint) = &line.hint { p.hint { b { (HINT) } (hint) } }
                        }
                    }
                }
            }
        }
    }
}

impl Element {
    fn markup(&self) -> Markup {
        html! {
            @match self {
                Self::Opinion(tone, text) => p.opinion.signed.(tone.look().0) { (disc(*tone)) span { (text) } },
                Self::Systems(systems) => dl.systems { @for system in systems { (system.markup()) } },
                Self::Note(tone, text) => p.note.signed.(tone.look().0) { (disc(*tone)) span { (text) } },
                Self::Cards(cards) => div.cards { @for (title, figure, sentence) in cards {
                    div.card { p.muted { (title) } (figure.markup()) p { (sentence) } }
                } },
                Self::Table { headers, rows, key } => {
                    @let is_figure = |at: usize| rows.iter().any(|row| matches!(row.get(at), Some(Entry::Figure(..))));
                    table {
                        thead { tr { @for (at, header) in headers.iter().enumerate() {
                            th.number[is_figure(at)] scope="col" { (header) }
                        } } }
                        tbody { @for row in rows { tr { @for (at, entry) in row.iter().enumerate() {
                            td.number[is_figure(at)] { (entry.markup()) }
                        } } } }
                    }
                    @if !key.is_empty() { p.key.muted { @for (name, meaning) in key { b { (name) ": " } (meaning) " " } } }
                },
                Self::Chart { title, caption, chart } => figure.half[chart.is_half()] {
                    figcaption { b { (title) } span.muted { (caption) } }
                    div role="img" aria-label=(chart.summary) { (PreEscaped(&chart.svg)) }
                },
                Self::Code(text) => pre { (text) },
            }
        }
    }
}

fn sign(tone: Tone) -> Markup {
    html! { b aria-hidden="true" { (tone.look().1) } }
}

/// A sign that stands by itself, and so has a name for those who can't see it.
fn disc(tone: Tone) -> Markup {
    let (class, sign) = tone.look();
    let name = match tone {
        Tone::Good => "Good",
        Tone::Doubtful => "In doubt",
        Tone::Bad => "Fault",
        Tone::Plain => return html! { i.disc.plain {} },
    };
    html! { i.disc.(class) role="img" aria-label=(name) { (sign.trim_end()) } }
}

impl Entry {
    fn markup(&self) -> Markup {
        html! {
            @match self {
                Self::Text(text) => (text),
                Self::Hash(hash) => code { (hash) },
                Self::Figure(figure, details) => { strong { (figure) } @for detail in details { small { (detail) } } },
                Self::Badge(tone, text) => span.badge.(tone.look().0) { (sign(*tone)) (text) },
            }
        }
    }
}

impl Chart {
    pub(crate) fn is_half(&self) -> bool {
        self.width < HALF_WIDTH
    }

    /// An SVG file for other programs, which know no CSS variables and supply no font or background.
    pub fn file(&self, title: &str) -> String {
        let svg = paint::on_paper(&self.svg).replacen("<svg ", "<svg font-family=\"sans-serif\" ", 1);
        let (title, summary) = (crate::label::printable(title), crate::label::printable(&self.summary));
        let names = html! { title { (title) } desc { (summary) } }.into_string();
        svg.replacen('>', &format!(">{names}<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>"), 1)
    }
}
