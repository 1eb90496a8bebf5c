//! The rules narrator, and those with planted faults.

use std::{collections::BTreeSet, sync::Arc};

use proptest::{collection::vec, prelude::*, sample::select};
use rand::{Rng, seq::index::sample};
use whyso_core::{AttributeKind, Brief, Catalogue, Item, Judge, Narrator, Outcome, Seed, Value};
use whyso_narrators::{PLANTED, RulesJudge, RulesNarrator, describe, planted};

use crate::catalogues::{brief, catalogue, films, labels, sample_films, shop};

fn say(narrator: &dyn Narrator, brief: &Brief<'_>) -> Outcome<String> {
    narrator.narrate(std::slice::from_ref(brief)).unwrap().remove(0).text
}

/// The sentence for the first `causes` items against the rest.
fn sentence(catalogue: Arc<Catalogue>, causes: usize) -> String {
    let items: Vec<Item> = (0..catalogue.entries.len() as Item).collect();
    let text = say(&RulesNarrator::new(catalogue), &brief(&items[..causes], &items[causes..]));
    text.value().unwrap().clone()
}

fn random_briefs(catalogue: &Catalogue, count: usize) -> Vec<Brief<'static>> {
    let mut random = Seed::new(1).random();
    let mut draw = || {
        let (causes, others) = (random.random_range(1..=20), random.random_range(0..=20));
        let items = sample(&mut random, catalogue.entries.len(), causes + others);
        let items: Vec<Item> = items.iter().map(|item| item as Item).collect();
        brief(&items[..causes], &items[causes..])
    };
    (0..count).map(|_| draw()).collect()
}

fn fitting(judge: &RulesJudge, text: &str, items: &[Item]) -> Vec<Item> {
    let fits = judge.fit(text, items).unwrap();
    items.iter().zip(fits).filter(|(_, fit)| fit.score == Outcome::Scored(1.0)).map(|(&item, _)| item).collect()
}

#[test]
fn films_are_described_in_natural_english() {
    let cases: &[(&[(u32, &str)], &str)] = &[
        (&[(1981, "Sci-Fi"), (1988, "Sci-Fi"), (1995, "Sci-Fi"), (1984, "War")], "science fiction from the 1980s"),
        (&[(1944, "Film-Noir|Crime"), (1974, "Film-Noir"), (1950, "Crime")], "film noir"),
        (&[(1950, "Children"), (2010, "Children"), (1980, "War")], "children's films"),
        (
            &[(1950, "Comedy|Romance"), (2010, "Comedy|Romance"), (1950, "Comedy"), (1950, "Romance")],
            "romantic comedies",
        ),
        (&[(1950, "Thriller"), (2010, "Western"), (1950, "Drama")], "westerns and thrillers"),
        (&[(1950, "War"), (2010, "Horror"), (1950, "Drama")], "war or horror films"),
        (&[(1996, "Comedy"), (1998, "Comedy"), (1992, "Comedy"), (1997, "War")], "comedies from the late 1990s"),
        (&[(1971, "Drama"), (1989, "Drama"), (1992, "Drama"), (1980, "War")], "dramas from the 1970s and 1980s"),
        (&[(1976, "Drama"), (1989, "Drama"), (1972, "Drama"), (1980, "War")], "dramas from 1975 to 1989"),
        (&[(1961, ""), (1968, ""), (1972, "Drama")], "films from the 1960s"),
    ];
    for (rows, wanted) in cases {
        assert_eq!(sentence(films(rows), 2), format!("Because you watched {wanted}"));
    }
}

#[test]
fn other_catalogues_are_described_in_their_own_words() {
    let said = |rows: &[(&str, &str, f64)]| sentence(shop(rows), 1);
    assert_eq!(said(&[("Nike", "red", 9.0), ("Puma", "red", 9.0)]), "Because you bought Nike shoes");
    assert_eq!(said(&[("No", "red", 9.0), ("Puma", "red", 9.0)]), "Because you bought shoes with brand “No”");
    assert_eq!(
        said(&[("Nike", "red", 12.0), ("Nike", "red", 80.0), ("Puma", "red", 12.0)]),
        "Because you bought Nike shoes with a price under 80"
    );
}

#[test]
fn causes_without_attributes_are_unscored() {
    let catalogue = films(&[(0, ""), (1990, "Drama")]);
    let narrator = RulesNarrator::new(catalogue.clone());
    assert_eq!(say(&narrator, &brief(&[0], &[1])).reason(), Some("the causes have no attributes"));
    assert_eq!(say(&narrator, &brief(&[], &[1])).reason(), Some("there are no causes to describe"));
    for (name, _) in PLANTED {
        let narrator = planted(name, films(&[(0, "")])).unwrap();
        assert!(say(&*narrator, &brief(&[0], &[])).reason().is_some());
    }
}

#[test]
fn sample_sentences_are_flawless_and_ignore_order() {
    let catalogue = sample_films();
    let (narrator, judge) = (RulesNarrator::new(catalogue.clone()), RulesJudge::new(catalogue.clone()));
    let all: Vec<Item> = (0..catalogue.entries.len() as Item).collect();
    for mut brief in random_briefs(&catalogue, 1000) {
        let text = say(&narrator, &brief).value().unwrap().clone();
        assert!(text.split(' ').count() <= 3 + 8 && !text.contains('“'), "{text}");
        assert_eq!(judge.quality(&text).unwrap().score.value().unwrap().mean(), 1.0, "{text}");
        assert_eq!(Some(fitting(&judge, &text, &all)), narrator.meant(&brief), "{text}");
        brief.causes.sort_unstable();
        brief.others.reverse();
        brief.seed = Seed::new(9);
        assert_eq!(say(&narrator, &brief), Outcome::Scored(text));
    }
}

#[test]
fn no_theme_has_a_better_reward_by_brute_force() {
    let catalogue = sample_films();
    let (narrator, judge) = (RulesNarrator::new(catalogue.clone()), RulesJudge::new(catalogue.clone()));
    let facts = |item: &Item| match &catalogue[*item].values[..] {
        [Value::Number(year), Value::Labels(genres)] => (*year as i32, genres),
        _ => unreachable!(),
    };
    let always = 0..3000;
    let mut periods = vec![always];
    periods.extend((1920..2030).step_by(5).flat_map(|start| (1..=6).map(move |halves| start..start + 5 * halves)));

    for brief in random_briefs(&catalogue, 25) {
        let share = |count: usize, of: &[Item]| count as f64 / of.len().max(1) as f64;
        let reward = |causes: usize, others: usize| 1.5 * share(causes, &brief.causes) - share(others, &brief.others);
        let genres: BTreeSet<&String> = brief.causes.iter().flat_map(|item| facts(item).1).collect();
        let mut best = f64::MIN;
        let mut try_kind = |is_of_kind: &dyn Fn(&[String]) -> bool, periods: &[std::ops::Range<i32>]| {
            let years = |items: &[Item]| -> Vec<i32> {
                items.iter().map(facts).filter(|(_, genres)| is_of_kind(genres)).map(|(year, _)| year).collect()
            };
            let (causes, others) = (years(&brief.causes), years(&brief.others));
            for period in periods {
                let within = |years: &[i32]| years.iter().filter(|year| period.contains(year)).count();
                best = best.max(reward(within(&causes), within(&others)));
            }
        };
        try_kind(&|_| true, &periods[1..]);
        for (a, b) in genres.iter().flat_map(|&a| genres.range::<&String, _>(a..).map(move |&b| (a, b))) {
            try_kind(&|has| has.contains(a) && has.contains(b), &periods);
            // With these two-word names a list and a range may not fit in eight words.
            let long = [a, b].iter().any(|genre| ["Sci-Fi", "Film-Noir"].contains(&genre.as_str()));
            try_kind(&|has| has.contains(a) || has.contains(b), if long { &periods[..1] } else { &periods });
        }
        let text = say(&narrator, &brief).value().unwrap().clone();
        let found = reward(fitting(&judge, &text, &brief.causes).len(), fitting(&judge, &text, &brief.others).len());
        assert!(found >= best - 1e-9, "{text}: {found} against {best}");
    }
}

/// Labels that are grammar, numbers, parts of each other, or the same in two attributes.
fn awkward_catalogues() -> impl Strategy<Value = Arc<Catalogue>> {
    let names = "Hard;Rock;Hard Rock;rock;Rock or Pop;Pop;R&B;and;Not;No;1990s;18+;C;C++;Drama;Dramas;Comedy;Sci-Fi;\
                 Science Fiction;Children;Family;Old;albums;Pop albums;tag;Price;\
                 The Who;12\" mix;Ölçü;Home, Garden;Late";
    let some_labels =
        vec(select(names.split(';').collect::<Vec<_>>()), 0..4).prop_map(|names| labels(&names.join("|")));
    let number =
        |values: BoxedStrategy<f64>| prop_oneof![1 => Just(Value::Missing), 6 => values.prop_map(Value::Number)];
    let year = || number((1790..2030).prop_map(f64::from).boxed());
    let price = number(prop_oneof![-3.0..3.0, (0..2500).prop_map(f64::from)].boxed());
    let row = (some_labels.clone(), some_labels, year(), year(), price).prop_map(|(a, b, c, d, e)| vec![a, b, c, d, e]);
    vec(row, 12..30).prop_map(|rows| {
        use AttributeKind::{Labels, Number, Year};
        let attributes =
            [("genres", Labels), ("Tags", Labels), ("year", Year), ("Reissue_Year", Year), ("price", Number)];
        catalogue(["listened to", "albums"], &attributes, rows)
    })
}

#[test]
fn the_judge_reads_every_sentence_as_it_was_meant() {
    let orders = vec((Just((0..12).collect::<Vec<Item>>()).prop_shuffle(), 1..7_usize), 20);
    crate::runner(150)
        .run(&(awkward_catalogues(), orders), |(catalogue, orders)| {
            let (narrator, judge) = (RulesNarrator::new(catalogue.clone()), RulesJudge::new(catalogue.clone()));
            let all: Vec<Item> = (0..catalogue.entries.len() as Item).collect();
            for (items, causes) in orders {
                let brief = brief(&items[..causes], &items[causes..]);
                match say(&narrator, &brief) {
                    Outcome::Scored(text) => {
                        prop_assert!(text.split(' ').count() <= 4 + 8, "{text}");
                        prop_assert_eq!(Some(fitting(&judge, &text, &all)), narrator.meant(&brief), "{}", text);
                    }
                    Outcome::Unscored(why) | Outcome::NotApplicable(why) => {
                        let is_bare = brief.causes.iter().all(|&item| !catalogue[item].has_attributes());
                        prop_assert!(is_bare || why.contains("nearly every item"), "{why}");
                    }
                }
            }
            Ok(())
        })
        .unwrap();
}

#[test]
fn planted_narrators_have_their_faults_and_no_others() {
    let catalogue = sample_films();
    let judge = RulesJudge::new(catalogue.clone());
    let [wrong, same] =
        ["planted-wrong-genre", "planted-same-for-all"].map(|name| planted(name, catalogue.clone()).unwrap());
    let mut sentences = BTreeSet::new();
    for brief in random_briefs(&catalogue, 100) {
        let text = say(&*wrong, &brief).value().unwrap().clone();
        let most = if brief.causes.len() <= 12 { 0 } else { 1 };
        assert!(fitting(&judge, &text, &brief.causes).len() <= most, "{text}");
        assert_eq!(judge.quality(&text).unwrap().score.value().unwrap().mean(), 1.0, "{text}");
        sentences.insert(say(&*same, &brief).value().unwrap().clone());
    }
    assert_eq!(sentences.len(), 1);
    assert!(judge.claim(sentences.first().unwrap()).unwrap().contains("genres: Drama"));
    assert!(planted("rules", catalogue).is_none());
}

#[test]
fn items_are_described_by_what_is_known_of_them() {
    let catalogue = films(&[(1979, "Horror|Sci-Fi"), (0, "A|B|C|D|E|F|G"), (0, "")]);
    assert_eq!([0, 1, 2].map(|item| describe(&catalogue, item)), ["1979 · Horror, Sci-Fi", "A, B, C, D, E +2", ""]);
    assert_eq!(describe(&shop(&[("Nike", "", 19.989)]), 0), "Nike · price 19.99");
}
