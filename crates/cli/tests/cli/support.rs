//! A scratch folder in which to run `whyso`, and small data to run it on.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use whyso_testing::shared;

pub struct Desk(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran =
            Self { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) };
        assert!(!ran.err.contains("panicked"), "{}", ran.err);
        ran
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}\n{}", self.out, self.err);
        self
    }

    /// Ended with this status, having said each of these things.
    #[track_caller]
    pub fn says(self, status: i32, phrases: &[&str]) -> Self {
        let all = format!("{}\n{}", self.out, self.err);
        assert_eq!(self.status, status, "{all}");
        phrases.iter().for_each(|phrase| assert!(all.contains(phrase), "no {phrase:?} in:\n{all}"));
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With ratings.csv and films.csv: 60 viewers, each fond of one of four genres.
    pub fn with_films() -> Self {
        let desk = Self::new();
        let films =
            (0..FILMS).map(|film| format!("{film},Film {film} ({}),{}\n", 1960 + film * 7 % 60, GENRES[film % 4]));
        desk.write("films.csv", &format!("movieId,title,genres\n{}", films.collect::<String>()));
        let mut ratings = String::from("userId,movieId,rating,timestamp\n");
        for (user, film) in (0..60).flat_map(|user| (0..FILMS).map(move |film| (user, film))) {
            let dice = whyso_core::Seed::new((user * FILMS + film) as u64).number() % 100;
            if dice < if film % 4 == user % 4 { 45 } else { 12 } {
                ratings += &format!("{user},{film},5,{}\n", 1_000_000_000 + dice * 1000 + film as u64);
            }
        }
        desk.write("ratings.csv", &ratings);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whyso"));
        command.args(args).current_dir(self.0.path()).env("WHYSO_HOME", self.path("home")).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Writes plan.toml and runs it into `project`.
    pub fn audit(&self, plan: &str, project: &str) -> Ran {
        self.write("plan.toml", plan);
        self.run(&["audit", "plan.toml", "--project", project])
    }

    pub fn table(&self, project: &str, table: &str) -> Vec<Value> {
        self.run(&["export", project, table]).ok().rows()
    }

    /// The tables that must not depend on how a run went.
    pub fn exports(&self, project: &str) -> Vec<String> {
        ["findings", "observations", "removals", "narratives"]
            .map(|table| self.run(&["export", project, table]).ok().out)
            .into()
    }

    /// Changes a project's database behind Whyso's back.
    #[track_caller]
    pub fn alter(&self, project: &str, sql: &str) {
        let db = rusqlite::Connection::open(self.path(project).join("project.sqlite")).unwrap();
        db.execute_batch(&format!("PRAGMA foreign_keys = OFF; {sql}")).unwrap();
        assert!(db.total_changes() > 0, "{sql}");
    }

    pub fn copy(&self, folder: &str, to: &str) {
        let _ = fs::remove_dir_all(self.path(to));
        for (path, bytes) in self.files(folder) {
            let copy = self.path(to).join(path.strip_prefix(self.path(folder)).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, bytes).unwrap();
        }
    }

    #[track_caller]
    pub fn altered_copy(&self, project: &str, to: &str, sql: &str) {
        self.copy(project, to);
        self.alter(to, sql);
    }

    /// Every file under a folder, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(path: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            match fs::read_dir(path) {
                Ok(entries) => entries.for_each(|entry| walk(&entry.unwrap().path(), files)),
                Err(_) => files.extend(fs::read(path).ok().map(|bytes| (path.into(), bytes))),
            }
        }
        let mut files = BTreeMap::new();
        walk(&self.path(folder), &mut files);
        files.remove(&self.path("home/whyso.log"));
        files
    }
}

pub const FILMS: usize = 80;
pub const GENRES: [&str; 4] = ["Comedy", "Horror", "Western", "Drama"];

/// The start of a plan for [`Desk::with_films`].
pub const FILM_PLAN: &str = "seed = 3\n[recommender]\ninteractions = 'ratings.csv'\nitems = 'films.csv'\n";

/// The one finding about the whole sample with these fields.
#[track_caller]
pub fn finding<'a>(findings: &'a [Value], fields: &[(&str, &str)]) -> &'a Value {
    let mut found =
        findings.iter().filter(|row| row["group"].is_null() && fields.iter().all(|&(name, value)| row[name] == value));
    let first = found.next().unwrap_or_else(|| panic!("no finding with {fields:?}"));
    assert!(found.next().is_none(), "several findings with {fields:?}");
    first
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// ml-latest-small with one of the shared ONNX models.
pub struct MovieLens {
    pub ratings: PathBuf,
    pub movies: PathBuf,
    pub model: PathBuf,
    pub ids: PathBuf,
}

impl MovieLens {
    pub fn with(model: &str) -> Option<Self> {
        let ids = if model == "sequence.onnx" { "item_ids_padded.txt" } else { "item_ids.txt" };
        let (data, models) = (shared("data/ml-latest-small")?, shared("models/recommenders")?);
        Some(Self {
            ratings: data.join("ratings.csv"),
            movies: data.join("movies.csv"),
            model: models.join(model),
            ids: models.join(ids),
        })
    }

    /// The start of a plan.
    pub fn plan(&self) -> String {
        let Self { ratings, movies, model, ids } = self;
        format!(
            "seed = 7\n[recommender]\ninteractions = {ratings:?}\nitems = {movies:?}\nmin_rating = 4\nmodel = {model:?}\nitem_ids = {ids:?}\n"
        )
    }

    /// Runs the independent Python tool, with the Python that `npm test` sets up.
    pub fn counterfactuals(&self, action: &str, input: &str) -> Ran {
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools/python");
        let mut child = Command::new(tools.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }))
            .arg(shared("tools/counterfactuals.py").unwrap())
            .arg(action)
            .args([&self.ratings, &self.model, &self.ids])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the tests' Python is missing: run `npm test`");
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}
