//! The command line's grammar.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use crate::commands::judges;

#[derive(Parser)]
#[command(
    name = "whyso",
    version,
    about = "Tests the explanations that AI systems give.",
    after_help = "Exit status: 0 done, 1 failed, 2 wrong usage or input, 4 paused and resumable."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build and run the sample project, offline
    Demo {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Run a plan, or resume it
    #[command(
        after_help = "Example: whyso audit plan.toml --project my-audit\nCtrl-C pauses; the same command resumes."
    )]
    Audit {
        #[arg(value_name = "PLAN.toml")]
        plan: PathBuf,
        /// The project's folder, made if need be
        #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
        project: Option<PathBuf>,
        /// Only say which servers would get data, and how many calls and tokens it would take
        #[arg(long)]
        dry_run: bool,
    },
    /// Write a table of a project's latest run
    #[command(after_help = "Example: whyso export my-audit findings --format csv -o findings.csv")]
    Export {
        #[arg(value_name = "DIR")]
        project: PathBuf,
        /// findings, observations, removals, narratives, grades, recommendations or calls
        table: String,
        /// [default: by the output's extension, else jsonl]
        #[arg(long, value_enum)]
        format: Option<Format>,
        /// [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Show a file's rows as Whyso reads them, as JSON Lines
    #[command(after_help = "Example: whyso inspect ratings.csv --as interactions --plan plan.toml")]
    Inspect {
        file: PathBuf,
        #[arg(long = "as", value_enum, value_name = "KIND")]
        kind: Kind,
        /// Settle how the file is read, as in --set separator=';' or --set columns.user=uid
        #[arg(long = "set", value_name = "KEY=VALUE")]
        settings: Vec<String>,
        /// Read the file as this plan would, and say how much of it the plan's model covers
        #[arg(long, value_name = "PLAN.toml")]
        plan: Option<PathBuf>,
    },
    /// Try a plan's data and model out, or without a plan, the installation
    Doctor {
        #[arg(value_name = "PLAN.toml")]
        plan: Option<PathBuf>,
        /// An existing project, in which a built-in model is kept once trained
        #[arg(long, value_name = "DIR", requires = "plan")]
        project: Option<PathBuf>,
    },
    /// Measure how well a judge agrees with people's labels, as JSON Lines
    #[command(after_help = "Example: whyso calibrate match.csv --task match --judge rules")]
    Calibrate(judges::Calibrate),
    /// Train a model
    #[command(subcommand)]
    Train(Train),
    /// Fetch public data sets from their publishers
    #[command(subcommand)]
    Data(Data),
    /// Serve the workbench to a browser on this machine
    Serve {
        /// [default: any free port]
        #[arg(long, default_value_t = 0, hide_default_value = true)]
        port: u16,
    },
}

#[derive(Subcommand)]
pub enum Train {
    /// Train a judge on people's labels, and write it as a folder that any plan can name
    #[command(after_help = "Example: whyso train judge match.csv --task match -o my-judge")]
    Judge(judges::TrainJudge),
    /// Tune a project's language-model narrator by DPO, have Ollama serve it, and show what changed
    #[command(
        after_help = "Example: whyso train narrator my-audit --base HuggingFaceTB/SmolLM2-360M-Instruct --judge my-judge -o tuned"
    )]
    Narrator(judges::TrainNarrator),
    /// Train a plan's built-in recommender, show its held-out recall, and write it as ONNX
    Recommender {
        #[arg(value_name = "PLAN.toml")]
        plan: PathBuf,
        /// The id map is written beside it
        #[arg(short, long, value_name = "FILE.onnx")]
        output: PathBuf,
        /// An existing project, whose trained model is used or kept
        #[arg(long, value_name = "DIR")]
        project: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum Data {
    /// List the data sets
    List,
    /// Show a data set's terms, then fetch it. A broken download resumes
    Get {
        name: String,
        /// Where to put it [default: Whyso's data folder]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Accept the terms without being asked
        #[arg(long)]
        accept_terms: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Jsonl,
    Csv,
    Parquet,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    Interactions,
    Items,
    Explanations,
    Table,
}
