//! `whyso study`.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use whyso_core::{Error, Result, words::count};
use whyso_engine::{Engine, Request};
use whyso_studies::{
    Reception, StudiesView, StudyChange, StudyPreview, StudyState, export_study, export_study_to_file,
};
use whyso_study::{Question, Settings};

use super::tables::write_table;
use crate::{
    commands::arguments::Format,
    terminal::{show, tell},
    watch::{interrupt, watch},
};

#[derive(Subcommand)]
pub enum Study {
    /// Draw a study from the latest run
    #[command(after_help = "Example: whyso study new my-audit pilot --ask better,fit --items 60")]
    New(New),
    /// Serve a project's studies to participants, and print their links
    Serve {
        #[arg(value_name = "DIR")]
        project: PathBuf,
        /// The address to listen on. Any but loopback lets other machines in, without encryption
        #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
        host: IpAddr,
        /// 0 takes any free port
        #[arg(long, default_value_t = 8470)]
        port: u16,
    },
    /// Show a study's progress and findings, or without a name, list the studies
    Show {
        #[arg(value_name = "DIR")]
        project: PathBuf,
        name: Option<String>,
    },
    /// Open or close a study to new raters, or set its completion code
    Set {
        #[command(flatten)]
        study: Named,
        #[arg(long, value_name = "true|false", required_unless_present = "code")]
        open: Option<bool>,
        #[arg(long)]
        code: Option<String>,
    },
    /// Leave a rater out of the analysis, and give their slot out again. They are still to be paid
    Exclude {
        #[command(flatten)]
        study: Named,
        /// A pseudonym or a Prolific ID
        rater: String,
        #[arg(long, default_value = "excluded by the organiser")]
        reason: String,
        /// Count them again
        #[arg(long, conflicts_with = "reason")]
        undo: bool,
    },
    /// Delete a rater with their answers, or a whole study, for good
    Delete {
        #[command(flatten)]
        study: Named,
        /// A pseudonym or a Prolific ID
        #[arg(required_unless_present = "all")]
        rater: Option<String>,
        /// Delete the study and all its answers
        #[arg(long, conflicts_with = "rater")]
        all: bool,
    },
    /// Have a language model take a study, to be compared with its raters
    Ask {
        #[command(flatten)]
        study: Named,
        /// The name of an [llm.NAME] table
        #[arg(long, value_name = "NAME")]
        llm: String,
        /// Answers an item [default: as many as people give]
        #[arg(long, value_name = "N")]
        samples: Option<usize>,
        /// [default: the project's plan]
        #[arg(long, value_name = "PLAN.toml")]
        plan: Option<PathBuf>,
    },
    /// Add answers that were gathered elsewhere: a table of rater, item and answer
    Import {
        #[command(flatten)]
        study: Named,
        file: PathBuf,
    },
    /// Write one of a study's tables
    #[command(after_help = "Example: whyso study export my-audit pilot match -o match.csv")]
    Export {
        #[command(flatten)]
        study: Named,
        /// answers, items, raters, findings, versus, match, readability, comparisons or preferences
        table: String,
        /// [default: by the output's extension, else jsonl]
        #[arg(long, value_enum)]
        format: Option<Format>,
        /// [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Named {
    #[arg(value_name = "DIR")]
    project: PathBuf,
    /// The study's name
    name: String,
}

#[derive(Args)]
pub struct New {
    #[command(flatten)]
    study: Named,
    /// The questions, with commas between
    #[arg(long, required = true, value_delimiter = ',', value_name = "QUESTION", value_parser = question())]
    ask: Vec<Question>,
    /// The narrators, responders or concepts to rate [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    subjects: Vec<String>,
    /// The method whose narratives are rated [default: the plan's first]
    #[arg(long)]
    method: Option<String>,
    /// Items a question
    #[arg(long, value_name = "N", default_value_t = Settings::default().items)]
    items: usize,
    /// Ratings an item
    #[arg(long, value_name = "N", default_value_t = Settings::default().ratings)]
    ratings: usize,
    /// The most items for one rater
    #[arg(long, value_name = "N", default_value_t = Settings::default().per_rater)]
    per_rater: usize,
    /// Attention checks a rater
    #[arg(long, value_name = "N", default_value_t = Settings::default().attention_checks)]
    attention_checks: usize,
    /// After so long without an answer, a rater's slot is given out again
    #[arg(long, value_name = "N", default_value_t = Settings::default().idle_minutes)]
    idle_minutes: usize,
    /// The heading that raters see
    #[arg(long, default_value_t = Settings::default().title)]
    title: String,
    /// Your own consent text, as plain text
    #[arg(long, value_name = "FILE")]
    consent: Option<PathBuf>,
    /// Say how many raters this margin of error would take, in percentage points
    #[arg(long, value_name = "POINTS", default_value_t = 10.0)]
    precision: f64,
    /// Only show its size and precision, and the first rater's screens as JSON Lines
    #[arg(long)]
    dry_run: bool,
}

fn question() -> impl TypedValueParser<Value = Question> {
    PossibleValuesParser::new(Question::all().iter().map(|question| question.0.name))
        .try_map(|name| serde_json::from_value(name.into()))
}

pub async fn study(engine: &Engine, command: Study) -> Result<()> {
    let change = async |Named { project, name }: &Named, change| {
        let request = Request::ChangeStudy { project: project.clone(), study: name.clone(), change };
        engine.ask::<Vec<String>>(request).await.map(|notes| notes.iter().for_each(|note| tell(note)))
    };
    match command {
        Study::New(arguments) => new(engine, arguments).await?,
        Study::Serve { project, host, port } => serve(engine, project, SocketAddr::new(host, port)).await?,
        Study::Show { project, name } => {
            let StudiesView { studies, .. } = engine.ask(Request::Studies { project: project.clone() }).await?;
            let wanted = studies.iter().filter(|study| name.as_ref().is_none_or(|name| *name == study.name));
            wanted.for_each(|study| show(&progress(study)));
            match name {
                Some(study) => {
                    show(&format!("\n{}", engine.ask::<String>(Request::StudyText { project, study }).await?))
                }
                None if studies.is_empty() => tell("The project has no study. See `whyso study new --help`."),
                None => {}
            }
        }
        Study::Set { study, open, code } => {
            for wanted in code
                .map(|code| StudyChange::Code { code })
                .into_iter()
                .chain(open.map(|open| StudyChange::Open { open }))
            {
                change(&study, wanted).await?;
            }
        }
        Study::Exclude { study, rater, reason, undo } => {
            change(&study, StudyChange::Exclude { rater, reason: (!undo).then_some(reason) }).await?
        }
        Study::Delete { study, rater, .. } => {
            change(&study, rater.map_or(StudyChange::Delete, |rater| StudyChange::DeleteRater { rater })).await?;
            tell("Deleted. Exported files and trained judges are yours to delete.");
        }
        Study::Ask { study: Named { project, name: study }, llm, samples, plan: plan_file } => {
            watch(
                engine,
                Request::AskModel {
                    project: project.clone(),
                    study: study.clone(),
                    llm,
                    samples,
                    plan_file,
                    seen: None,
                },
            )
            .await?;
            show(&engine.ask::<String>(Request::StudyText { project, study }).await?);
        }
        Study::Import { study: Named { project, name: study }, file: path } => tell(&format!(
            "Imported {} answers.",
            count(engine.ask(Request::ImportAnswers { project, study, path }).await?)
        )),
        Study::Export { study: Named { project, name }, table, format, output } => write_table(
            format,
            output.as_deref(),
            |format, path| export_study_to_file(&project, &name, &table, format, path),
            |format, out| export_study(&project, &name, &table, format, out),
        )?,
    }
    Ok(())
}

fn progress(study: &StudyState) -> String {
    let StudyState { name, filled, slots, in_use, code, path, .. } = study;
    let state = if study.simulated {
        "simulated raters"
    } else if study.open {
        "open"
    } else {
        "closed"
    };
    format!("{name} ({state}): {filled} of {slots} slots filled, {in_use} in use. Link {path}, completion code {code}")
}

async fn new(engine: &Engine, arguments: New) -> Result<()> {
    let Named { project, name } = arguments.study;
    let consent = match &arguments.consent {
        Some(path) => whyso_tables::read_text(path)?,
        None => Settings::default().consent,
    };
    let settings = Settings {
        questions: arguments.ask,
        subjects: arguments.subjects,
        method: arguments.method,
        items: arguments.items,
        ratings: arguments.ratings,
        per_rater: arguments.per_rater,
        attention_checks: arguments.attention_checks,
        idle_minutes: arguments.idle_minutes,
        title: arguments.title,
        consent,
    };
    let margin = arguments.precision / 100.0;
    let preview =
        Request::PreviewStudy { project: project.clone(), name: name.clone(), settings: settings.clone(), margin };
    let StudyPreview { items, raters, precision, screens, notes, .. } = engine.ask(preview).await?;
    if arguments.dry_run {
        screens.iter().for_each(|screen| show(&serde_json::json!(screen).to_string()));
    } else {
        show(&progress(&engine.ask(Request::CreateStudy { project, name, settings }).await?));
    }
    notes.iter().for_each(|note| tell(note));
    tell(&format!(
        "{} items and {} raters give each share to about ±{:.0} points. ±{} would take --items {} and {} raters.",
        count(items),
        count(raters),
        100.0 * precision.margin,
        arguments.precision,
        precision.items_needed,
        count(precision.raters_needed)
    ));
    Ok(())
}

async fn serve(engine: &Engine, project: PathBuf, address: SocketAddr) -> Result<()> {
    let StudiesView { mut studies, .. } = engine.ask(Request::Studies { project: project.clone() }).await?;
    studies.retain(|study| !study.simulated);
    if studies.is_empty() {
        let message = "The project has no study that people can take.";
        return Err(Error::usage(message, "Make one with `whyso study new`, or in the window."));
    }
    let ready = |address: SocketAddr| {
        if !address.ip().is_loopback() {
            tell(
                "Other machines can reach this server, and what they send is not encrypted. On the internet, put it behind HTTPS.",
            );
        }
        if address.ip().is_unspecified() {
            tell(&format!("In each link, put this machine's own address in place of {}.", address.ip()));
        }
        for study in &studies {
            tell(&format!("The link to {}{}:", study.name, if study.open { "" } else { ", which is closed" }));
            show(&format!("http://{address}{}", study.path));
        }
    };
    whyso_server::serve_studies(Reception::open(&project)?, address, ready, interrupt()).await
}
