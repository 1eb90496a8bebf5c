//! Corrects each judge's figure for a subject by people's ratings of a random sample.

use whyso_core::Summary;
use whyso_stats::{JudgeMean, prediction_powered};

use super::{StudyFinding, Tally, mean};
use crate::JudgeEstimate;

pub(super) fn findings(tally: &Tally<'_>) -> Vec<StudyFinding> {
    let (sources, mut findings) = (tally.by_source(), Vec::new());
    for JudgeEstimate { judge, subject, mean: judged, variance } in &tally.asked.estimates {
        let mut rated = Vec::new();
        for rows in &sources {
            let own = rows.iter().filter(|row| row.item.sides[0].subject == *subject);
            let (people, verdicts): (Vec<f64>, Vec<f64>) =
                own.filter_map(|row| Some((row.mean?, *row.item.verdicts.get(judge)?))).unzip();
            rated.extend(mean(people).zip(mean(verdicts)));
        }
        let corrected = prediction_powered(&rated, JudgeMean { mean: *judged, variance: *variance });
        // Without verdicts to lean on, the same interval is that of people's ratings alone.
        let unaided: Vec<(f64, f64)> = rated.iter().map(|&(people, _)| (people, 0.0)).collect();
        let alone = Summary { baseline: None, ..prediction_powered(&unaided, JudgeMean { mean: 0.0, variance: 0.0 }) };
        findings.push(tally.finding("corrected", Some(subject), Some(judge), corrected));
        findings.push(tally.finding("people_alone", Some(subject), Some(judge), alone));
    }
    findings
}
