//! Sets results against each other: the subjects of one run, two runs or projects, and a metric over time.
//! Nothing here names a particular check.

mod answer;
mod change;
mod differences;
mod gate;
mod pages;
mod pairing;
mod periods;
mod sides;
mod subjects;
mod systems;
mod trend;

pub use self::{
    answer::{SystemsComparison, SystemsGate, compare_systems},
    change::Change,
    gate::{Judged, Judgement, Standing, judge},
    pages::{PageName, page},
    pairing::{RunComparison, compare_runs, export_paired},
    periods::periods,
    sides::{Against, Side},
    subjects::{Comparison, compare_subjects},
    systems::{Measure, Person, System},
    trend::{Over, Trend, trend},
};
