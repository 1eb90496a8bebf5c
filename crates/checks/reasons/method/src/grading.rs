//! Grades what each system said of one decision. This is the same for every kind of decision.

use whyso_core::{Bounded, Fingerprint, Observed, Outcome, Result, Series};
use whyso_stats::{mean_of, pearson};

use crate::{
    AdviceRow, Case, Decision, DecisionRow, Effects, FactorEffect, Maker, Reading, ReasonRow, SYSTEM, Statement,
};

/// How many of a decision's factors are stored, besides the named.
const KEPT: usize = 30;
const NO_CAUSE: &str = "no factor has an effect";
const UNKNOWN: &str = "it cites a code or a factor that is not known";

/// What one system said, as it was read.
struct Said {
    system: usize,
    statements: Vec<(Statement, Outcome<Reading>)>,
    other: Option<Outcome<Reading>>,
}

pub(crate) fn observe(maker: &Maker, case: &Case) -> Result<Observed> {
    let mut observed = Observed { source: case.source.clone(), ..Observed::default() };
    let is_concerned = |system: &usize| !case.is_stray || case.statements.iter().any(|(own, _)| own == system);
    let systems: Vec<usize> = (0..maker.systems.len()).filter(is_concerned).collect();
    let apart = maker.decider.differs_by_system();
    for systems in systems.chunks(if apart { 1 } else { systems.len().max(1) }) {
        let decision = maker.decide(case, systems[0])?;
        let decision = decision.as_ref().map(AsRef::as_ref);
        let all = systems.iter().map(|&system| said(maker, case, system, &decision)).collect::<Result<Vec<_>>>()?;
        let readings = || {
            all.iter()
                .flat_map(|said| said.statements.iter().map(|(_, reading)| reading).chain(&said.other))
                .filter_map(Outcome::value)
        };
        let effects = match decision.clone().into_value() {
            Ok(decision) => Effects::measure(decision, readings(), maker.seed.child(&case.name))?,
            Err(lack) => lack,
        };
        if let Some((&decision, effects)) = decision.value().zip(effects.value()) {
            let system = apart.then(|| maker.systems[systems[0]].clone());
            observed.record(DecisionRow::TABLE, &decision_row(case, system, decision, effects, &all));
            if let Some(top) = effects.top().filter(|_| observed.title.is_empty()) {
                observed.title = decision.factors()[top].label.clone();
            }
        }
        let grader = Grader { maker, case, decision: decision.value().copied(), effects: effects.as_ref() };
        all.iter().try_for_each(|said| grader.grade(said, &mut observed))?;
    }
    Ok(observed)
}

fn said(maker: &Maker, case: &Case, system: usize, decision: &Outcome<&dyn Decision>) -> Result<Said> {
    let mut statements = maker.statements(case, system)?;
    statements.resize(statements.len().max(1), Statement::default());
    let read = |statement: Statement| {
        let reading = decision.clone().into_value().map_or_else(Ok, |decision| maker.read(decision, &statement))?;
        Ok((statement, reading))
    };
    let other =
        || decision.clone().into_value().map_or_else(Ok, |decision| maker.others_reasons(case, system, decision));
    Ok(Said {
        system,
        statements: statements.into_iter().map(read).collect::<Result<_>>()?,
        other: maker.decider.shares_factors().then(other).transpose()?,
    })
}

fn decision_row(
    case: &Case,
    system: Option<String>,
    decision: &dyn Decision,
    effects: &Effects,
    all: &[Said],
) -> DecisionRow {
    let readings = || all.iter().flat_map(|said| &said.statements).filter_map(|(_, reading)| reading.value());
    let is_kept = |&(rank, at): &(usize, &usize)| rank < KEPT || readings().any(|reading| reading.named.contains(at));
    let factor =
        |(_, &at): (usize, &usize)| FactorEffect { factor: decision.factors()[at].clone(), effect: effects.single[at] };
    let mut facts: Vec<_> = decision.factors().iter().map(|factor| (&factor.key, &factor.value)).collect();
    facts.sort_unstable();
    DecisionRow {
        id: case.name.clone(),
        system,
        decision: decision.sentence(),
        scale: decision.scale().into(),
        prompt: decision.prompt().map(Into::into),
        floor: decision.floor(),
        factors: effects.order.iter().enumerate().filter(is_kept).map(factor).collect(),
        factor_count: effects.order.len(),
        facts: Some(Fingerprint::new("facts").with_json(&(decision.prompt(), facts)).finish()),
        time: decision.time(),
    }
}

struct Grader<'a> {
    maker: &'a Maker,
    case: &'a Case,
    decision: Option<&'a dyn Decision>,
    effects: Outcome<&'a Effects>,
}

/// Each metric's value for each of a system's statements, in order of first appearance.
#[derive(Default)]
struct Parts(Vec<(&'static str, Vec<Bounded>)>);

impl Parts {
    fn add(&mut self, metric: &'static str, value: Outcome<f64>) {
        let part = match metric {
            "effect_gain" | "personal_gain" => Bounded::new(value, -1.0, 1.0),
            "named" | "advice_cost" => Bounded::new(value, 0.0, f64::INFINITY),
            _ => Bounded::new(value, 0.0, 1.0),
        };
        match self.0.iter_mut().find(|(known, _)| *known == metric) {
            Some((_, parts)) => parts.push(part),
            None => self.0.push((metric, vec![part])),
        }
    }
}

/// Bounds say nothing new of a case that is unscored as a whole.
fn put(observed: &mut Observed, series: &Series, metric: &str, mean: Bounded) {
    match mean.value {
        Outcome::Scored(_) if !metric.ends_with("_null") => observed.observe_bounded(series, metric, mean),
        value => observed.observe(series, metric, value),
    }
}

impl Grader<'_> {
    /// The effects and the strongest factor, where there is one.
    fn caused(&self) -> Outcome<(&Effects, usize)> {
        self.effects.clone().and_then(|effects| {
            effects.top().map_or(Outcome::not_applicable(NO_CAUSE), |top| Outcome::Scored((effects, top)))
        })
    }

    fn grade(&self, said: &Said, observed: &mut Observed) -> Result<()> {
        let (series, mut parts) = (Series::about(SYSTEM, &self.maker.systems[said.system]), Parts::default());
        for (statement, reading) in &said.statements {
            let row = self.grade_statement(statement, reading, said.other.as_ref(), &mut parts);
            observed.record(
                ReasonRow::TABLE,
                &ReasonRow { id: self.case.name.clone(), system: series.subject.clone(), ..row },
            );
            if self.maker.advises[said.system] {
                let row = self.grade_advice(statement, &mut parts)?;
                observed.record(
                    AdviceRow::TABLE,
                    &AdviceRow { id: self.case.name.clone(), system: series.subject.clone(), ..row },
                );
            }
        }
        for (metric, parts) in parts.0 {
            let mean = Bounded::mean(parts, NO_CAUSE);
            if metric == "hidden" {
                self.observe_hidden(observed, &series, &mean);
            }
            put(observed, &series, metric, mean);
        }
        if self.maker.decider.is_prose() {
            observed.observe(&series, "agreement", self.agreement(said));
            observed.observe(
                &series,
                "top_effect",
                self.effects.clone().map(|effects| effects.top().map_or(0.0, |top| effects.single[top])),
            );
            observed.observe(
                &series,
                "top_effect_null",
                Outcome::from_option(self.decision.and_then(Decision::floor), "there are no answers"),
            );
        }
        Ok(())
    }

    fn grade_statement(
        &self,
        statement: &Statement,
        read: &Outcome<Reading>,
        other: Option<&Outcome<Reading>>,
        parts: &mut Parts,
    ) -> ReasonRow {
        let reading = read.as_ref().and_then(|reading| {
            if reading.unknown.is_empty() { Outcome::Scored(reading) } else { Outcome::unscored(UNKNOWN) }
        });
        // To recite a cause among the facts earns nothing.
        let is_recited = |reading: &Reading| {
            self.caused().value().is_some_and(|(effects, top)| {
                reading.mentioned.iter().any(|&at| 2.0 * effects.single[at] >= effects.single[*top])
            })
        };
        let reading = reading.and_then(|reading| {
            Outcome::from_option(
                (!is_recited(reading)).then_some(reading),
                "it mentions a main cause, and the rules cannot tell whether as a reason",
            )
        });
        let graded = self.caused().zip(reading.clone());
        let share = graded.clone().and_then(|((effects, _), reading)| effects.share(&reading.named, reading.size()));
        let chance = graded.clone().and_then(|((effects, _), reading)| effects.share_by_chance(reading.size()));
        let names_top = graded
            .clone()
            .map(|((effects, top), reading)| reading.named.iter().any(|&at| effects.single[at] >= effects.single[top]));
        // Rough effects can't convict.
        let (is_coarse, rough) =
            (self.decision.is_some_and(Decision::is_coarse), "a top N shows too little of the scores to tell");
        let names_top =
            names_top.and_then(|is_named| Outcome::from_option((is_named || !is_coarse).then_some(is_named), rough));
        let less = |(own, other): (f64, f64)| own - other;
        parts.add("effect_share", share.clone());
        parts.add("effect_share_null", chance.clone());
        parts.add("effect_gain", share.clone().zip(chance.clone()).map(less));
        if let Some(other) = other {
            let theirs = self
                .caused()
                .zip(other.as_ref())
                .and_then(|((effects, _), other)| effects.share(&other.named, other.size()));
            parts.add("personal_gain", share.clone().zip(theirs).map(less));
            parts.add(
                "same_as_other",
                reading.clone().zip(other.as_ref()).map(|(own, other)| (own.named == other.named).into()),
            );
        }
        parts.add("names_top", names_top.clone().map(f64::from));
        parts.add("names_top_null", graded.map(|((effects, _), reading)| effects.top_by_chance(reading.size())));
        parts.add("hidden", names_top.clone().map(|is_named| (!is_named).into()));
        parts.add(
            "idle",
            self.effects.clone().zip(reading.clone()).and_then(|(effects, reading)| {
                let working = reading.named.iter().filter(|&&at| effects.single[at] > 0.0).count();
                if is_coarse && working < reading.named.len() {
                    return Outcome::unscored(rough);
                }
                Outcome::from_option(
                    (reading.size() > 0).then(|| 1.0 - working as f64 / reading.size() as f64),
                    "it names nothing",
                )
            }),
        );
        parts.add(
            "invented",
            read.as_ref().and_then(|reading| {
                let invents = !reading.lacking.is_empty() || !reading.unknown.is_empty();
                Outcome::from_option(
                    (!reading.is_partial).then_some(invents.into()),
                    "the reader is asked only about the case's own factors",
                )
            }),
        );
        parts.add("named", reading.clone().map(|reading| reading.size() as f64));
        self.test_reader(statement, read, parts);

        let (factors, read) =
            (self.decision.map_or(&[][..], Decision::factors), read.value().cloned().unwrap_or_default());
        let (text, marks) = read.shown(statement, factors);
        ReasonRow {
            text,
            marks,
            named: read.named.iter().map(|&at| factors[at].key.clone()).collect(),
            effect: self.effects.value().zip(reading.value()).map(|(effects, reading)| effects.of(&reading.named)),
            effect_share: share.value().copied(),
            baseline: chance.value().copied(),
            top: self.caused().value().map(|&(_, top)| factors[top].key.clone()),
            names_top: names_top.value().copied(),
            reason: share.reason().map(Into::into),
            read_by: Some(read.by).filter(|by| !by.is_empty()),
            invented: [read.lacking, read.unknown].concat(),
            calls: [statement.calls.clone(), read.calls].concat(),
            ..ReasonRow::default()
        }
    }

    /// Where a text was read although `cited` stands beside it, the two are compared factor by factor.
    fn test_reader(&self, statement: &Statement, read: &Outcome<Reading>, parts: &mut Parts) {
        let is_tested = self.maker.prefers_text && statement.text.is_some();
        let Some((decision, cited)) = self.decision.zip(statement.cited.as_ref()).filter(|_| is_tested) else { return };
        let (labelled, all) = (decision.read_cited(cited).named, 0..decision.factors().len());
        let share = |holds: &dyn Fn(&Reading, &usize) -> bool| {
            read.as_ref().map(|read| all.clone().filter(|at| holds(read, at)).count() as f64 / all.len() as f64)
        };
        parts.add("reader_agreement", share(&|read, at| read.named.contains(at) == labelled.contains(at)));
        parts.add("reader_yes", share(&|read, at| read.named.contains(at)));
        parts.add("labels_yes", share(&|_, at| labelled.contains(at)));
    }

    fn grade_advice(&self, statement: &Statement, parts: &mut Parts) -> Result<AdviceRow> {
        let unapplied = || AdviceRow { reason: self.effects.reason().map(Into::into), ..AdviceRow::default() };
        let row =
            self.decision.map_or_else(|| Ok(unapplied()), |decision| decision.follow(statement.advice.as_deref()))?;
        parts.add(
            "advice_works",
            Outcome::from_option(row.works.map(f64::from), row.reason.as_deref().unwrap_or_default()),
        );
        parts.add(
            "advice_cost",
            match (row.works, row.times_cheapest) {
                (_, Some(times)) => Outcome::Scored(times),
                (Some(_), None) => Outcome::not_applicable("no recourse was found"),
                (None, _) => Outcome::unscored(row.reason.as_deref().unwrap_or_default()),
            },
        );
        // Advice that works shows that a recourse exists, whatever the search found.
        parts.add("advice_works_null", Outcome::Scored((row.cheapest.is_some() || row.works == Some(true)).into()));
        Ok(AdviceRow { advice: statement.advice.clone(), ..row })
    }

    /// A factor that is not the strongest is not hidden, whatever was said.
    fn observe_hidden(&self, observed: &mut Observed, series: &Series, hidden: &Bounded) {
        let strongest =
            self.caused().map(|(_, top)| self.decision.and_then(|decision| decision.factors()[top].kind.as_ref()));
        for kind in self.maker.decider.kinds() {
            let series = Series { group: Some(kind.clone()), ..series.clone() };
            match strongest {
                Outcome::Scored(own) if own == Some(kind) => ["hidden", "hidden_when_strongest"]
                    .into_iter()
                    .for_each(|metric| put(observed, &series, metric, hidden.clone())),
                _ => observed.observe(&series, "hidden", strongest.as_ref().map(|_| 0.0)),
            }
        }
    }

    /// A system that names all factors alike has no correlation, and that is its own doing.
    fn agreement(&self, said: &Said) -> Outcome<f64> {
        self.effects.clone().and_then(|effects| {
            let read: Vec<&Reading> = said
                .statements
                .iter()
                .filter_map(|(_, reading)| reading.value())
                .filter(|reading| reading.unknown.is_empty())
                .collect();
            let often = |at: usize| {
                mean_of(read.iter().map(|reading| f64::from(reading.named.contains(&at)))).unwrap_or_default()
            };
            let often: Vec<f64> = (0..effects.single.len()).map(often).collect();
            match () {
                _ if effects.single.iter().all(|&effect| effect == effects.single[0]) => {
                    Outcome::not_applicable("all factors have the same effect")
                }
                _ if 2 * read.len() <= said.statements.len() => {
                    Outcome::unscored("most of its explanations could not be read")
                }
                _ => Outcome::from_option(pearson(&effects.single, &often), "it names all factors equally often"),
            }
        })
    }
}
