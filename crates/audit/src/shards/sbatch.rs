//! Slurm's own commands. Paths reach a job as arguments of its script, never as its text.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use whyso_core::{Error, Fingerprint, Result};
use whyso_models::code_that_ran;
use whyso_project::paths;

use super::ranges;

const SHARD: &str = r#"#!/bin/sh
exec "$1" audit "$2" --project "$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$3" ${4:+"--allow-code=$4"}
"#;

const MERGE: &str = r#"#!/bin/sh
exec "$1" merge .. $(seq 0 $(($2 - 1)))
"#;

/// One project's jobs. They are found by name, so none is lost if Whyso ends just after submitting.
pub(super) struct Cluster<'a> {
    /// Where the shards' folders are, and where jobs start.
    pub folder: PathBuf,
    name: String,
    options: &'a [String],
}

#[derive(Default)]
pub(super) struct Queue {
    pub running: usize,
    pub waiting: usize,
    /// Why a shard waits, in Slurm's word.
    pub reason: Option<String>,
    pub merging: bool,
    pub is_empty: bool,
}

impl<'a> Cluster<'a> {
    /// `options` are the user's own, for `sbatch`.
    pub fn of(project: &Path, options: &'a [String]) -> Result<Self> {
        if options.iter().any(|option| option.starts_with("-M") || option.split('=').next() == Some("--clusters")) {
            return Err(Error::usage(
                "With `--clusters`, Whyso would look for its jobs on another cluster than theirs.",
                "Name the cluster in the variable SLURM_CLUSTERS instead, which both sbatch and squeue heed.",
            ));
        }
        // However the project is reached, its jobs have one name.
        let real = |known: &Path| Some(known.canonicalize().ok()?.join(project.strip_prefix(known).ok()?));
        let real: PathBuf = project.ancestors().find_map(real).unwrap_or_else(|| project.into()).components().collect();
        let id = Fingerprint::new("slurm").with(real.as_os_str().as_encoded_bytes()).finish();
        Ok(Self { folder: project.join("shards"), name: format!("whyso-{}", &id[..12]), options })
    }

    pub fn cancel_command(&self) -> String {
        format!("scancel --name={}", self.name)
    }

    /// `task` is a shard's number, or "merge".
    pub fn log(&self, task: &str) -> PathBuf {
        self.folder.join(format!("logs/{task}.log"))
    }

    /// Submits an array of the given shards, and gives its id.
    pub fn submit_shards(&self, plan: &Path, shards: &[u32], count: u32) -> Result<String> {
        let mut sbatch = self.sbatch("shard.sh", SHARD, "%a", &[format!("--array={}", ranges(shards))])?;
        // Just what was allowed here, and not whatever the files hold by the time a shard starts.
        let allowed = Some(code_that_ran().join(",")).filter(|hashes| !hashes.is_empty());
        job_id(sbatch.arg(plan).arg(count.to_string()).args(allowed))
    }

    /// Submits the merge, to start once the array `after` has ended well.
    pub fn submit_merge(&self, count: u32, after: Option<&str>) -> Result<String> {
        let waits = after.map(|id| [format!("--dependency=afterok:{id}"), "--kill-on-invalid-dep=yes".into()]);
        let mut sbatch = self.sbatch("merge.sh", MERGE, "merge", waits.as_ref().map_or(&[], |waits| waits))?;
        job_id(sbatch.arg(count.to_string()))
    }

    fn sbatch(&self, name: &str, script: &str, log: &str, own: &[String]) -> Result<Command> {
        paths::make_folder(&self.folder.join("logs"))?;
        paths::write_bytes(&self.folder.join(name), script.as_bytes())?;
        let mut sbatch = Command::new("sbatch");
        // The last of a repeated option counts, so the user's can't undo Whyso's.
        sbatch.current_dir(&self.folder).arg("--requeue").args(self.options).args(own);
        sbatch.args(["--parsable", "--open-mode=append", "--job-name", &self.name, "--chdir"]).arg(&self.folder);
        sbatch.args(["--output", &format!("logs/{log}.log"), name]).arg(env::current_exe().map_err(Error::internal)?);
        Ok(sbatch)
    }

    pub fn queue(&self) -> Result<Queue> {
        let mut squeue = Command::new("squeue");
        // A user's defaults for squeue could hide the jobs.
        for (variable, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(variable);
        }
        let listed =
            ask(squeue.args(["--me", "--all", "--array", "--noheader", "--format=%K %T %r", "--name", &self.name]))?;
        let mut queue = Queue { is_empty: listed.is_empty(), ..Queue::default() };
        for (task, rest) in listed.lines().filter_map(|line| line.trim().split_once(' ')) {
            let (state, reason) = rest.split_once(' ').unwrap_or((rest, "None"));
            match (task.parse::<u32>().is_ok(), state == "RUNNING") {
                (true, true) => queue.running += 1,
                (true, false) => {
                    queue.waiting += 1;
                    queue.reason = queue.reason.or((reason != "None").then(|| reason.into()));
                }
                (false, running) => queue.merging |= running,
            }
        }
        Ok(queue)
    }
}

/// sbatch prints the id, then `;` and the cluster's name where there are several.
fn job_id(sbatch: &mut Command) -> Result<String> {
    let said = ask(sbatch)?;
    let id = said.lines().last().and_then(|line| line.split(';').next()).filter(|id| id.parse::<u64>().is_ok());
    id.map(Into::into).ok_or_else(|| {
        let message = format!("sbatch gave no job id. It said: \"{said}\".");
        Error::network(message, "Check the options after `--`.")
    })
}

fn ask(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::unsupported(
            format!("Slurm's `{program}` is not on the PATH."),
            "Run this on a cluster's login node, or start the shards yourself with `--shard I/N`.",
        ),
        _ => Error::unsupported(format!("`{program}` could not be started: {cause}."), "Check Slurm."),
    })?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().trim_end_matches('.').to_owned();
    if output.status.success() {
        return Ok(text(&output.stdout));
    }
    Err(Error::network(
        format!("`{program}` failed: {}.", text(&output.stderr).replace('\n', "; ")),
        "Check that Slurm is up, and the options after `--`. The same command then resumes.",
    ))
}
