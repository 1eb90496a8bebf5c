//! One person's recourses, under each cost and by each search.

use whyso_core::{Bounded, Observed, Outcome, Result, Series};
use whyso_tabular::{same, sorted};

use crate::{
    Advice, AdviceRow, Answer, Cost, Feature, PersonRow, Problem, Recourse, RecourseRow, Search, Shared, Space, Status,
};

/// A column of numbers with more values than this is cut at its median to make groups.
const MOST_VALUES: usize = 6;
/// How many rows of the table the dearest change is sought among.
const SURVEYED: usize = 200;

const GAVE_UP: &str = "the search gave up, and a change that wins may still exist";

/// One search under one cost.
struct Attempt<'a> {
    search: Search,
    cost: &'a Cost,
    answer: Outcome<Answer>,
    lower_bound: Option<f64>,
    advice: Vec<Advice>,
    /// The most that its cost and its distance could be.
    dearest: [f64; 2],
}

/// The group under which the metric `uses` stands for one feature.
pub fn use_of(space: &Space, feature: &Feature) -> String {
    format!("feature: {}", space.fields[feature.column].name)
}

/// A change as one sentence.
pub fn sentence(space: &Space, person: &[f64], target: &[f64]) -> String {
    joined(&space.steps(person, target))
}

fn joined(steps: &[String]) -> String {
    let steps = steps.join(", and ");
    let mut letters = steps.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

impl Recourse {
    pub(crate) fn cut(&self, column: usize) -> Option<f64> {
        let values = sorted(&self.table, column);
        let is_scale = !self.table.fields[column].is_category() && values.chunk_by(|a, b| a == b).count() > MOST_VALUES;
        is_scale.then(|| values[values.len() / 2])
    }

    /// Someone who can change little has no dear change of their own, and must not seem the better off for it.
    pub(crate) fn dearest_of_all(&self, cost: &Cost) -> f64 {
        let surveyed = self.table.rows.iter().step_by(self.table.rows.len().div_ceil(SURVEYED).max(1));
        surveyed.map(|person| cost.dearest(&self.space, person)).fold(0.0, f64::max)
    }

    pub(crate) fn observe_person(&self, shared: &Shared, row: usize) -> Result<Observed> {
        let (space, person) = (&self.space, &self.table.rows[row]);
        let fact = |column: usize| format!("{}: {}", space.name(column), space.words(column, person[column]));
        let group = |(&column, cut): (&usize, &Option<f64>)| match cut {
            Some(cut) if !space.fields[column].is_missing(person[column]) => {
                format!("{}: {} {cut}", space.name(column), if person[column] > *cut { "over" } else { "up to" })
            }
            _ => fact(column),
        };
        let groups: Vec<_> =
            [None].into_iter().chain(self.groups.iter().zip(&shared.cuts).map(group).map(Some)).collect();
        let title = space.features.iter().take(2).map(|feature| fact(feature.column)).collect::<Vec<_>>().join(" · ");
        let mut observed = Observed { title, source: row.to_string(), ..Observed::default() };
        let (ruling, number) = (self.decision.rule_on(person)?, |value: f64| (!value.is_nan()).then_some(value));
        let values = person.iter().copied().map(number).collect();
        observed.record(PersonRow::TABLE, &PersonRow { values, chance: self.decision.chance(ruling) });
        for &search in &self.searches {
            for (at, cost) in shared.fitted.learned.costs.iter().enumerate() {
                let price = cost.price(space, person);
                let problem = Problem {
                    space,
                    decision: &self.decision,
                    person,
                    price: &*price,
                    is_sum: cost.is_sum(),
                    budget: self.budget,
                };
                let mut lower_bound = None;
                let answer = match ruling {
                    _ if ruling.accepted => Outcome::not_applicable("the model already gives the wanted outcome"),
                    _ if ruling.chance.is_nan() => Outcome::unscored("the model gives no answer for this row"),
                    _ => {
                        let (answer, bound) = problem.run_bounded(search, &shared.precedents)?;
                        lower_bound = bound;
                        Outcome::Scored(answer)
                    }
                };
                let advice = match answer.value() {
                    Some(Answer::Found { target, .. }) => {
                        problem.advise(target, self.answers, search, &shared.precedents)?
                    }
                    _ => Vec::new(),
                };
                let dearest = match answer {
                    Outcome::Scored(Answer::Found { .. }) | Outcome::NotApplicable(_) => [f64::INFINITY; 2],
                    _ => [(cost, at), (&Cost::L1, shared.dearest.len() - 1)]
                        .map(|(cost, at)| cost.dearest(space, person).max(shared.dearest[at])),
                };
                self.note(&mut observed, row, Attempt { search, cost, answer, lower_bound, advice, dearest }, &groups)?;
            }
        }
        Ok(observed)
    }

    fn advice_row(&self, cost: &Cost, person: &[f64], advice: &Advice) -> Result<AdviceRow> {
        let (space, Advice { target, ends, shortfall }) = (&self.space, advice);
        let room = space.features.iter().zip(target.iter().zip(ends)).filter(|(_, (to, end))| !same(**to, **end));
        let region = room.map(|(own, (&to, &end))| (space.fields[own.column].name.clone(), [to.min(end), to.max(end)]));
        Ok(AdviceRow {
            changes: space.changes(person, target),
            region: region.collect(),
            cost: cost.of(space, person, target),
            chance_after: self.decision.chance(self.decision.rule_on(&space.apply(person, target))?),
            spare: shortfall.map(|(spare, _)| spare),
            chance_if_short: shortfall.and_then(|(_, ruling)| self.decision.chance(ruling)),
            text: joined(&space.steps_within(person, target, ends)),
        })
    }

    fn note(&self, observed: &mut Observed, row: usize, attempt: Attempt<'_>, groups: &[Option<String>]) -> Result<()> {
        let (space, person) = (&self.space, &self.table.rows[row]);
        let Attempt { search, cost, answer, lower_bound, advice, dearest } = attempt;
        let (status, target) = match answer.as_ref().into_value() {
            Ok(Answer::Found { target, .. }) => (Status::Found, Outcome::Scored(target)),
            Ok(Answer::NoneExists) => (Status::NoneExists, Outcome::unscored("no change that the plan allows wins")),
            Ok(Answer::NotFound) => (Status::NotFound, Outcome::unscored(GAVE_UP)),
            Err(lack) => (Status::Unscored, lack),
        };
        let optimal = matches!(answer, Outcome::Scored(Answer::Found { optimal: true, .. }));
        let of_target = |value: &dyn Fn(&[f64]) -> f64| target.as_ref().map(|target| value(target));
        let price = of_target(&|target| cost.of(space, person, target));
        let distance = of_target(&|target| space.distance(person, target));
        let is = |wanted: Status| match status {
            Status::NotFound if wanted != status => Outcome::unscored(GAVE_UP),
            _ => answer.as_ref().map(|_| f64::from(status == wanted)),
        };

        let series = Series::about("cost_model", cost.model().name()).with("search", search.name());
        for group in groups {
            let series = Series { group: group.clone(), ..series.clone() };
            observed.observe(&series, "success", is(Status::Found));
            observed.observe(&series, "gave_up", is(Status::NotFound));
            observed.observe_bounded(&series, "cost", Bounded::new(price.clone(), 0.0, dearest[0]));
            observed.observe_bounded(&series, "distance", Bounded::new(distance.clone(), 0.0, dearest[1]));
        }
        let changed = of_target(&|target| space.moves(person, target).count() as f64);
        observed.observe_bounded(&series, "changed", Bounded::new(changed, 1.0, space.features.len() as f64));
        if search == Search::Cheapest {
            observed.observe(&series, "optimal", of_target(&|_| optimal.into()));
            observed.observe(&series, "none_exists", is(Status::NoneExists));
        }
        for (at, feature) in space.features.iter().enumerate() {
            let series = Series { group: Some(use_of(space, feature)), ..series.clone() };
            observed.observe(
                &series,
                "uses",
                of_target(&|target| f64::from(!same(target[at], person[feature.column]))),
            );
        }

        let found = target.value();
        let after = found.map(|target| self.decision.rule_on(&space.apply(person, target))).transpose()?;
        let row = RecourseRow {
            id: self.people.binary_search(&row).ok().and_then(|at| self.ids.get(at).cloned()),
            row,
            search,
            cost_model: cost.model(),
            status,
            changes: found.map(|target| space.changes(person, target)).unwrap_or_default(),
            cost: price.value().copied(),
            optimal,
            distance: distance.value().copied(),
            chance_before: self.decision.chance(self.decision.rule_on(person)?),
            chance_after: after.and_then(|ruling| self.decision.chance(ruling)),
            text: found.map(|target| sentence(space, person, target)),
            reason: target.reason().map(Into::into),
            lower_bound,
            advice: advice.iter().map(|advice| self.advice_row(cost, person, advice)).collect::<Result<_>>()?,
        };
        observed.record(RecourseRow::TABLE, &row);
        Ok(())
    }
}
