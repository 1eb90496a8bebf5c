//! Draws a study from the latest run, to be looked at or kept.

use std::collections::{BTreeMap, HashSet};

use rand::{TryRngCore, rngs::OsRng};
use whyso_audit::{PoolSource, check_named, kind};
use whyso_core::{
    Error, Fingerprint, Result, Seed, hex,
    words::{count, suggest},
};
use whyso_project::{CheckPlan, Store, Study};
use whyso_study::{Design, Item, Question, Settings, precision};

use crate::views::StudyPreview;

/// Intervals from fewer sources than this are rough, and no judge's figure is corrected.
const FEWEST_SOURCES: usize = 10;

struct Drawn {
    design: Design,
    fingerprints: Vec<String>,
    subjects: Vec<(String, Vec<String>)>,
    methods: Vec<String>,
    /// The most items that every question could have.
    most_items: usize,
}

/// The same name and settings draw the same study.
fn draw(store: &Store, name: &str, mut settings: Settings) -> Result<Drawn> {
    settings.questions.sort_unstable();
    settings.questions.dedup();
    settings.validate()?;
    let run = store.run()?;
    let (seed, mut fingerprints) = (Seed::new(run.plan.seed).child("study").child(name), Vec::new());
    let (mut pools, mut subjects, mut methods) = (Vec::new(), Vec::new(), Vec::new());
    for &question in &settings.questions {
        let part = run.part(question.check)?;
        if !part.finished {
            let message = format!("The {} check is not finished, so its cases are no fair sample.", part.check);
            return Err(Error::usage(message, "Let the audit end first."));
        }
        let source = PoolSource { store, run: &run, part, settings: &settings, seed };
        let mut pool = check_named(question.check)?.pool(question, &source)?;
        let own = run.plan.checks.named(question.check).map(CheckPlan::methods);
        methods = own.filter(|own| !own.is_empty()).unwrap_or(methods);
        if question.has_subjects() {
            let named = |subject: &str| settings.subjects.iter().any(|chosen| chosen == subject);
            let (mut narrowed, mut own) = (false, Vec::<String>::new());
            for subject in pool.items.iter().filter(|item| item.is_asked()).flat_map(|item| item.subjects()) {
                narrowed |= named(subject);
                if !own.iter().any(|known| known == subject) {
                    own.push(subject.into());
                }
            }
            subjects.push((question.wording.to_owned(), own));
            pool.items.retain(|item| !narrowed || item.subjects().into_iter().all(named));
        }
        if !pool.items.iter().any(Item::is_asked) {
            let hint = "A comparison needs two subjects whose texts differ, and any other question a text that leaves it open.";
            return Err(Error::usage(format!("The latest run has nothing to ask \"{}\" of.", question.wording), hint));
        }
        fingerprints.push(part.fingerprint.clone());
        pools.push((question, pool));
    }
    let known: Vec<&str> = subjects.iter().flat_map(|(_, own)| own).map(String::as_str).collect();
    if let Some(unknown) = settings.subjects.iter().find(|chosen| !known.contains(&chosen.as_str())) {
        return Err(Error::usage(
            format!("These questions have no subject called \"{unknown}\"."),
            suggest(unknown, &known),
        ));
    }
    let sampled = pools.iter().filter(|(question, _)| question.has_subjects());
    let sizes = sampled.map(|(_, pool)| pool.items.iter().filter(|item| item.is_asked()).count());
    let most_items = sizes.fold(Settings::MOST_ITEMS, usize::min);
    Ok(Drawn { design: Design::draw(settings, pools, seed), fingerprints, subjects, methods, most_items })
}

/// The planned precision counts items, but intervals resample their sources.
fn shared_sources(design: &Design, question: Question) -> Option<String> {
    let mut by_subject = BTreeMap::<&str, Vec<&str>>::new();
    for item in design.items.iter().filter(|item| item.question == question && question.has_subjects()) {
        item.subjects().into_iter().for_each(|subject| by_subject.entry(subject).or_default().push(&item.source));
    }
    let sizes = by_subject.iter().map(|(subject, all)| (all.iter().collect::<HashSet<_>>().len(), all.len(), subject));
    let (sources, items, subject) = sizes.filter(|&(sources, items, _)| sources < items.max(FEWEST_SOURCES)).min()?;
    let kind = kind(question.check).ok()?.population.noun();
    let mut note =
        format!("For {}, the items of {subject} come from only {sources} of the run's {kind}.", question.name);
    if sources < items {
        note += " Items that share one are not independent, so intervals may be wider than planned.";
    }
    if sources < FEWEST_SOURCES
        && design.asked.iter().any(|asked| asked.question == question && !asked.estimates.is_empty())
    {
        note += &format!(" Correcting a judge's figure takes {FEWEST_SOURCES}.");
    }
    Some(note)
}

/// `margin` is the wanted half-width of a share's interval.
pub fn preview(store: &Store, name: &str, settings: Settings, margin: f64) -> Result<StudyPreview> {
    if !(0.005..=0.5).contains(&margin) {
        let message = format!("A precision of {} points can't be planned for.", margin * 100.0);
        return Err(Error::usage(message, "Choose from 0.5 to 50."));
    }
    let Drawn { design, subjects, methods, most_items, .. } = draw(store, name, settings)?;
    let mut notes = Vec::new();
    for question in &design.settings.questions {
        let items = design.items.iter().filter(|item| item.question == *question).count();
        if items < design.settings.items {
            notes.push(format!("The run has only {} items for \"{}\"", count(items), question.wording));
        }
        notes.extend(shared_sources(&design, *question));
    }
    let precision = precision(&design, margin);
    if precision.items_needed > most_items {
        let most = count(most_items);
        notes.push(format!("That precision is out of reach: this study can have at most {most} items a question."));
    }
    if design.settings.ratings == 1 {
        notes.push("With one rating an item, the raters' agreement can't be measured.".into());
    }
    Ok(StudyPreview {
        items: design.items.len(),
        raters: design.slots.len(),
        precision,
        subjects,
        methods,
        screens: design.slots[0].iter().map(|&turn| design.screen(turn)).collect(),
        notes,
    })
}

pub fn create(store: &Store, name: &str, settings: Settings, simulated: bool) -> Result<Study> {
    if !is_plain(name, 60) || name.starts_with('-') {
        let hint = "Use up to 60 letters, digits, hyphens and underscores, as in pilot-1.";
        return Err(Error::usage(format!("\"{name}\" can't be a study's name."), hint));
    }
    let Drawn { design, fingerprints, .. } = draw(store, name, settings)?;
    let study = Study::new(name, secret::<16>()?, secret::<4>()?.to_uppercase(), simulated, &fingerprints);
    store.atomically(|| {
        if store.studies()?.iter().any(|known| known.name == name) {
            return Err(Error::usage(
                format!("The project has a study called \"{name}\" already."),
                "Choose another name.",
            ));
        }
        store.add_study(&study, &design)
    })
}

/// Whether it can stand in a link or a file's name as it is.
pub(super) fn is_plain(text: &str, longest: usize) -> bool {
    (1..=longest).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub(super) fn secret<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    OsRng.try_fill_bytes(&mut bytes).map_err(Error::internal)?;
    Ok(hex(&bytes))
}

/// A name that says nothing of who its bearer is. `secret` is not stored.
pub(crate) fn pseudonym(secret: &str) -> String {
    format!("r-{}", &Fingerprint::new("pseudonym").with(secret).finish()[..10])
}
