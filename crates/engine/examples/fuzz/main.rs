//! Feeds mutated inputs to Whyso's parsers, and looks for panics, hangs and internal errors.
//!
//! `fuzz` lists the targets, `fuzz TARGET SECONDS FOLDER [SEED]` runs one for that much CPU time,
//! and `fuzz TARGET FILE` replays a saved input.
//!
//! It is not coverage-guided. An input joins the corpus when its answer is worded in a new way.

mod graphs;
mod mutate;
mod sentences;
mod tables;
mod texts;

use std::{
    collections::HashSet,
    error::Error,
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    process::{self, ExitCode},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use cpu_time::ProcessTime;
use rand::seq::IndexedRandom;
use whyso_core::{ErrorCode, Fingerprint, Seed};

use crate::{graphs::open, mutate::Mutator};

const TARGETS: &[Target] =
    &[tables::TARGET, graphs::TARGET, sentences::TARGET, texts::PLANS, texts::WORLDS, tables::DIALOGUES];

/// One input may take this much CPU time, or wait this long.
const HANG: Duration = Duration::from_secs(10);
const DEADLOCK: Duration = Duration::from_secs(300);
const LARGEST_CORPUS: usize = 5_000;

/// Parses the file, which holds the bytes, and says in words what came of it.
type Parser = Box<dyn Fn(&Path, &[u8]) -> String>;

struct Target {
    name: &'static str,
    seeds: fn() -> Vec<Vec<u8>>,
    /// The dictionary, with `~` between its words.
    words: &'static str,
    mutate: fn(&mut Mutator, Vec<u8>) -> Vec<u8>,
    parser: fn() -> Parser,
}

/// A refusal is as good an answer as any, unless Whyso takes the blame.
fn told<T>(result: whyso_core::Result<T>, words: impl FnOnce(T) -> String) -> String {
    result.map_or_else(
        |error| {
            assert_ne!(error.code, ErrorCode::Internal, "{error}");
            error.hint
        },
        words,
    )
}

/// The words of an answer that are the parser's own: without numbers, and without what it quotes.
fn wording(answer: &str) -> String {
    answer.split(['"', '`']).step_by(2).flat_map(str::chars).filter(char::is_ascii_alphabetic).collect()
}

static EXECUTIONS: AtomicU64 = AtomicU64::new(0);

/// Ends the process if one input takes too long. That input is left in its file.
fn watch_for_hangs() {
    let (mut seen, mut cpu, mut wall) = (0, ProcessTime::now(), Instant::now());
    loop {
        thread::sleep(Duration::from_millis(500));
        if EXECUTIONS.load(Relaxed) != seen {
            (seen, cpu, wall) = (EXECUTIONS.load(Relaxed), ProcessTime::now(), Instant::now());
        } else if cpu.elapsed() > HANG || wall.elapsed() > DEADLOCK {
            eprintln!("Input {} hangs.", seen + 1);
            process::exit(3);
        }
    }
}

fn fuzz(target: &Target, budget: Duration, folder: &Path, seed: u64) -> Result<bool, Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    // Each input is on disk while it runs, and so outlives a crash.
    let current = folder.join(format!("{}.current", target.name));
    let (seeds, parser) = ((target.seeds)(), (target.parser)());
    let mut mutator = Mutator { random: Seed::new(seed).random(), words: target.words.split('~').collect() };
    let (mut corpus, mut known, mut failures) = (seeds.clone(), HashSet::new(), HashSet::new());
    thread::spawn(watch_for_hangs);
    let start = ProcessTime::now();
    while start.elapsed() < budget {
        let pool = if mutator.one_in(2) { &seeds } else { &corpus };
        let mut input = pool.choose(&mut mutator.random).expect("a target has seeds").clone();
        for _ in 0..1 << mutator.below(3) {
            input = (target.mutate)(&mut mutator, input);
        }
        fs::write(&current, &input)?;
        match catch_unwind(AssertUnwindSafe(|| parser(&current, &input))) {
            Ok(answer) if corpus.len() < LARGEST_CORPUS && known.insert(wording(&answer)) => corpus.push(input),
            Ok(_) => {}
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                if failures.insert(wording(message.unwrap_or_default())) {
                    let name = Fingerprint::default().with(&input).finish();
                    let saved = folder.join(format!("{}-{}.input", target.name, &name[..8]));
                    fs::write(&saved, &input)?;
                    eprintln!("Saved as {}", saved.display());
                }
            }
        }
        EXECUTIONS.fetch_add(1, Relaxed);
    }
    fs::remove_file(current)?;
    let (executions, corpus, failed) = (EXECUTIONS.load(Relaxed), corpus.len(), failures.len());
    println!("{}", serde_json::json!({ "executions": executions, "corpus": corpus, "failures": failed }));
    Ok(failures.is_empty())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    whyso_engine::start_process();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let named = |name: &str| TARGETS.iter().find(|target| target.name == name).ok_or("there is no such target");
    match &arguments[..] {
        [] => TARGETS.iter().for_each(|target| println!("{}", target.name)),
        [name, file] => println!("{}", (named(name)?.parser)()(Path::new(file), &fs::read(file)?)),
        [name, seconds, folder, rest @ ..] => {
            let (budget, seed) =
                (Duration::from_secs(seconds.parse()?), rest.first().map_or(Ok(7), |seed| seed.parse())?);
            return Ok(u8::from(!fuzz(named(name)?, budget, &PathBuf::from(folder), seed)?).into());
        }
        _ => return Err("usage: fuzz [TARGET (FILE | SECONDS FOLDER [SEED])]".into()),
    }
    Ok(ExitCode::SUCCESS)
}
