//! One audit split over processes or machines. Each shard is a project of its own, so that no
//! database is shared, and a merge sums their cases up once.

mod merge;
mod sbatch;
mod slurm;

pub use self::{merge::merge, slurm::on_slurm};

/// Numbers as Slurm writes them: "0-2,5".
fn ranges(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
