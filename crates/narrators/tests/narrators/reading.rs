//! What the judge makes of sentences that its own narrator would never write.

use std::sync::Arc;

use proptest::prelude::*;
use whyso_core::{Catalogue, Judge, Quality};
use whyso_narrators::RulesJudge;

use crate::catalogues::{films, sample_films, shop, verdicts};

fn film_judge() -> RulesJudge {
    RulesJudge::new(films(&[
        (1944, "Film-Noir|Crime"),
        (1979, "Horror|Sci-Fi"),
        (1982, "Sci-Fi|Thriller"),
        (1989, "Comedy|Romance"),
        (1995, "Animation|Children's|Comedy"),
        (1998, "Crime|Thriller|Drama"),
        (2004, "Comedy|Horror"),
        (2016, "Drama"),
    ]))
}

fn assert_verdicts(judge: &RulesJudge, cases: &[(&str, &str)]) {
    let read: Vec<_> =
        cases.iter().map(|&(text, wanted)| (text, wanted, verdicts(judge, text, wanted.len()))).collect();
    let wrong: Vec<_> = read.iter().filter(|(_, wanted, got)| wanted != got).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn labels_are_read_in_any_form_and_combination() {
    assert_verdicts(
        &film_judge(),
        &[
            ("Because you watched science fiction", "01100000"),
            ("\"Because you've recently enjoyed SciFi movies.\"", "01100000"),
            ("Based on your interest in film noir", "10000000"),
            ("Because you watched… lots of funny kids’ cartoons!", "00001000"),
            ("rom-coms", "00010000"),
            ("crime thrillers", "00000100"),
            ("comedies and dramas", "00011111"),
            ("noir, horror, or animated films", "11001010"),
            ("horror or romantic comedies", "00010010"),
            ("dramas or sci-fi thrillers", "00100101"),
            ("comedies with romance", "00010000"),
            ("comedies without horror or romance", "00001000"),
            ("comedies but not horror", "00011000"),
            ("not only comedies but also a few dramas", "00011111"),
            ("non-horror sci-fi", "00100000"),
            ("films with a single genre", "00000001"),
            ("films with three or more genres", "00001100"),
            ("westerns", "00000000"),
        ],
    );
}

#[test]
fn periods_are_read_in_any_form_and_combination() {
    assert_verdicts(
        &film_judge(),
        &[
            ("films from the 1980s", "00110000"),
            ("'90s movies", "00001100"),
            ("films of the early eighties", "00100000"),
            ("films from the mid-1990s", "00001000"),
            ("films from the mid-to-late 1990's", "00001100"),
            ("films from the late 1970s to the early 1980s", "01100000"),
            ("films from the 40s and 00s", "10000010"),
            ("films from 1982–95", "00111000"),
            ("films released between 1979 and 1989", "01110000"),
            ("films from 1979 and 1989", "01010000"),
            ("films before 1982", "11000000"),
            ("films up to 1982", "11100000"),
            ("year <= 1982", "11100000"),
            ("year > 1998", "00000011"),
            ("1998+ films", "00000111"),
            ("films after the 1990s", "00000011"),
            ("films from 1998 onwards", "00000111"),
            ("films after 1979 and before 1995", "00110000"),
            ("films before 1950 and after 2010", "10000001"),
            ("thrillers not from the 1990s", "00100000"),
            ("older films", "11100000"),
            ("recent comedies", "00000010"),
            ("classic 1980s comedies", "00010000"),
            ("1970s horror and 1990s comedies", "01001000"),
            ("comedies from the 2000s or sci-fi from 1982", "00100010"),
            ("comedies (1980s-1990s)", "00011000"),
        ],
    );
}

#[test]
fn other_catalogues_bring_their_own_words() {
    let judge = RulesJudge::new(shop(&[
        ("Nike", "Red", 19.5),
        ("Nike", "Blue", 20.0),
        ("The North Face", "Red", 120.0),
        ("No", "Blue", 1200.0),
    ]));
    assert_verdicts(
        &judge,
        &[
            ("Because you bought red Nike shoes", "1000"),
            ("shoes by The North Face or Nike", "1110"),
            ("shoes with brand “No”", "0001"),
            ("shoes with brand Nike and colour blue", "0100"),
            ("shoes under $20", "1000"),
            ("shoes with a price of at most 20", "1100"),
            ("red shoes with prices between 19.5 and 100", "1000"),
            ("shoes over 1,000 dollars", "0001"),
            ("shoes from 1994", "????"),
            ("westerns", "????"),
            ("Because you bought 20 Nike shoes", "????"),
        ],
    );
}

#[test]
fn the_judge_abstains_and_says_why() {
    let judge = RulesJudge::new(films(&[(1985, "Comedy"), (0, "Drama"), (1985, ""), (0, "")]));
    assert_verdicts(&judge, &[("comedies", "10??"), ("1980s films", "1?1?"), ("1980s comedies", "1???")]);
    let reason = |text, item| judge.fit(text, &[item]).unwrap()[0].score.reason().map(String::from);
    assert_eq!(reason("1980s comedies", 1).unwrap(), "the item has no year");
    for (text, why) in [
        ("Because you watched Alien", "do not know"),
        ("Because you avoided comedies", "do not know"),
        ("gritty comedies", "do not know"),
        ("", "names no attribute"),
        ("Because you watched great films", "names no attribute"),
        ("comedies from 1980 to", "cannot follow"),
        ("comedies under 90", "fits no attribute"),
    ] {
        assert!(reason(text, 0).is_some_and(|reason| reason.contains(why)), "{text}: {:?}", reason(text, 0));
        assert_eq!(judge.claim(text), None);
    }
}

#[test]
fn a_title_is_no_genre() {
    let untitled =
        films(&[(2000, "Comedy"), (1970, "Romance"), (2007, "Action"), (1921, "Drama"), (1984, "War|Horror")]);
    let mut titled = Catalogue::clone(&untitled);
    let titles = ["Scary Movie (2000)", "Love Story (1970)", "War (2007)", "Kid, The (1921)", "1984 (1984)"];
    titled.entries.iter_mut().zip(titles).for_each(|(entry, title)| entry.title = Some(title.into()));
    let (titled, untitled) = (RulesJudge::new(Arc::new(titled)), RulesJudge::new(untitled));
    let abstains = |judge: &RulesJudge, bodies: &[&str]| {
        bodies.iter().for_each(|body| assert_verdicts(judge, &[(&format!("Because you watched {body}"), "?????")]))
    };
    abstains(
        &untitled,
        &[
            "Scary Movie",
            "scary movie",
            "“Scary Movie” (2000)",
            "Love Story",
            "The Kid",
            "The Children",
            "Twentieth Century",
            "War (2007)",
            "1984",
        ],
    );
    for judge in [&titled, &untitled] {
        assert_verdicts(
            judge,
            &[
                ("Because you watched scary movies", "00001"),
                ("Because you watched a horror movie", "00001"),
                ("Because You Watched Scary Movies", "00001"),
                ("Because you watched Horror and Comedy", "10001"),
                ("Because you watched War films", "00001"),
                ("Because you watched dramas and war", "00011"),
                ("Because you watched films from 1970 and 1984", "01001"),
            ],
        );
    }
    abstains(
        &titled,
        &[
            "love story",
            "War",
            "films like the kid",
            "The Children",
            "Scary Movie 2",
            "Love Story (1999)",
            "anything but Love Story",
        ],
    );
    for (body, verdicts) in [
        ("Scary Movie", "10000"),
        ("“Scary Movie” (2000)", "10000"),
        ("The Kid", "00010"),
        ("Kid, The (1921) and War (2007)", "00110"),
        ("comedies and The Kid", "10010"),
        ("1984 (1984)", "00001"),
    ] {
        assert_verdicts(&titled, &[(&format!("Because you watched {body}"), verdicts)]);
    }
}

#[test]
fn a_claim_that_says_nothing_is_not_graded() {
    let judge = RulesJudge::new(sample_films());
    for text in [
        "Because you never watched westerns",
        "Because you haven't seen 1950s westerns",
        "Because you watched comedies but didn't like horror",
        "Because you watched no westerns",
        "Because you watched anything but dramas",
        "non-western films",
        "films with genre != western",
        "westerns or films not from the 1920s",
        "films from 1900 to 2030",
        "films after 1920 without westerns",
        "films with one or more genres",
        "dramas, comedies, thrillers, action, adventure, horror, sci-fi, crime, romance or animated films",
        "👎 comedies",
        "films about the 1940s",
    ] {
        assert_eq!(verdicts(&judge, text, 3), "???", "{text}");
    }
    assert!(!verdicts(&judge, "comedies and dramas without horror", 3).contains('?'));
}

#[test]
fn one_reason_has_one_claim_however_it_is_worded() {
    let judge = film_judge();
    let claim = |text| judge.claim(text).unwrap().into_iter().collect::<Vec<_>>();
    assert_eq!(claim("science fiction from the 1980s and 1990s"), ["genres: Sci-Fi", "year: 1980 to 1999"]);
    assert_eq!(claim("Because you liked 1980-99 sci-fi movies"), claim("science fiction from the 90s or 80s"));
    assert_eq!(claim("non-horror films before 2000"), ["genres: not Horror", "year: up to 1999"]);
    let shop = RulesJudge::new(shop(&[("Nike", "Red", 5.0)]));
    assert_eq!(shop.claim("shoes from 10 to 20").unwrap().first().unwrap(), "price: at least 10, at most 20");
}

#[test]
fn each_fault_lowers_its_own_criterion() {
    let judge = film_judge();
    let thirds = |text: &str| {
        let quality = *judge.quality(text).unwrap().score.value().expect(text);
        let Quality { fluency, grammar, length, illustrativeness, naturalness, specificity } = quality;
        [fluency, grammar, length, illustrativeness, naturalness, specificity].map(|score| (score * 3.0).round() as u8)
    };
    for (text, wanted) in [
        ("Because you watched comedies and dramas from the 1980s and 1990s", [3, 3, 3, 3, 3, 3]),
        ("gritty crime dramas", [3, 3, 3, 3, 3, 3]),
        ("comedy comedy films", [1, 3, 3, 3, 3, 3]),
        ("comedy, drama films", [3, 1, 3, 3, 3, 3]),
        ("comedies from the", [3, 1, 3, 3, 3, 3]),
        ("comedy and drama films from the 1980s and 1990s", [3, 3, 2, 3, 3, 3]),
        ("comedy and drama films released in the 1980s and the 1990s", [3, 3, 1, 3, 3, 3]),
        ("comedies without romance", [3, 3, 3, 1, 3, 3]),
        ("mostly comedies", [3, 3, 3, 2, 3, 3]),
        ("comedies with missing data", [3, 3, 3, 3, 0, 3]),
        ("comedies, dramas, thrillers and westerns", [3, 3, 3, 3, 3, 1]),
        ("comedies from 1960 to 1990", [3, 3, 3, 3, 3, 1]),
        ("comedies from 1980, 1994 or 1998", [3, 3, 3, 3, 3, 1]),
    ] {
        assert_eq!(thirds(text), wanted, "{text}");
    }
    for text in ["", "Because you watched", "Weil Sie Komödien gesehen haben"] {
        assert!(judge.quality(text).unwrap().score.reason().is_some(), "{text}");
    }
}

#[test]
fn no_text_makes_the_judge_panic() {
    let judge = film_judge();
    let words = "(comedy|dramas|rom-com|films|and|or|not|non|with|from|to|between|before|mid|older|two|genres\
                 |year|onwards|[0-9]{1,11}s?|[-–,.<≥+$/\"“”'&]|\\PC{1,3})";
    let texts = proptest::string::string_regex(&format!("({words} ?){{0,12}}")).unwrap();
    crate::runner(1000)
        .run(&texts, |text| {
            let fits = verdicts(&judge, &text, 8);
            prop_assert_eq!(judge.claim(&text).is_none(), fits == "????????");
            let quality = judge.quality(&text).unwrap().score;
            prop_assert!(quality.value().is_none_or(|quality| (0.0..=1.0).contains(&quality.mean())));
            Ok(())
        })
        .unwrap();
}

#[test]
fn of_films_with_one_title_the_user_s_own_is_meant() {
    let titles = [
        "Sabrina (1954)",
        "Sabrina (1995)",
        "Romeo and Juliet (1968)",
        "It (2017)",
        "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
        "Lock, Stock & Two Smoking Barrels (1998)",
    ];
    let mut catalogue = Catalogue::clone(&films(&[(2000, "Comedy"); 6]));
    catalogue.entries.iter_mut().zip(titles).for_each(|(entry, title)| entry.title = Some(title.into()));
    let judge = RulesJudge::new(Arc::new(catalogue));
    let cited = |text: &str| {
        judge
            .cite(text, &|item| item > 0)
            .value()
            .map(|citation| Vec::from_iter(citation.titles.iter().flat_map(|title| title.1.clone())))
    };
    assert_eq!(cited("Because you watched sabrina, Romeo and Juliet and It"), Some(vec![1, 2, 3]));
    assert_eq!(cited("Since you enjoyed Sabrina (1954), try it"), Some(vec![0]));
    assert_eq!(cited("For fans of Amélie and Lock, Stock and Two Smoking Barrels"), Some(vec![4, 5]));
    assert_eq!(cited("Because you didn't like Sabrina"), None);
}
