//! Corrects each judge's figure for a subject by people's ratings of a random sample.

use whyso_core::Summary;
use whyso_stats::{JudgeMean, mean_of, prediction_powered};

use super::{Row, StudyFinding, Tally, scores::UNTOLD};
use crate::{JudgeEstimate, item::of_all};

const HAND_PICKED: &str = "imported answers cover only some of the items, which may be no random sample";

pub(super) fn findings(tally: &Tally<'_>) -> Vec<StudyFinding> {
    let (sources, mut findings) = (tally.by_source(), Vec::new());
    for JudgeEstimate { judge, subject, mean: judged, variance, settled } in &tally.asked.estimates {
        let is_own = |row: &Row<'_>| row.item.sides[0].subject == *subject && row.item.verdicts.contains_key(judge);
        let has_imports = |row: &Row<'_>| row.ratings.iter().any(|(rating, _)| rating.imported);
        // A slot is a random part of the items. What was imported is known to be random only if it is all of them.
        let takes_imports = tally.rows.iter().filter(|row| is_own(row)).all(has_imports);
        let people = |row: &Row<'_>| {
            let taken = row.ratings.iter().filter(|(rating, _)| takes_imports || !rating.imported);
            mean_of(taken.filter_map(|(_, class)| tally.asked.form.value((*class)?)))
        };
        let whole = |row: &Row<'_>, share: f64| of_all(share, row.item.settled);
        let (mut rated, mut untold, mut picked) = (Vec::new(), 0, 0);
        for rows in &sources {
            let own: Vec<&Row<'_>> = rows.iter().copied().filter(|row| is_own(row)).collect();
            let (told, verdicts): (Vec<f64>, Vec<f64>) = own
                .iter()
                .filter_map(|row| Some((whole(row, people(row)?), whole(row, row.item.verdicts[judge]))))
                .unzip();
            match mean_of(told).zip(mean_of(verdicts)) {
                Some(pair) => rated.push(pair),
                None if own.iter().any(|row| row.mean.is_some()) => picked += 1,
                None => untold += usize::from(!own.is_empty()),
            }
        }
        let counted = |summary: Summary| {
            let reason = match summary.reason.clone() {
                _ if picked > untold => Some(HAND_PICKED.into()),
                None if untold > 0 => Some(UNTOLD.into()),
                reason => reason,
            };
            let [estimate, low, high, baseline] = [summary.estimate, summary.low, summary.high, summary.baseline]
                .map(|share| Some(of_all(share?, *settled)));
            Summary { estimate, low, high, baseline, unscored: untold + picked, reason, ..summary }
        };
        let asked = 1.0 - settled;
        let of_asked = JudgeMean { mean: (judged - settled) / asked, variance: variance / asked.powi(2) };
        let corrected = prediction_powered(&rated, of_asked);
        // Without verdicts to lean on, the same interval is that of people's ratings alone.
        let unaided: Vec<(f64, f64)> = rated.iter().map(|&(people, _)| (people, 0.0)).collect();
        let alone = Summary { baseline: None, ..prediction_powered(&unaided, JudgeMean { mean: 0.0, variance: 0.0 }) };
        findings.push(tally.finding("corrected", Some(subject), Some(judge), counted(corrected)));
        findings.push(tally.finding("people_alone", Some(subject), Some(judge), counted(alone)));
    }
    findings
}
