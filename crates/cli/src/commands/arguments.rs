//! The command line's grammar.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use super::{judges, record};

#[derive(Parser)]
#[command(
    name = "whyso",
    version,
    about = "Tests the explanations that AI systems give.",
    after_help = "Exit status: 0 done, 1 failed, 2 wrong usage or input, 3 done with a threshold not met or a system worse, 4 paused and resumable, 5 done but inconclusive."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Show the log as it is written. It holds no keys and none of your data
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Let this command run the plan's Python models, or only those with these hashes. They can do anything that you can
    #[arg(long, global = true, value_name = "SHA256", num_args = 0.., require_equals = true, value_delimiter = ',')]
    pub allow_code: Option<Vec<String>>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build and run the sample project, offline
    #[command(after_help = "Example: whyso demo my-sample")]
    Demo {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Run a plan, or resume it
    #[command(after_help = "Examples:
  whyso audit plan.toml --project my-audit
  whyso audit plan.toml --project shards/0 --shard 0/4
  whyso audit plan.toml --project my-audit --slurm --shards 32 -- --partition=cpu --time=2:00:00

Ctrl-C pauses; the same command resumes.")]
    Audit {
        #[arg(value_name = "PLAN.toml")]
        plan: PathBuf,
        /// The project's folder, made if need be
        #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
        project: Option<PathBuf>,
        /// Only say which servers would get data, and how many calls and tokens it would take
        #[arg(long)]
        dry_run: bool,
        /// Run only shard I of N, from 0. DIR is then that shard's own folder
        #[arg(long, value_name = "I/N", conflicts_with_all = ["dry_run", "slurm"])]
        shard: Option<whyso_project::Shard>,
        /// Submit the missing shards and their merge to Slurm, and follow them
        #[arg(long, conflicts_with = "dry_run")]
        slurm: bool,
        /// How many shards to submit [default: as last time, else 4]
        #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u32).range(1..=i64::from(whyso_project::MOST_SHARDS)))]
        shards: Option<u32>,
        /// Options for sbatch
        #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
        sbatch: Vec<String>,
    },
    /// Join the shards of an audit into a project, and compute its findings
    #[command(after_help = "Example: whyso merge my-audit shards/*")]
    Merge {
        /// The project's folder, made if need be
        #[arg(value_name = "DIR")]
        project: PathBuf,
        #[arg(value_name = "SHARD_DIR", required = true)]
        shards: Vec<PathBuf>,
    },
    /// Fix a plan and its inputs before the audit, or amend them with a reason
    #[command(after_help = "Examples:
  whyso lock plan.toml --project my-audit --by \"A. Auditor\"
  whyso lock plan.toml --project my-audit --reason \"The pilot showed that 200 users are too few\"")]
    Lock(record::Lock),
    /// Flag, comment on or pin a case, or override a judge's score
    #[command(
        after_help = "Example: whyso review my-audit faithfulness 414 --flag --by Ana --reason \"Names the wrong genre\""
    )]
    Review(record::Review),
    /// Say whether your systems got better or worse, between two runs or two projects
    #[command(after_help = "Examples:\n  whyso compare my-audit\n  whyso compare june may --fail-if-worse")]
    Compare(super::compare::Compare),
    /// List and draw a metric over a project's runs, or over the time of a log
    #[command(after_help = "Example: whyso trend my-audit reasons --metric names_top --over time -o trend.svg")]
    Trend(super::compare::Trend),
    /// Say which system has which fault, over all checks of a run
    #[command(after_help = "Example: whyso findings my-audit")]
    Findings(record::Shown),
    /// Write the report of a run, as a PDF or as one HTML file
    #[command(after_help = "Example: whyso report my-audit -o report.pdf")]
    Report(record::Report),
    /// Check a project against its own record, offline, and name whatever changed
    #[command(after_help = "Examples:\n  whyso verify my-audit\n  whyso verify my-audit --fingerprint HEX")]
    Verify(record::Verify),
    /// Write a table of a project's latest run
    #[command(after_help = "Example: whyso export my-audit findings --format csv -o findings.csv")]
    Export {
        #[arg(value_name = "DIR")]
        project: PathBuf,
        /// findings, observations, verdicts, reviews, amendments, runs, removals, narratives, recourses, or another table of a check
        table: String,
        /// An earlier run, as the table `runs` numbers them
        #[arg(long, value_name = "N")]
        run: Option<u32>,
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
        /// Read interactions or items as this plan would, and say how much of them its model covers
        #[arg(long, value_name = "PLAN.toml")]
        plan: Option<PathBuf>,
    },
    /// Have a language model draft the edits of prompts, for you to review
    #[command(after_help = "Example: whyso draft-edits prompts.csv --plan plan.toml --editor local -o texts.csv")]
    DraftEdits {
        /// A table of `case` and `text`
        prompts: PathBuf,
        /// A plan that has the editor as an [llm.NAME]
        #[arg(long, value_name = "PLAN.toml")]
        plan: PathBuf,
        #[arg(long, value_name = "NAME")]
        editor: String,
        /// A new CSV file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Try a plan's data and model out, or without a plan, the installation
    #[command(after_help = "Examples:\n  whyso doctor --fetch-runtime\n  whyso doctor plan.toml")]
    Doctor {
        #[arg(value_name = "PLAN.toml")]
        plan: Option<PathBuf>,
        /// An existing project, in which a built-in model is kept once trained
        #[arg(long, value_name = "DIR", requires = "plan")]
        project: Option<PathBuf>,
        /// First fetch ONNX Runtime with pip, unless it is there
        #[arg(long)]
        fetch_runtime: bool,
    },
    /// Print a shell's completions
    #[command(after_help = "Example: whyso completions bash > ~/.local/share/bash-completion/completions/whyso")]
    Completions { shell: clap_complete::Shell },
    /// Measure how well a judge agrees with people's labels, as JSON Lines
    #[command(after_help = "Example: whyso calibrate match.csv --task match --judge rules")]
    Calibrate(judges::Calibrate),
    /// Train a model
    #[command(subcommand)]
    Train(Train),
    /// Have people rate what an audit found
    #[command(subcommand)]
    Study(super::study::Study),
    /// Fetch public data sets from their publishers
    #[command(subcommand)]
    Data(Data),
    /// Serve the workbench to a browser on this machine
    #[command(after_help = "Example: whyso serve --port 8080")]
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
    /// Tune a project's language-model narrator by DPO, and show what changed
    #[command(
        after_help = "Example: whyso train narrator my-audit --base HuggingFaceTB/SmolLM2-360M-Instruct --judge my-judge -o tuned"
    )]
    Narrator(judges::TrainNarrator),
    /// Train a plan's built-in recommender, show its held-out recall, and write it as ONNX
    #[command(after_help = "Example: whyso train recommender plan.toml -o ease.onnx")]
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
    #[command(after_help = "Example: whyso data get ml-latest-small -o data")]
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
    Labels,
    Comparisons,
    Table,
    Dialogues,
}
