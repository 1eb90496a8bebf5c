//! The sample's study. Its raters are simulated: they are stricter than the rules judge, they slip
//! now and then, and one of them does not read at all. They go through the same steps as people.

use std::path::Path;

use rand::Rng;
use whyso_check_faithfulness::{BETTER, FIT};
use whyso_core::{Random, Result, Seed};
use whyso_project::Store;
use whyso_studies::{self as studies, Action, Visit};
use whyso_study::{Design, Purpose, Settings, Turn};

const NAME: &str = "simulated-raters";
/// How often a rater answers at random, and the one who always does.
const SLIPS: f64 = 0.08;
const CARELESS: usize = 4;

pub(super) fn study(project: &Path) -> Result<()> {
    let store = Store::open(project)?;
    if store.studies()?.iter().any(|study| study.name == NAME) {
        return Ok(());
    }
    let settings = Settings { questions: vec![BETTER, FIT], items: 120, per_rater: 40, ..Settings::default() };
    store.atomically(|| {
        let study = studies::create(&store, NAME, settings, true)?;
        let design: Design = store.design(&study)?;
        // The careless rater's slot is given out again.
        let slots = (0..design.slots.len()).flat_map(|slot| vec![slot; 1 + usize::from(slot == CARELESS)]);
        for (number, slot) in slots.enumerate() {
            let (token, mut random) = (format!("{number:032}"), Seed::new(number as u64).child("rater").random());
            let send = |action| {
                studies::receive(&store, &study, &design, &Visit { token: token.clone(), prolific: None, action })
            };
            send(Action::Join)?;
            for (step, &turn) in (0..).zip(&design.slots[slot]) {
                let place = choose(&design, turn, number == CARELESS, &mut random) as u32;
                send(Action::Answer { turn: step, step, place, millis: 0 })?;
            }
            send(Action::Finish)?;
        }
        store.update_study(&study, false, &study.code)
    })
}

fn choose(design: &Design, turn: Turn, careless: bool, random: &mut Random) -> usize {
    let item = &design.items[turn.item];
    let (classes, verdict) =
        (design.form(item.question).classes(), item.verdicts.values().next().copied().unwrap_or(0.5));
    // Each item has a truth of its own, on which raters mostly agree.
    let (numbered, _hash) = item.id.rsplit_once('-').unwrap_or_default();
    let dice: f64 = Seed::new(0).child(numbered).random().random();
    let class = match (turn.purpose, item.question) {
        (Purpose::Attention(wanted), _) => return (wanted + usize::from(careless)) % classes,
        _ if careless || random.random_bool(SLIPS) => return random.random_range(0..=classes),
        (_, question) if question == FIT => usize::from(dice > 0.03 + 0.82 * verdict),
        _ => [0.1, 0.25].iter().filter(|&&step| dice > step + 0.65 * verdict).count(),
    };
    if turn.flipped { classes - 1 - class } else { class }
}
