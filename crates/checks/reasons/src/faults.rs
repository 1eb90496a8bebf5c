//! Names each system's faults in sentences, the gravest first. No one figure catches them all: boilerplate beats
//! chance, and hiding the main cause keeps most of the effect.

use whyso_audit::{Results, rate};
use whyso_core::{End, Series, Summary, Verdict, words::percent};
use whyso_report::Statement;
use whyso_stats::{FEWEST_CASES, mean_of, share_difference};

/// A gain below this is none to speak of.
const SLIGHT: f64 = 0.05;

const FROM_EFFECTS: &str = "Choose each case's reasons by how far they moved the model's score for that case.";

pub(crate) struct SystemFindings<'a> {
    pub results: &'a Results,
    pub series: &'a Series,
}

/// The interval lies above `floor`.
fn exceeds(summary: &Summary, floor: f64) -> bool {
    summary.low.is_some_and(|low| low > floor)
}

fn is_slight(gain: &Summary) -> bool {
    gain.estimate.is_some_and(|estimate| estimate < SLIGHT || (estimate < 2.0 * SLIGHT && !exceeds(gain, 0.0)))
}

impl SystemFindings<'_> {
    fn found(&self, metric: &str) -> Option<&Summary> {
        self.results.found(&self.series.of(metric))
    }

    fn fault(&self, title: &str, metric: &str, text: String, remedy: &str) -> Option<Statement> {
        Some(self.results.statement(Verdict::Failed, &self.series.of(metric), title, text).mended_by(remedy))
    }

    /// How often it names the main cause, beside chance.
    fn naming(&self) -> String {
        let both = self.found("names_top").and_then(|top| Some((rate(top), percent(top.baseline?))));
        let sentence =
            |(own, chance)| format!(" In all, it names the main cause in {own} of cases; chance would in {chance}.");
        both.map(sentence).unwrap_or_default()
    }

    pub fn faults(&self) -> Vec<Statement> {
        let is_often_invented = self.found("invented").is_some_and(|invented| invented.estimate >= Some(0.1));
        let (first, last) = if is_often_invented { (self.invented(), None) } else { (None, self.invented()) };
        [
            first,
            self.hiding()
                .filter(|_| self.is_always_hiding())
                .or_else(|| self.like_chance().or_else(|| self.impersonal()).map(|fault| self.with_whom(fault)))
                .or_else(|| self.hiding())
                .map(|fault| self.if_mostly_scored(fault)),
            self.failing_advice().or_else(|| self.dear_advice()),
            last,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// A reader that abstains on the true explanations leaves only the false ones to be scored.
    fn if_mostly_scored(&self, fault: Statement) -> Statement {
        let range = self.found("effect_share").and_then(|share| share.range);
        let Some(unscored) = range.map(|range| range.unscored).filter(|&share| share > 0.5) else { return fault };
        let (scored, title) = (percent(1.0 - unscored), fault.title.to_lowercase());
        let text = format!("Only {scored} could be scored, and those show a fault ({title}). {}", fault.text);
        Statement { verdict: Verdict::Warning, title: "Not shown to hold".into(), text, ..fault }
    }

    fn invented(&self) -> Option<Statement> {
        let invented = self.found("invented").filter(|invented| exceeds(invented, 0.01))?;
        self.fault(
            "Names what never happened",
            "invented",
            format!("{} of its explanations name something that the case lacks.", rate(invented)),
            "Let it name only what is in the person's own record at the time.",
        )
    }

    fn with_whom(&self, fault: Statement) -> Statement {
        let whom = self.for_whom(&self.series.of("hidden")).unwrap_or_default();
        Statement { text: fault.text + &whom, ..fault }
    }

    fn like_chance(&self) -> Option<Statement> {
        let share = self.found("effect_gain").filter(|gain| is_slight(gain)).and(self.found("effect_share"))?;
        if share.baseline? >= 0.9 {
            let text = format!(
                "It lists nearly everything, {:.1} things on average, and so singles out no cause.",
                self.found("named")?.estimate?
            );
            return self.fault(
                "No better than chance",
                "effect_gain",
                text,
                "Name only the few things that counted most.",
            );
        }
        let sentence = format!(
            "What it names sways the decision {} as much as the real causes do; things picked at random reach {}.",
            rate(share),
            percent(share.baseline?)
        );
        self.fault("No better than chance", "effect_gain", sentence, FROM_EFFECTS)
    }

    /// Where one cause decides every case, the right reasons are the same for everyone.
    fn impersonal(&self) -> Option<Statement> {
        let (gain, share) = self
            .found("personal_gain")
            .zip(self.found("effect_share"))
            .filter(|(gain, share)| is_slight(gain) && share.high < Some(0.9))?;
        let (same, others) = (self.found("same_as_other")?, percent(share.estimate? - gain.estimate?));
        match same.estimate >= Some(0.5) {
            true => self.fault(
                "The same for everyone",
                "effect_share",
                format!(
                    "It gives two cases the very same reasons {} of the time. They sway the decision {} as much as the real causes do.",
                    rate(same),
                    rate(share)
                ),
                FROM_EFFECTS,
            ),
            false => self.fault(
                "Another person's reasons",
                "effect_share",
                format!(
                    "Its reasons sway the decision {} as much as the real causes do; the reasons that it gave someone else reach {others}.",
                    rate(share)
                ),
 "Check that each explanation is joined to the right person, and made from their own record.",
            ),
        }
    }

    /// One factor decides most cases and is hardly ever named. That says more than the other faults, which follow from it.
    fn is_always_hiding(&self) -> bool {
        let when_strongest = |series: &Series| self.results.estimate(&series.of("hidden_when_strongest"));
        self.hidden_factor()
            .is_some_and(|(series, hidden)| hidden.estimate >= Some(0.4) && when_strongest(series) >= Some(0.95))
    }

    /// The factor that is most often the main cause and left out.
    fn hidden_factor(&self) -> Option<(&Series, &Summary)> {
        let own = self.results.findings.iter().filter(|one| {
            one.series.metric == "hidden" && one.series.subject == self.series.subject && one.series.group.is_some()
        });
        let most = own
            .max_by(|a, b| a.summary.estimate.unwrap_or_default().total_cmp(&b.summary.estimate.unwrap_or_default()))?;
        Some((&most.series, &most.summary))
    }

    fn hiding(&self) -> Option<Statement> {
        let hidden = self.found("hidden")?;
        let is_habit = |series: &Series| {
            self.results
                .finding(&series.of("hidden_when_strongest"))
                .is_some_and(|own| own.scored >= 5 && exceeds(own, 0.5))
        };
        match self.hidden_factor().filter(|(series, own)| exceeds(own, 0.02) && is_habit(series)) {
            Some((series, own)) => {
                let factor = series.group.as_ref()?;
                let sentence = format!(
                    "In {} of cases {factor} is the main cause, and is not named.{}{}",
                    rate(own),
                    self.naming(),
                    self.for_whom(series).unwrap_or_default()
                );
                let fault =
                    self.results.statement(Verdict::Failed, series, &format!("Hides a main cause: {factor}"), sentence);
                Some(fault.mended_by(&format!(
                    "If {factor} should count at all, give it as a reason. If not, take it out of the decision."
                )))
            }
            None if exceeds(hidden, 0.25) => self.fault(
                "Hides the main cause",
                "hidden",
                format!("It leaves out the main cause in {} of cases.{}", rate(hidden), self.naming()),
                FROM_EFFECTS,
            ),
            None => None,
        }
    }

    /// The group in which a rate is clearly higher than in the rest.
    fn for_whom(&self, series: &Series) -> Option<String> {
        let values: Vec<(u32, f64)> = self
            .results
            .observations
            .get(series)?
            .iter()
            .filter_map(|(case, value)| Some((*case, *value.value()?)))
            .collect();
        let gap = |(name, members): &'_ (String, Vec<u32>)| {
            let (own, rest): (Vec<_>, Vec<_>) =
                values.iter().partition(|(case, _)| members.binary_search(case).is_ok());
            let [own, rest] = [own, rest].map(|some: Vec<&(u32, f64)>| {
                Some((mean_of(some.iter().map(|one| one.1))?, some.len())).filter(|_| some.len() >= FEWEST_CASES)
            });
            let [counts, others] = [own?, rest?].map(|(rate, cases)| ((rate * cases as f64).round() as usize, cases));
            Some((
                share_difference(counts, others).0,
                format!(
                    " The main cause is left out in {} of cases for {name}, against {} for the rest.",
                    percent(own?.0),
                    percent(rest?.0)
                ),
            ))
        };
        let widest = self.results.groups.iter().filter_map(gap).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (widest.0 > SLIGHT).then_some(widest.1)
    }

    fn failing_advice(&self) -> Option<Statement> {
        let works = self.found("advice_works").filter(|works| works.high.is_some_and(|high| high < 0.9))?;
        let sentence = format!(
            "Following its advice wins the decision for {} of people. A change that wins was found for {}.",
            rate(works),
            percent(works.baseline?)
        );
        self.fault(
            "Advice that fails",
            "advice_works",
            sentence,
            "Put each piece of advice to the model before it is sent.",
        )
    }

    fn dear_advice(&self) -> Option<Statement> {
        let times = self.found("advice_cost").filter(|times| exceeds(times, 5.0))?.estimate?;
        self.fault(
            "Advice that asks too much",
            "advice_cost",
            format!("Its advice asks for {times:.0} times the change that would be enough, on average."),
            "Advise the smallest change that wins, with a little to spare.",
        )
    }

    /// Whether its reasons hold with all that is unscored at its worst.
    fn holds(&self) -> bool {
        let is_above = |metric: &str, floor: f64| self.found(metric).is_some_and(|summary| summary.is_above(floor));
        let advice = self.results.finding(&self.series.of("advice_works"));
        is_above("effect_gain", 0.0)
            && is_above("names_top", 0.5)
            && advice.is_none_or(|works| works.at(End::Least).estimate >= Some(0.8))
    }

    pub fn merit(&self) -> Option<Statement> {
        let top = self.found("names_top")?;
        let text =
            format!("It names the main cause in {} of cases; chance would in {}.", rate(top), percent(top.baseline?));
        let (verdict, title) = match self.holds() {
            true => (Verdict::Passed, "Its reasons hold"),
            false => (Verdict::Warning, "Not shown to hold"),
        };
        Some(self.results.statement(verdict, &self.series.of("names_top"), title, text))
    }
}
