//! `whyso lock`, `review`, `report` and `verify`, and the verdicts that end an audit.

use std::{collections::BTreeMap, path::PathBuf, process::ExitCode};

use clap::{ArgGroup, Args};
use whyso_audit::{Gate, Locked, NewReview, Review as Reviewed, ReviewKind};
use whyso_core::{
    Error, Probe, Result, Verdict,
    words::{count, some_of},
};
use whyso_engine::{Engine, JobEnd, Request};

use super::doctor::show_probes;
use crate::{
    FAILED, INCONCLUSIVE, NOT_MET,
    terminal::{show, tell},
    watch::watch,
};

#[derive(Args)]
pub struct Lock {
    #[arg(value_name = "PLAN.toml")]
    plan: PathBuf,
    /// The project's folder, made if need be
    #[arg(long, value_name = "DIR")]
    project: PathBuf,
    /// Why a locked plan or its inputs change. With it, the change is recorded as an amendment
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Who does this
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

/// One run of a project.
#[derive(Args)]
pub struct Shown {
    #[arg(value_name = "DIR")]
    project: PathBuf,
    /// An earlier run, as `whyso export DIR runs` numbers them [default: the latest]
    #[arg(long, value_name = "N")]
    run: Option<u32>,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    shown: Shown,
    /// A fingerprint that you kept: the lock's, or a finished run's. The project must bear it
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<String>,
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    shown: Shown,
    /// A name that ends in .pdf or .html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write each chart as SVG and each table as CSV, into this folder
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("act").required(true)))]
pub struct Review {
    #[command(flatten)]
    shown: Shown,
    check: String,
    case: String,
    /// Mark the case for attention
    #[arg(long, group = "act")]
    flag: bool,
    /// Add the reason as a comment
    #[arg(long, group = "act")]
    comment: bool,
    /// Pin the case as an example of this metric
    #[arg(long, group = "act", value_name = "METRIC")]
    pin: Option<String>,
    /// Set your own score beside the judge's
    #[arg(long = "override", group = "act", value_name = "METRIC=VALUE")]
    score: Option<String>,
    /// Take back an earlier review of the case
    #[arg(long, group = "act", value_name = "N")]
    withdraw: Option<usize>,
    /// Whose figure is meant, as in --where narrator=rules [default: the plan's first of each]
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// Who does this
    #[arg(long, value_name = "NAME")]
    by: String,
    /// Why. Only a pin can do without
    #[arg(long, value_name = "TEXT", required_unless_present = "pin")]
    reason: Option<String>,
}

impl Shown {
    /// Has the engine show that run, and gives the project with the names of the run's checks.
    pub async fn open(self, engine: &Engine) -> Result<(PathBuf, Vec<String>)> {
        let checks = engine.ask(Request::ShowRun { project: self.project.clone(), run: self.run }).await?;
        Ok((self.project, checks))
    }
}

pub fn show_sample(sample: &[Probe]) {
    if !sample.is_empty() {
        show("Size of the sample");
    }
    for Probe { name, detail, hint, .. } in sample {
        show(format!("  {name}: {detail} {}", hint.as_deref().unwrap_or_default()).trim_end());
    }
}

pub async fn lock(engine: &Engine, Lock { plan, project, reason, by }: Lock) -> Result<()> {
    let start = Request::Lock { project, plan_file: Some(plan), seen: None, by, reason };
    let JobEnd::Locked(Locked { amendment, is_new, sample }) = watch(engine, start).await? else {
        return Err(Error::internal("a lock ended as something else"));
    };
    show_sample(&sample);
    show(&match (is_new, amendment.number) {
        (false, _) => "This plan is already locked, with these inputs.".into(),
        (true, 0) => format!("Locked at {}.", amendment.date),
        (true, number) => format!("Amendment {number}, at {}: {}.", amendment.date, amendment.changes.join("; ")),
    });
    show(&format!("Fingerprint {}", amendment.fingerprint));
    if is_new && amendment.after_results {
        tell("The project already holds results, and the record says so.");
    }
    Ok(())
}

/// Sums up the verdicts of an audit's checks, and gives its exit status.
pub fn conclude(gates: &[Gate]) -> ExitCode {
    let all = |pick: fn(&Gate) -> &Vec<String>| gates.iter().flat_map(pick).cloned().collect::<Vec<_>>();
    let (not_met, inconclusive) = (all(|gate| &gate.not_met), all(|gate| &gate.inconclusive));
    if !inconclusive.is_empty() {
        tell(&format!("Inconclusive: {}.", some_of(&inconclusive, 10)));
    }
    if !not_met.is_empty() {
        tell(&format!("Not met: {}.", some_of(&not_met, 10)));
        return NOT_MET.into();
    }
    if inconclusive.is_empty() { ExitCode::SUCCESS } else { INCONCLUSIVE.into() }
}

pub async fn findings(engine: &Engine, shown: Shown) -> Result<()> {
    let (project, _) = shown.open(engine).await?;
    show(&engine.ask::<String>(Request::OpeningText { project }).await?);
    Ok(())
}

pub async fn report(engine: &Engine, Report { shown, output, figures }: Report) -> Result<()> {
    let (project, _) = shown.open(engine).await?;
    let written: usize =
        engine.ask(Request::WriteReport { project, path: output.clone(), figures: figures.clone() }).await?;
    tell(&format!("Wrote the report to {}.", output.display()));
    figures
        .iter()
        .for_each(|folder| tell(&format!("Wrote {} charts and tables to {}.", count(written), folder.display())));
    Ok(())
}

pub async fn verify(engine: &Engine, Verify { shown, fingerprint }: Verify) -> Result<ExitCode> {
    let start = Request::Verify { project: shown.project, run: shown.run, fingerprint };
    let JobEnd::Verified { probes } = watch(engine, start).await? else {
        return Err(Error::internal("a verification ended as something else"));
    };
    show_probes(&probes);
    let failed: Vec<String> =
        probes.iter().filter(|probe| probe.verdict == Verdict::Failed).map(|probe| probe.name.clone()).collect();
    if failed.is_empty() {
        show("\nNothing that could be checked has changed.");
        return Ok(ExitCode::SUCCESS);
    }
    show(&format!("\nVerification failed: {}.", failed.join("; ")));
    Ok(FAILED.into())
}

fn pair<'a>(flag: &str, text: &'a str) -> Result<(&'a str, &'a str)> {
    text.split_once('=')
        .ok_or_else(|| Error::usage(format!("{flag} {text} has no value."), format!("Write it as {flag} KEY=VALUE.")))
}

pub async fn review(engine: &Engine, arguments: Review) -> Result<()> {
    let Review { shown, check, case, flag, pin, score, withdraw, conditions, by, reason, .. } = arguments;
    let conditions =
        conditions.iter().map(|text| pair("--where", text).map(|(name, value)| (name.into(), value.into())));
    let lens: BTreeMap<String, String> = conditions.collect::<Result<_>>()?;
    let score = score.as_deref().map(|text| pair("--override", text)).transpose()?;
    let kind = match (flag, &pin, score, withdraw) {
        (true, ..) => ReviewKind::Flag,
        (_, Some(_), ..) => ReviewKind::Pin,
        (_, _, Some(_), _) => ReviewKind::Override,
        (.., Some(_)) => ReviewKind::Withdrawal,
        _ => ReviewKind::Comment,
    };
    let (metric, value) =
        (pin.or(score.map(|(metric, _)| metric.into())), score.and_then(|(_, value)| value.parse().ok()));
    let review = NewReview { kind, by, reason: reason.unwrap_or_default(), metric, lens, value, withdraws: withdraw };
    let (project, _) = shown.open(engine).await?;
    let Reviewed { number, detail, .. } = engine.ask(Request::AddReview { project, check, case, review }).await?;
    show(format!("Recorded as review {number}. {}", detail.unwrap_or_default()).trim_end());
    Ok(())
}
