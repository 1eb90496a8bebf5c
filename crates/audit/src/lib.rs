//! What a check implements, and all that is done with any check: running, shards, groups, verdicts,
//! pages, exports, the report and verifying. Nothing here names a particular check.

mod check;
mod export;
mod opening;
mod pages;
mod ratings;
mod report;
mod running;
mod shards;
mod verdicts;
mod verify;
mod views;

pub use self::{
    check::*,
    export::{Exported, export, export_shown, export_to_file, table_names},
    pages::PageName,
    ratings::{StudyRecord, require_counted, revoked_judge},
    report::{save_block, write_report},
    running::*,
    shards::{merge, on_slurm},
    verdicts::{CheckMetrics, Gate, metrics_of},
    verify::{read_fingerprint, verify},
    views::*,
};
