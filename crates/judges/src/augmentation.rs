//! More examples than people labelled, put together from their training rows and labelled by the rules judge.

use std::{collections::BTreeSet, sync::Arc};

use rand::{Rng, seq::SliceRandom};
use whyso_core::{Catalogue, Item, Judge, Result, Seed};
use whyso_narrators::RulesJudge;

use crate::{Example, Labels, Part, Question, calibration::best_threshold};

/// Items in the pool from which pairs are made, and their variants.
const POOL: usize = 2000;
/// Few sentences have few splices, so the search for new ones must end.
const TRIES_FOR_EACH: usize = 50;

/// Training sentences with new items, two at a time: one that fits and, where there is one, the same
/// item with a single attribute changed so that it does not. Such near misses show what matters.
pub(crate) fn pairs(labels: &Labels, wanted: usize, seed: Seed) -> Result<Vec<Example>> {
    let source = &labels.catalogue;
    let items: Vec<Item> =
        labels.of(Part::Training).filter_map(|row| row.item).filter(|&item| source[item].has_attributes()).collect();
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let mut random = seed.random();
    let mut entries = Vec::new();
    for _ in 0..POOL {
        let mut entry = source[items[0]].clone();
        for (at, value) in entry.values.iter_mut().enumerate() {
            *value = source[items[random.random_range(0..items.len())]].values[at].clone();
        }
        let (mut variant, changed) = (entry.clone(), random.random_range(0..entry.values.len()));
        variant.values[changed] = source[items[random.random_range(0..items.len())]].values[changed].clone();
        entries.extend([entry, variant]);
    }
    let pool = Arc::new(Catalogue { entries, ..Catalogue::clone(source) });
    let (judge, all) = (RulesJudge::new(pool.clone()), (0..2 * POOL as Item).collect::<Vec<_>>());

    let sentences: BTreeSet<&str> = labels.of(Part::Training).map(|row| row.text.as_str()).collect();
    let mut contrasts = Vec::new();
    for text in sentences {
        let fits: Vec<Option<bool>> =
            judge.fit(text, &all)?.iter().map(|fit| fit.score.value().map(|&fit| fit > 0.5)).collect();
        let differs = |&at: &usize| fits[at].zip(fits[at + 1]).is_some_and(|(one, other)| one != other);
        let mut places: Vec<usize> = (0..fits.len()).step_by(2).filter(differs).collect();
        places.shuffle(&mut random);
        let example = |at: usize| Example {
            question: Question::new(text, &pool, Some(at as Item)),
            label: fits[at] == Some(true),
        };
        contrasts.extend(places.into_iter().enumerate().map(|(turn, at)| (turn, [example(at), example(at + 1)])));
    }
    // Sentences take turns, so that broad ones do not crowd out narrow ones.
    contrasts.shuffle(&mut random);
    contrasts.sort_by_key(|&(turn, _)| turn);
    let mut made: Vec<Example> = contrasts.into_iter().flat_map(|(_, both)| both).take(wanted).collect();
    made.shuffle(&mut random);
    Ok(made)
}

/// The start of one training sentence and the end of another, joined at a word that both have. One
/// reads well if its quality is above the threshold that suits the training rows best.
pub(crate) fn sentences(labels: &Labels, words: Arc<Catalogue>, wanted: usize, seed: Seed) -> Result<Vec<Example>> {
    let judge = RulesJudge::new(words);
    let quality = |text: &str| Ok(judge.quality(text)?.score.value().map(|six| six.mean()));
    let graded = labels.of(Part::Training).map(|row| Ok(quality(&row.text)?.map(|quality| (quality, row.yes))));
    let graded: Vec<(f64, bool)> = graded.filter_map(Result::transpose).collect::<Result<_>>()?;
    let mut seen: BTreeSet<String> = labels.of(Part::Training).map(|row| row.text.clone()).collect();
    // Rules that can read under half of the rows do not know these items' words.
    let is_understood = 2 * graded.len() > labels.of(Part::Training).count();
    let Some(threshold) = best_threshold(graded).filter(|_| is_understood) else { return Ok(Vec::new()) };

    let sources: Vec<Vec<String>> = seen.iter().map(|text| text.split(' ').map(Into::into).collect()).collect();
    let (mut random, mut made) = (seed.random(), Vec::new());
    for _ in 0..wanted * TRIES_FOR_EACH {
        let [first, second] = [(); 2].map(|()| &sources[random.random_range(0..sources.len())]);
        let cut = random.random_range(0..first.len());
        let Some(joint) = second.iter().position(|word| *word == first[cut]) else { continue };
        let text = [&first[..cut], &second[joint..]].concat().join(" ");
        // A splice may happen to be a held-out sentence, in this file or in any other.
        if Part::of(&text) == Part::Training && seen.insert(text.clone()) {
            let label = quality(&text)?.map(|quality| quality > threshold);
            made.extend(label.map(|label| Example { question: Question { text, item: None }, label }));
        }
        if made.len() == wanted {
            break;
        }
    }
    Ok(made)
}
