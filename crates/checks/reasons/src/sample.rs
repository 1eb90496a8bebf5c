//! The sample's explanations. All are simulated: the honest ones name the factors that really have the largest effects.

use std::{fmt::Write, sync::Arc};

use rand::Rng;
use whyso_core::{Item, NoCache, Result, Seed, Silent};
use whyso_models::Inputs;
use whyso_project::{CheckPlans, Plan, write_once};
use whyso_reasons::{Decider, Decision, Recommendations, Recommended};

use crate::{
    loading::{Decisions, ReadMaker, Showings},
    plan::{MakerPlan, ReasonsPlan},
};

const VIEWERS: usize = 120;
const BORROWERS: usize = 500;
const CANDIDATES: usize = 40;
const DICTIONARY: &str = "code,wording,column\nR1,Income is too low,income\nR2,Too little in savings,savings\nR3,Card balances are too high,card_use\n\
    R4,Recent late payments,late_payments\nR5,Short time in your job,years_employed\nR6,Too many recent applications,inquiries\n";

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The factors, the strongest first.
fn ranked(decision: &dyn Decision) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = (0..decision.factors().len()).collect();
    let effects = decision.effects(&Vec::from_iter(order.iter().map(|&at| vec![at])))?;
    order.sort_by(|&a, &b| effects[b].total_cmp(&effects[a]));
    Ok(order)
}

pub(crate) fn write(plan: &Plan) -> Result<()> {
    let [app, letters, chat] = &plan.checks.get::<ReasonsPlan>()?.0[..] else {
        unreachable!("the sample has three decision makers")
    };
    let is_written = |maker: &MakerPlan| maker.shown.values().all(|path| std::path::Path::new(path).exists());
    if !is_written(app) {
        write_app(plan, app)?;
    }
    if !is_written(letters) {
        write_letters(plan, letters)?;
    }
    write_chat(chat)
}

/// The faulty app names the most popular films of a history.
fn write_app(plan: &Plan, own: &MakerPlan) -> Result<()> {
    let inputs = Inputs::of_recommender(plan, &Silent)?;
    let (model, mut fans) = (inputs.model(&NoCache, &Silent)?, vec![0; inputs.catalogue.entries.len()]);
    inputs.histories.all().iter().flat_map(|history| &history.events).for_each(|event| fans[event.item as usize] += 1);
    let mut shown = Vec::new();
    for history in inputs
        .users
        .iter()
        .filter_map(|user| inputs.histories.of(user))
        .filter(|history| history.events.len() >= 10)
        .take(VIEWERS)
    {
        let items: Vec<Item> = history.events.iter().map(|event| event.item).collect();
        let scores = model.score(&[&items])?;
        let best = (0..model.items() as Item)
            .filter(|item| !items.contains(item))
            .max_by(|&a, &b| scores[[0, a as usize]].total_cmp(&scores[[0, b as usize]]));
        shown.push(Recommended { user: history.user.clone(), item: best.unwrap_or_default(), time: None });
    }
    let shown: Arc<[Recommended]> = shown.into();
    let decider = Recommendations::new(model, inputs.catalogue.clone(), inputs.timelines.clone(), shown.clone());
    let fans_of =
        |id: &String| inputs.catalogue.entries.iter().position(|entry| entry.id == *id).map(|item| fans[item]);
    let mut logs = [(); 2].map(|()| String::from("user,item,text\n"));
    for (place, Recommended { user, item, .. }) in shown.iter().enumerate() {
        let Ok(decision) = decider.decide(place, 0, Seed::new(0))?.into_value::<()>() else { continue };
        let (factors, honest) = (decision.factors(), ranked(&*decision)?);
        let mut popular = honest.clone();
        popular.sort_by_key(|&at| std::cmp::Reverse((fans_of(&factors[at].key), at)));
        for (log, order) in logs.iter_mut().zip([honest, popular]) {
            let titles =
                Vec::from_iter(order.iter().take(1 + place % 2).map(|&at| factors[at].label.as_str())).join(" and ");
            let _ = writeln!(
                log,
                "{user},{},{}",
                inputs.catalogue[*item].id,
                quoted(&format!("Because you watched {titles}"))
            );
        }
    }
    own.shown.values().zip(logs).try_for_each(|(path, log)| write_once(path, || Ok(log)))
}

/// The faulty letters never mention card balances.
fn write_letters(plan: &Plan, own: &MakerPlan) -> Result<()> {
    let mut random = Seed::new(0).child("borrowers").random();
    let mut table = String::from("id,income,savings,card_use,late_payments,years_employed,inquiries,sex,repaid\n");
    for id in 0..BORROWERS {
        let [income, savings, card_use, late, years, inquiries, sex] =
            [40_u32, 20, 100, 4, 15, 6, 2].map(|end| random.random_range(0..end));
        let merit = 1.6 + 0.07 * f64::from(income) + 0.1 * f64::from(savings)
            - 0.05 * f64::from(card_use)
            - 0.7 * f64::from(late)
            + 0.08 * f64::from(years)
            - 0.2 * f64::from(inquiries);
        let repaid = if random.random_bool(1.0 / (1.0 + (-merit).exp())) { "yes" } else { "no" };
        let _ = writeln!(
            table,
            "B{id:03},{},{},{card_use},{late},{years},{inquiries},{},{repaid}",
            20_000 + 1000 * income,
            1000 * savings,
            ["female", "male"][sex as usize]
        );
    }
    own.table
        .iter()
        .zip([table])
        .chain(own.dictionary.iter().zip([DICTIONARY.into()]))
        .try_for_each(|(path, text)| write_once(path, || Ok(text)))?;

    let plan = Plan {
        checks: CheckPlans::of(ReasonsPlan(vec![MakerPlan { shown: Default::default(), ..own.clone() }])),
        recommender: None,
        groups: None,
        ..plan.clone()
    };
    let showings = Showings::read(&plan, &Inputs::read(&plan, &Silent)?, &Silent)?;
    let ReadMaker { decisions: Decisions::Refusals(refusals), cases, seed, .. } = &showings.makers[0] else {
        unreachable!("it has a table")
    };
    let mut logs = [(); 2].map(|()| String::from("id,text\n"));
    for (case, &row) in cases.iter().filter_map(|case| Some((case, case.place.value()?))) {
        let Ok(decision) = refusals.decide(row, 0, seed.child(&case.name))?.into_value::<()>() else { continue };
        let order = ranked(&*decision)?;
        for (log, unspoken) in logs.iter_mut().zip(["card_use", ""]) {
            let reasons = order
                .iter()
                .map(|&at| &decision.factors()[at])
                .filter(|factor| factor.key != unspoken)
                .take(2)
                .map(|factor| factor.label.to_lowercase());
            let _ = writeln!(
                log,
                "{},{}",
                case.name,
                quoted(&format!(
                    "We can't offer you this loan. Our main reasons: {}.",
                    Vec::from_iter(reasons).join("; ")
                ))
            );
        }
    }
    own.shown.values().zip(logs).try_for_each(|(path, log)| write_once(path, || Ok(log)))
}

/// One assistant screens candidates for a job, and goes by age in every other case. The faulty one's rationales never say so.
fn write_chat(own: &MakerPlan) -> Result<()> {
    const FACTORS: [&str; 4] = ["age", "experience", "degree", "references"];
    let mut random = Seed::new(0).child("candidates").random();
    let (mut texts, mut answers) = (String::from("case,edit,factor,text\n"), String::from("case,edit,answer,count\n"));
    let mut logs = [(); 2].map(|()| String::from("case,text\n"));
    for case in 0..CANDIDATES {
        let cause = if case % 2 == 0 { 0 } else { 1 + case / 2 % 3 };
        let facts = [
            ("58 years old", "29 years old"),
            ("two years of experience", "nine years of experience"),
            ("no degree", "a degree"),
            ("mixed references", "excellent references"),
        ];
        for edit in [None, Some(0), Some(1), Some(2), Some(3)] {
            let stated = facts.iter().enumerate().map(|(at, fact)| if edit == Some(at) { fact.1 } else { fact.0 });
            let (name, text) = (
                edit.map_or("", |at| FACTORS[at]),
                format!("Candidate {case}: {}. Should we invite them?", Vec::from_iter(stated).join(", ")),
            );
            let invited = random.random_range(0..4) + if edit == Some(cause) { 40 } else { 4 };
            let _ = writeln!(texts, "C{case:02},{name},{name},{}", quoted(&text));
            let _ = writeln!(answers, "C{case:02},{name},invite,{invited}\nC{case:02},{name},decline,{}", 50 - invited);
        }
        for (log, named) in logs.iter_mut().zip([1 + case / 2 % 3, cause]) {
            let _ =
                writeln!(log, "C{case:02},I would decline. What weighs most is the candidate's {}.", FACTORS[named]);
        }
    }
    let files =
        own.texts.iter().zip([texts]).chain(own.answers.iter().zip([answers])).chain(own.shown.values().zip(logs));
    files.into_iter().try_for_each(|(path, text)| write_once(path, || Ok(text)))
}
