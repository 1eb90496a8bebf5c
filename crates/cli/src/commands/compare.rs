//! `whyso compare` and `whyso trend`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, ValueEnum};
use whyso_compare::{Against, Over, PageName, SystemsGate};
use whyso_core::{
    Error, ErrorCode, Result,
    words::{count, some_of, suggest},
};
use whyso_engine::{Engine, Request};

use super::{record::Shown, tables::format_of};
use crate::{
    INCONCLUSIVE, NOT_MET,
    terminal::{show, tell},
};

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    shown: Shown,
    /// The older project, such as last month's [default: the same project]
    #[arg(value_name = "OLD_DIR")]
    other: Option<PathBuf>,
    /// The run to compare with [default: the last before it with other results, or the older project's latest]
    #[arg(long, value_name = "N")]
    against: Option<u32>,
    /// End with 3 if one of your systems got worse or is gone, and else with 5 if that can't be told
    #[arg(long)]
    fail_if_worse: bool,
    /// Write both values of each case that the runs share, as JSON Lines, or CSV or Parquet by the extension
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Trend {
    #[command(flatten)]
    shown: Shown,
    /// Needed if the run has several
    check: Option<String>,
    /// What to draw [default: the check's most telling metric]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// [default: runs, if there are several]
    #[arg(long)]
    over: Option<Along>,
    /// Write the chart
    #[arg(short, long, value_name = "FILE.svg")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Along {
    Runs,
    Time,
}

pub async fn compare(engine: &Engine, arguments: Compare) -> Result<ExitCode> {
    let Compare { shown, other, against, fail_if_worse, output } = arguments;
    let ((project, all), against) = (shown.open(engine).await?, Against { project: other, run: against });
    let (answer, SystemsGate { judged, worse, not_known }): (String, _) =
        engine.ask(Request::SystemsGate { project: project.clone(), against: against.clone() }).await?;
    if judged > 0 {
        show(&format!("{answer}\n"));
    } else if fail_if_worse {
        let hint =
            "Audit a log or a server of your own in both runs. Without --fail-if-worse, all subjects are compared.";
        return Err(Error::usage("The older run has no system of your own, so there is nothing to judge.", hint));
    }

    let (mut checks, mut lacking) = (Vec::new(), Vec::new());
    for check in all {
        let page = PageName::Runs { check: check.clone(), against: against.clone(), figure: 0 };
        match engine.ask::<String>(Request::PageText { project: project.clone(), page }).await {
            Ok(text) => {
                show(&format!("{text}\n"));
                checks.push(check);
            }
            Err(error) if error.code == ErrorCode::NotFound => lacking.push(error),
            Err(error) => return Err(error),
        }
    }
    if checks.is_empty() && judged == 0 && !lacking.is_empty() {
        return Err(lacking.swap_remove(0));
    }
    lacking.iter().for_each(|error| tell(&error.message));
    if let Some(path) = output.filter(|_| !checks.is_empty()) {
        let format = format_of(None, Some(&path));
        let rows: usize =
            engine.ask(Request::ExportPaired { project, checks, against, format, path: path.clone() }).await?;
        tell(&format!("Wrote {} rows to {}, for the cases that both runs have.", count(rows), path.display()));
    }

    let mut failures = [("Worse", worse, NOT_MET), ("Not known", not_known, INCONCLUSIVE)].into_iter();
    let Some((word, names, status)) = failures.find(|(_, names, _)| fail_if_worse && !names.is_empty()) else {
        return Ok(ExitCode::SUCCESS);
    };
    tell(&format!("{word}: {}.", some_of(&names, 10)));
    Ok(status.into())
}

pub async fn trend(engine: &Engine, Trend { shown, check, metric, over, output }: Trend) -> Result<()> {
    let (project, all) = shown.open(engine).await?;
    let names = Vec::from_iter(all.iter().map(String::as_str));
    let check = match (check, &names[..]) {
        (None, [only]) => (*only).to_owned(),
        (None, _) => {
            return Err(Error::usage("The run has several checks, so name one after the folder.", suggest("", &names)));
        }
        (Some(check), _) if all.contains(&check) => check,
        (Some(check), _) => {
            return Err(Error::usage(format!("The run has no check \"{check}\"."), suggest(&check, &names)));
        }
    };
    if output.as_ref().is_some_and(|path| path.extension().is_none_or(|own| !own.eq_ignore_ascii_case("svg"))) {
        return Err(Error::usage("The chart is written as SVG.", "End the file's name with .svg."));
    }
    let over = over.map(|over| match over {
        Along::Runs => Over::Runs,
        Along::Time => Over::Time,
    });
    let page = PageName::Trend { check, metric, over };
    show(&engine.ask::<String>(Request::PageText { project: project.clone(), page: page.clone() }).await?);
    if let Some(path) = output {
        engine.ask::<()>(Request::SaveBlock { project, page, section: 0, block: 0, path: path.clone() }).await?;
        tell(&format!("Wrote the chart to {}.", path.display()));
    }
    Ok(())
}
