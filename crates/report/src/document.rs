//! A report as one HTML file that needs nothing else and prints well. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Chart, paint};

const STYLE: &str = include_str!("document.css");

/// Even if text did get past the escaping, it could run nothing and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Narrower charts stand two to a row.
const HALF_WIDTH: u32 = 600;

pub struct Document {
    pub title: String,
    pub subtitle: String,
    pub chapters: Vec<Chapter>,
}

pub struct Chapter {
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

pub enum Entry {
    Text(String),
    Hash(String),
    /// With lines of small print.
    Figure(String, Vec<String>),
    Badge(Tone, String),
}

#[derive(Clone, Copy)]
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
    pub fn html(&self) -> String {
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
                        nav aria-label="Contents" { ol {
                            @for (at, chapter) in self.chapters.iter().enumerate() {
                                li { a href={ "#chapter-" (at + 1) } { (chapter.title) } }
                            }
                        } }
                    }
                    main { @for (at, chapter) in self.chapters.iter().enumerate() { (chapter.markup(at + 1)) } }
                }
            }
        };
        page.into_string()
    }
}

impl Chapter {
    fn markup(&self, number: usize) -> Markup {
        html! {
            article id={ "chapter-" (number) } {
                h2 { (number) ". " (self.title) }
                @if !self.lead.is_empty() { p.lead { (self.lead) } }
                @for passage in &self.passages {
                    section {
                        @if passage.title != self.title { h3 { (passage.title) } }
                        @if !passage.lead.is_empty() { p.lead.muted { (passage.lead) } }
                        @for element in &passage.elements { (element.markup()) }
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
                Self::Note(tone, text) => p.note.(tone.look().0) { (sign(*tone)) (text) },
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
                Self::Chart { title, caption, chart } => figure.half[chart.width < HALF_WIDTH] {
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
    /// An SVG file for other programs, which know no CSS variables and supply no font or background.
    pub fn file(&self, title: &str) -> String {
        let svg = paint::on_paper(&self.svg).replacen("<svg ", "<svg font-family=\"sans-serif\" ", 1);
        let (title, summary) = (crate::label::printable(title), crate::label::printable(&self.summary));
        let names = html! { title { (title) } desc { (summary) } }.into_string();
        svg.replacen('>', &format!(">{names}<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>"), 1)
    }
}
