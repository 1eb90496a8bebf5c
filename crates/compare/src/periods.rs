//! Cuts a log's time into days, weeks, months, quarters or years, in UTC.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, NaiveTime};

/// A chart has about this many periods at most, with this many cases in each on average.
const MOST: usize = 26;
const ENOUGH: usize = 20;

pub struct Period {
    pub label: String,
    /// Milliseconds since 1970. The end is not part of it.
    pub start: i64,
    pub end: i64,
}

#[derive(Clone, Copy)]
enum Step {
    Day,
    Week,
    Months(u32),
}

const STEPS: [(Step, &str); 5] = [
    (Step::Day, "Day"),
    (Step::Week, "Week beginning"),
    (Step::Months(1), "Month"),
    (Step::Months(3), "Quarter"),
    (Step::Months(12), "Year"),
];

impl Step {
    fn start(self, day: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => Some(day),
            Self::Week => day.checked_sub_days(Days::new(day.weekday().num_days_from_monday().into())),
            Self::Months(months) => NaiveDate::from_ymd_opt(day.year(), 1 + day.month0() / months * months, 1),
        }
    }

    fn next(self, start: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => start.succ_opt(),
            Self::Week => start.checked_add_days(Days::new(7)),
            Self::Months(months) => start.checked_add_months(Months::new(months)),
        }
    }

    fn label(self, start: NaiveDate) -> String {
        match self {
            Self::Day | Self::Week => start.format("%-d %b %Y").to_string(),
            Self::Months(1) => start.format("%b %Y").to_string(),
            Self::Months(3) => format!("Q{} {}", 1 + start.month0() / 3, start.year()),
            Self::Months(_) => start.year().to_string(),
        }
    }

    fn periods(self, first: NaiveDate, last: NaiveDate) -> impl Iterator<Item = Period> {
        let time = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
        let starts = std::iter::successors(self.start(first), move |&start| self.next(start));
        starts.take_while(move |&start| start <= last).filter_map(move |start| {
            Some(Period { label: self.label(start), start: time(start), end: time(self.next(start)?) })
        })
    }
}

/// The shortest periods that are few and full enough, or else the longest of which there are two, and what one is
/// called. `None` where all the times are of one day.
pub fn periods(times: &[i64]) -> Option<(&'static str, Vec<Period>)> {
    let days = || times.iter().filter_map(|&time| Some(DateTime::from_timestamp_millis(time)?.date_naive()));
    let (first, last, most) = (days().min()?, days().max()?, (times.len() / ENOUGH).min(MOST));
    let number = |step: Step| step.periods(first, last).take(MOST + 1).count();
    let steps = || STEPS.into_iter().filter(|&(step, _)| number(step) > 1);
    let (step, name) = steps().find(|&(step, _)| number(step) <= most).or_else(|| steps().next_back())?;
    Some((name, step.periods(first, last).collect()))
}
