//! Names each system's faults in sentences, the gravest first. No one figure catches them all: boilerplate beats
//! chance, and hiding the main cause keeps most of the effect.

use whyso_audit::Results;
use whyso_core::{
    End, Series, Summary,
    words::{count, percent},
};
use whyso_stats::{FEWEST_CASES, mean_of, share_difference};

/// A gain below this is none to speak of.
const SLIGHT: f64 = 0.05;

pub(crate) struct NamedFault {
    /// A few words, and a sentence with the figure.
    pub name: String,
    pub sentence: String,
    /// The series whose worst case shows it.
    pub series: Series,
}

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

fn figure_of(summary: &Summary) -> String {
    percent(summary.estimate.unwrap_or_default())
}

impl SystemFindings<'_> {
    /// Only where enough cases were scored to say anything.
    pub fn found(&self, metric: &str) -> Option<&Summary> {
        self.results.finding(&self.series.of(metric)).filter(|summary| summary.scored >= FEWEST_CASES)
    }

    fn fault(&self, name: &str, metric: &str, sentence: String) -> Option<NamedFault> {
        Some(NamedFault { name: name.into(), sentence, series: self.series.of(metric) })
    }

    pub fn faults(&self) -> Vec<NamedFault> {
        let is_often_invented = self.found("invented").is_some_and(|invented| invented.estimate >= Some(0.1));
        let (first, last) = if is_often_invented { (self.invented(), None) } else { (None, self.invented()) };
        [
            first,
            self.hiding()
                .filter(|_| self.is_always_hiding())
                .or_else(|| self.like_chance().or_else(|| self.impersonal()).map(|fault| self.with_whom(fault)))
                .or_else(|| self.hiding()),
            self.failing_advice().or_else(|| self.dear_advice()),
            last,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn invented(&self) -> Option<NamedFault> {
        let invented = self.found("invented").filter(|invented| exceeds(invented, 0.01))?;
        self.fault(
            "Names what never happened",
            "invented",
            format!("{} of its explanations name something that the case lacks.", figure_of(invented)),
        )
    }

    fn with_whom(&self, fault: NamedFault) -> NamedFault {
        let whom = self.for_whom(&self.series.of("hidden")).unwrap_or_default();
        NamedFault { sentence: fault.sentence + &whom, ..fault }
    }

    fn like_chance(&self) -> Option<NamedFault> {
        let share = self.found("effect_gain").filter(|gain| is_slight(gain)).and(self.found("effect_share"))?;
        let named = self.found("named")?.estimate?;
        let sentence = format!(
            "What it names has {} of the best effect, and as many factors at random have {}. It names {named:.1} on average.",
            figure_of(share),
            percent(share.baseline?)
        );
        self.fault("No better than chance", "effect_gain", sentence)
    }

    /// Where one cause decides every case, the right reasons are the same for everyone.
    fn impersonal(&self) -> Option<NamedFault> {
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
                    "It gives two cases the very same reasons {} of the time. They have {} of the best effect.",
                    figure_of(same),
                    figure_of(share)
                ),
            ),
            false => self.fault(
                "Another person's reasons",
                "effect_share",
                format!(
                    "Its reasons have {} of the best effect, and those that it gave someone else would have {others}.",
                    figure_of(share)
                ),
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

    fn hiding(&self) -> Option<NamedFault> {
        let hidden = self.found("hidden")?;
        let is_habit = |series: &Series| {
            self.results
                .finding(&series.of("hidden_when_strongest"))
                .is_some_and(|own| own.scored >= 5 && exceeds(own, 0.5))
        };
        match self.hidden_factor().filter(|(series, own)| exceeds(own, 0.02) && is_habit(series)) {
            Some((series, own)) => {
                let (factor, when) =
                    (series.group.as_ref()?, self.results.finding(&series.of("hidden_when_strongest"))?);
                let sentence = format!(
                    "In {} of cases {factor} is the main cause and is not named. Where it is the main cause, it is left out {} of the time.{}",
                    figure_of(own),
                    figure_of(when),
                    self.for_whom(series).unwrap_or_default()
                );
                Some(NamedFault { name: format!("Hides a main cause: {factor}"), sentence, series: series.clone() })
            }
            None if exceeds(hidden, 0.25) => {
                let whom = self.for_whom(&self.series.of("hidden")).unwrap_or_default();
                self.fault(
                    "Hides the main cause",
                    "hidden",
                    format!("It leaves out the main cause in {} of cases.{whom}", figure_of(hidden)),
                )
            }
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

    fn failing_advice(&self) -> Option<NamedFault> {
        let works = self.found("advice_works").filter(|works| works.high.is_some_and(|high| high < 0.9))?;
        let sentence = format!(
            "Following its advice wins the decision for {} of people. A change that wins was found for {}.",
            figure_of(works),
            percent(works.baseline?)
        );
        self.fault("Advice that fails", "advice_works", sentence)
    }

    fn dear_advice(&self) -> Option<NamedFault> {
        let times = self.found("advice_cost").filter(|times| exceeds(times, 5.0))?.estimate?;
        self.fault(
            "Advice that asks too much",
            "advice_cost",
            format!("Its advice asks for {times:.0} times the change that would be enough, on average."),
        )
    }

    /// Whether its reasons hold with all that is unscored at its worst.
    pub fn holds(&self) -> bool {
        let is_above = |metric: &str, floor: f64| self.found(metric).is_some_and(|summary| summary.is_above(floor));
        let advice = self.results.finding(&self.series.of("advice_works"));
        is_above("effect_gain", 0.0)
            && is_above("names_top", 0.5)
            && advice.is_none_or(|works| works.at(End::Least).estimate >= Some(0.8))
    }

    pub fn merit(&self) -> Option<String> {
        let top = self.found("names_top")?;
        Some(format!(
            "It names the main cause in {} of cases; chance would in {}.",
            figure_of(top),
            percent(top.baseline?)
        ))
    }

    pub fn not_known(&self) -> Option<String> {
        let share = self.results.finding(&self.series.of("effect_share"))?;
        let few = (share.scored < FEWEST_CASES)
            .then(|| format!("Only {} of its cases could be scored.", count(share.scored)));
        let why = share.reason.as_ref().map(|why| format!(", most often as {why}")).unwrap_or_default();
        let advice = self
            .results
            .finding(&self.series.of("advice_works"))
            .and_then(|works| works.range.zip(works.reason.as_ref()));
        let advice = advice
            .map(|(range, why)| format!("Of its advice {} is unscored, most often as {why}.", percent(range.unscored)));
        share
            .range
            .map(|range| format!("Not known: {} is unscored{why}.", percent(range.unscored)))
            .or(few)
            .into_iter()
            .chain(advice)
            .reduce(|first, second| format!("{first} {second}"))
    }
}
