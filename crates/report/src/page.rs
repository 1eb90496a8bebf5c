//! Findings laid out as sections of figures, tables and charts. Every check fills the same blocks,
//! so the window draws any check's findings with one set of components.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Metric, Summary, Verdict};

use crate::{CaseQuery, Chart};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Page {
    pub title: String,
    /// The question that the check answers, and the conditions of this run.
    pub lead: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Section {
    pub title: String,
    pub lead: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    /// The few figures to read first.
    Headlines {
        headlines: Vec<Headline>,
    },
    /// One row of `figures` for each row of `labels`, one figure for each of `metrics`.
    Table {
        headers: Vec<String>,
        metrics: Vec<Metric>,
        rows: Vec<TableRow>,
    },
    /// `links[mark.id]` lists the cases behind a mark. Charts under 600 wide sit two to a row.
    Chart {
        title: String,
        caption: String,
        chart: Chart,
        links: Vec<Option<CaseQuery>>,
    },
    /// A table of words, with one cell in each row for each header.
    List {
        headers: Vec<String>,
        rows: Vec<ListRow>,
    },
    Code {
        text: String,
    },
    Note {
        verdict: Verdict,
        text: String,
    },
    /// A note that sums up a check's verdicts, and so leads to them.
    Thresholds {
        verdict: Verdict,
        text: String,
    },
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Headline {
    pub title: String,
    pub metric: Metric,
    pub figure: Figure,
    /// What this number means, in one plain sentence.
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableRow {
    /// One for each of the table's headers, such as a method and a narrator.
    pub labels: Vec<String>,
    pub figures: Vec<Option<Figure>>,
    /// A few words that judge the row, such as "Beats chance".
    pub badge: Option<Badge>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ListRow {
    pub cells: Vec<String>,
    pub badge: Option<Badge>,
    pub link: Option<CaseLink>,
}

/// A list of cases, or one case in it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseLink {
    pub query: CaseQuery,
    pub case: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Badge {
    pub verdict: Verdict,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Figure {
    pub summary: Summary,
    /// The cases behind the number, worst first.
    pub cases: CaseQuery,
}

impl ListRow {
    pub fn of(cells: impl Into<Vec<String>>) -> Self {
        Self { cells: cells.into(), badge: None, link: None }
    }
}

impl Section {
    pub fn new(title: impl Into<String>, lead: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { title: title.into(), lead: lead.into(), blocks }
    }
}

impl Badge {
    pub fn new(verdict: Verdict, text: impl Into<String>) -> Self {
        Self { verdict, text: text.into() }
    }
}

impl Block {
    pub fn note(verdict: Verdict, text: impl Into<String>) -> Self {
        Self::Note { verdict, text: text.into() }
    }

    /// Without the columns that no row fills.
    pub fn list(headers: &[&str], mut rows: Vec<ListRow>) -> Self {
        let mut headers: Vec<String> = headers.iter().map(|&header| header.into()).collect();
        for at in (1..headers.len()).rev() {
            if rows.iter().all(|row| row.cells[at].is_empty()) {
                headers.remove(at);
                rows.iter_mut().for_each(|row| drop(row.cells.remove(at)));
            }
        }
        Self::List { headers, rows }
    }
}
