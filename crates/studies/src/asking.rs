//! Has a language model take a study, several times over, as if each sample were a rater.

use std::{path::Path, sync::Arc};

use whyso_core::{Error, LanguageModel, Progress, Result, words::count};
use whyso_models::Clients;
use whyso_project::{Answer, Plan, ProjectCalls, Rater, Store};
use whyso_study::{Purpose, Turn, prompt, read_reply};

/// Calls between one report of progress and the next.
const BATCH: usize = 16;
const MOST_SAMPLES: usize = 200;

/// The model is one of the plan's. Its calls are kept, so stopping loses none. By default it gives as
/// many samples as people give ratings.
pub fn ask_model(
    project: &Path,
    name: &str,
    llm: &str,
    samples: Option<usize>,
    plan_file: Option<&Path>,
    job: &dyn Progress,
) -> Result<()> {
    let store = Store::open(project)?;
    let study = store.study(name)?;
    let (design, plan): (whyso_study::Design, _) =
        (store.design(&study)?, plan_file.map_or_else(|| store.draft(), Plan::read)?);
    let samples = samples.unwrap_or(design.settings.ratings);
    if !(1..=MOST_SAMPLES).contains(&samples) {
        let message = format!("A model can't give {samples} samples an item.");
        return Err(Error::usage(message, format!("Choose from 1 to {MOST_SAMPLES}.")));
    }
    let clients = Clients::of(&plan, Arc::default(), Arc::new(ProjectCalls::new(store.folder())), job.cancel_flag())?;
    let model = clients.language_model(llm)?;
    let turn = |at: usize| {
        let (item, sample) = (at / samples, at % samples);
        let flipped = design.items[item].sides.len() == 2 && (item + sample) % 2 == 1;
        (sample, Turn { purpose: Purpose::Rating, item, flipped })
    };
    let mut turns: Vec<(usize, Turn)> = (0..design.items.len() * samples).map(turn).collect();
    // Equal prompts then follow one another, which a server can cache.
    turns.sort_by_key(|(_, turn)| (turn.item, turn.flipped));
    job.note(&format!("{} will be asked {} questions.", clients.host(llm).unwrap_or_default(), count(turns.len())));

    let mut answers = vec![Vec::new(); samples];
    for (batch, done) in turns.chunks(BATCH).zip((0..).step_by(BATCH)) {
        job.step(&format!("Asking {llm}"), done, turns.len() as u64)?;
        let screens: Vec<_> = batch.iter().map(|&(_, turn)| design.screen(turn)).collect();
        let prompts: Vec<_> = batch.iter().zip(&screens).map(|(&(sample, _), screen)| prompt(screen, sample)).collect();
        for ((&(sample, turn), screen), reply) in batch.iter().zip(&screens).zip(model.complete(&prompts)?) {
            let place = reply.completion.and_then(|completion| read_reply(screen, &completion.text));
            let answer = place.map(|place| design.answer(turn, place).expect("it is one of the options").into());
            answers[sample].push(Answer::of(turn.item, Some(turn.flipped), answer));
        }
    }
    store.atomically(|| {
        store.require_study(&study)?;
        let earlier = store.raters(&study)?.into_iter().filter(|rater| rater.model.as_deref() == Some(llm));
        earlier.into_iter().try_for_each(|rater| store.delete_rater(&rater))?;
        answers.iter().zip(1..).try_for_each(|(answers, number)| {
            let rater =
                Rater { name: format!("{llm} {number}"), model: Some(llm.into()), finished: true, ..Rater::default() };
            store.put_answers(&store.add_rater(&study, rater, None)?, answers)
        })
    })
}
