//! A project's opening page: each check's opinion of each system, joined with the plan's criteria and all that is
//! not known.

mod criteria;
mod groups;
mod unknown;

use whyso_core::{
    Result, Verdict,
    words::{count, some_of},
};
use whyso_project::{Run, Store};
use whyso_report::{Badge, Criterion, Fold, Opening, Opinion, Role, Statement};
use whyso_stats::Ruling;

pub(crate) use self::unknown::{stand_ins, standing};
use crate::{check::Results, verdicts::tally};

/// The gravest first.
fn rank(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Failed => 0,
        Verdict::Warning => 1,
        Verdict::Passed => 2,
        Verdict::Neutral => 3,
    }
}

fn gravest(statements: &[Statement]) -> Verdict {
    statements.iter().map(|one| one.verdict).min_by_key(|&verdict| rank(verdict)).unwrap_or(Verdict::Neutral)
}

/// `checks` are those of the run that have any cases.
pub fn opening(store: &Store, run: &Run, checks: &[&Results]) -> Result<Opening> {
    let (mut all, mut by_check): (Vec<Opinion>, _) = (Vec::new(), Vec::new());
    for &results in checks {
        let (mut opinions, assessments) = (results.check.opinions(results, store)?, results.assess()?);
        for opinion in &mut opinions {
            results.add_groups(opinion);
            opinion.statements.iter_mut().for_each(|statement| results.withhold_merit(statement));
            results.add_criteria(opinion, &assessments);
        }
        let audited = opinions.iter().filter(|opinion| opinion.role == Role::Audited);
        by_check.push((results, assessments, audited.flat_map(|opinion| opinion.subjects.clone()).collect()));
        for opinion in opinions {
            match all.iter_mut().find(|known| known.system == opinion.system && known.role == opinion.role) {
                Some(known) => known.statements.extend(opinion.statements),
                None => all.push(opinion),
            }
        }
    }
    all.retain(|opinion| !opinion.statements.is_empty());
    for opinion in &mut all {
        opinion.statements.sort_by_key(|statement| rank(statement.verdict));
        opinion.verdict = gravest(&opinion.statements);
    }
    all.sort_by_key(|opinion| rank(opinion.verdict));
    let of = |roles: &[Role]| Vec::from_iter(all.iter().filter(|one| roles.contains(&one.role)).cloned());
    let (systems, faulty) = (of(&[Role::Audited]), of(&[Role::Faulty]));
    let (rulings, criteria): (Vec<Ruling>, Vec<Criterion>) = criteria::all(&run.plan, &by_check)?.into_iter().unzip();
    let missed = faulty.iter().filter(|one| one.verdict != Verdict::Failed).map(|one| one.system.clone());
    let (headline, mut lead) = answer(&systems, &rulings);
    // Those that an audited system decides come first.
    let (own, aside) = rulings.split_at(criteria.iter().filter(|one| one.badge.verdict != Verdict::Neutral).count());
    lead.extend((!own.is_empty()).then(|| format!("Criteria: {}.", tally(own))));
    lead.extend((!aside.is_empty()).then(|| format!("Criteria on Whyso's own systems: {}.", tally(aside))));
    let is_amended = !unknown::late_amendments(store)?.is_empty();
    lead.extend(is_amended.then(|| "The plan was changed after results were known.".into()));
    Ok(Opening {
        headline,
        lead: lead.join(" "),
        scope: unknown::scope(checks),
        unknown: unknown::all(store, run, checks, &Vec::from_iter(missed))?,
        controls: controls(&faulty, of(&[Role::Faulty, Role::Control])),
        built_in: built_in(of(&[Role::BuiltIn])),
        systems,
        criteria,
    })
}

fn answer(systems: &[Opinion], rulings: &[Ruling]) -> (Badge, Vec<String>) {
    let named = |verdict: Verdict| {
        Vec::from_iter(systems.iter().filter(|one| one.verdict == verdict).map(|one| one.system.clone()))
    };
    let [faulty, doubtful, sound] = [Verdict::Failed, Verdict::Warning, Verdict::Passed].map(named);
    let judged = faulty.len() + doubtful.len() + sound.len();
    let is_met = rulings.iter().all(|&ruling| ruling == Ruling::Met);
    let (verdict, text) = match (faulty.len(), doubtful.len()) {
        _ if judged == 0 => (Verdict::Neutral, "No explanations from a product of yours were tested.".into()),
        (1, _) if judged == 1 => (Verdict::Failed, format!("{} has a fault.", faulty[0])),
        (1, _) => (Verdict::Failed, format!("1 of {} systems has a fault.", count(judged))),
        (0, 0) if is_met && judged == 1 => (Verdict::Passed, format!("{} passed every test.", sound[0])),
        (0, 0) if is_met => (Verdict::Passed, format!("All {} systems passed every test.", count(judged))),
        (0, 0) => (Verdict::Warning, "No fault was found, but not every criterion is met.".into()),
        (0, _) => (Verdict::Warning, "No fault was proved, but doubt remains.".into()),
        (some, _) => (Verdict::Failed, format!("{} of {} systems have a fault.", count(some), count(judged))),
    };
    let lists = [("Faulty", faulty), ("In doubt", doubtful)];
    let lists = lists.iter().filter(|(_, names)| judged > 1 && !names.is_empty());
    (Badge { verdict, text }, lists.map(|(word, names)| format!("{word}: {}.", some_of(names, 6))).collect())
}

/// Colour speaks of audited systems alone.
fn plain(mut systems: Vec<Opinion>) -> Vec<Opinion> {
    for opinion in &mut systems {
        opinion.verdict = Verdict::Neutral;
        for statement in &mut opinion.statements {
            (statement.verdict, statement.remedy) = (Verdict::Neutral, None);
        }
    }
    systems
}

fn controls(faulty: &[Opinion], all: Vec<Opinion>) -> Fold {
    let caught = faulty.iter().filter(|one| one.verdict == Verdict::Failed);
    let caught =
        Vec::from_iter(caught.map(|one| format!("{} ({})", one.system, one.statements[0].title.to_lowercase())));
    let title = match (caught.len(), faulty.len()) {
        (_, 0) => "Controls: Whyso's own test systems.".into(),
        (1, 1) => "Controls: the planted fault was caught.".into(),
        (some, all) if some == all => format!("Controls: all {all} planted faults were caught."),
        (some, all) => format!("Controls: {some} of {all} planted faults were caught."),
    };
    let lead = match caught.is_empty() {
        true => "They are there to test the tests.".into(),
        false => format!("Whyso made these faulty on purpose, to test the tests: {}.", some_of(&caught, caught.len())),
    };
    Fold { title, lead, systems: plain(all) }
}

fn built_in(systems: Vec<Opinion>) -> Fold {
    let title = format!("Whyso's own explainers and stand-ins: {}.", systems.len());
    Fold { title, lead: "They are for comparison, and are not under audit.".into(), systems: plain(systems) }
}

impl Results {
    /// Takes back praise that the audit can't stand behind, as a threshold's "met" would be.
    fn withhold_merit(&self, statement: &mut Statement) {
        let bearing = self.corrections.iter().filter(|one| one.bears_on(&statement.series));
        let doubted = bearing.into_iter().find(|one| one.fingerprint.is_none() || one.refutes_judge());
        let why = match doubted {
            _ if statement.verdict != Verdict::Passed => return,
            _ if !self.part.finished => "the audit is not finished".into(),
            _ if self.is_revoked => "it rests on an excluded rater".into(),
            _ if self.is_of_older_rule => "an older rule gave these results, which left unscored cases out".into(),
            Some(one) => format!("the study {} does not bear out the judge on whom it rests", one.study),
            None => match &self.no_verdict {
                Some(why) => why.clone(),
                None => return,
            },
        };
        statement.text += &format!(" That is not certain, as {why}.");
        statement.title += ", with a caveat";
        statement.verdict = Verdict::Warning;
    }
}
