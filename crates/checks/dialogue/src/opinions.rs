//! Whether each assistant converses as a person would, in plain words.

use whyso_audit::{Results, quote};
use whyso_core::{
    End, Result, Series, Unit, Verdict,
    words::{figure, percent},
};
use whyso_dialogue::{PEOPLE, ReplyRow};
use whyso_project::{Store, StoredCase};
use whyso_report::{Block, Example, Opinion, Statement};

use crate::{
    plan::table,
    verdicts::{self, about},
};

/// An assistant that is surely ahead of people, and by more turns than this, is hasty.
const HASTY: f64 = 1.0;

pub(crate) fn opinions(results: &Results, store: &Store) -> Result<Vec<Opinion>> {
    let opinion = |name: &String| {
        let series = about(name);
        let main = alignment(results, store, &series.of("alignment"));
        let doubt = if main.is_some() { Verdict::Neutral } else { Verdict::Warning };
        let copying = match verdicts::copying(results, &series) {
            Some(Block::Note { text, .. }) => {
                Some(results.statement(Verdict::Warning, &series.of("bleu"), "Not known", text))
            }
            _ => None,
        };
        let unknown = results.unknown(doubt, &series.of("alignment"), "replies");
        let statements = [haste(results, store, &series), main, copying, unknown].into_iter().flatten().collect();
        Opinion::new(name, "recommends in conversation", results.role(name), statements)
    };
    Ok(table(&results.plan)?.responders.iter().map(opinion).collect())
}

fn reply(results: &Results, store: &Store, series: &Series, case: &StoredCase) -> Option<ReplyRow> {
    let rows: Vec<ReplyRow> = store.records(&results.part, ReplyRow::TABLE, case.position).ok()?;
    rows.into_iter().find(|row| row.responder == series.subject && row.text.is_some())
}

fn example(results: &Results, series: &Series, case: &StoredCase, row: &ReplyRow) -> Option<Example> {
    let (own, human) = (quote(row.text.as_ref()?), quote(&row.human_text));
    Some(results.example(series, case, format!("At turn {} it said {own} The person said {human}", row.turn)))
}

fn alignment(results: &Results, store: &Store, series: &Series) -> Option<Statement> {
    let (found, badge) = (results.found(series)?, verdicts::badge(results, series)?);
    let (verdict, title) = match badge.verdict {
        Verdict::Passed => (Verdict::Passed, "Replies like a person more often than a fixed script"),
        Verdict::Failed => (Verdict::Failed, "Replies less like a person than a fixed script"),
        _ => (Verdict::Warning, "Not shown to reply like a person"),
    };
    let text = format!(
        "It gives the kind of reply that a person gave in {}{} of turns; always giving the commonest kind would in {}.",
        if found.range.is_some() { "at least " } else { "" },
        percent(found.at(End::Least).estimate?),
        percent(found.baseline?)
    );
    let wanted = f64::from(verdict == Verdict::Passed);
    let (case, _) = results.observations.get(series)?.iter().find(|(_, value)| value.value() == Some(&wanted))?;
    let case = &results.cases[*case as usize];
    let shown = reply(results, store, series, case).and_then(|row| example(results, series, case, &row));
    let statement = results.statement(verdict, series, title, text).shown_by(shown);
    Some(match verdict {
        Verdict::Failed => {
            statement.mended_by("Have it choose what the turn calls for before it writes, from real dialogues.")
        }
        _ => statement,
    })
}

fn haste(results: &Results, store: &Store, series: &Series) -> Option<Statement> {
    let sooner = series.of("turns_sooner");
    results.found(&sooner).filter(|found| found.is_above(0.0) && found.at(End::Least).estimate > Some(HASTY))?;
    let turns = |series: &Series| Some(figure(results.estimate(&series.of("turns_before_recommending"))?, Unit::Count));
    let text =
        format!("It names a title after {} turns, where people wait for {}.", turns(series)?, turns(&about(PEOPLE))?);
    // The first turn at which it names a title and the person does not.
    let (own, people) = (series.of("recommends"), about(PEOPLE).of("recommends"));
    let names = |series: &Series, case: &StoredCase| results.value(series, case.position)?.value().copied();
    let early = results.cases.iter().find(|case| (names(&own, case), names(&people, case)) == (Some(1.0), Some(0.0)));
    let shown = early.and_then(|case| example(results, &own, case, &reply(results, store, series, case)?));
    let statement = results.statement(Verdict::Failed, &own, "Recommends too soon", text).shown_by(shown);
    Some(statement.mended_by("Have it ask what the person likes before it offers anything."))
}
