//! The sample's simulated viewers. Each has one to three tastes, sees most of the popular films
//! that suit them and a few that do not, and rates what suits them higher.

use std::fmt::Write;

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use whyso_core::{Catalogue, Entry, Random, Seed, Value};

const VIEWERS: u32 = 600;
/// The first second of 2024, when every film of the sample was out.
const OPENING: i64 = 1_704_067_200;
const DAY: i64 = 86_400;

/// A liking for films that have all these genres and come from about these years.
struct Taste {
    genres: &'static [&'static str],
    years: (f64, f64),
    /// How common it is, against the other tastes.
    following: u32,
}

const fn taste(genres: &'static [&'static str], first: u16, last: u16, following: u32) -> Taste {
    Taste { genres, years: (first as f64, last as f64), following }
}

const TASTES: &[Taste] = &[
    taste(&["Action"], 1980, 1999, 4),
    taste(&["Animation"], 1985, 2029, 5),
    taste(&["Children"], 1935, 1979, 2),
    taste(&["Comedy"], 1925, 1964, 2),
    taste(&["Comedy"], 1974, 1989, 4),
    taste(&["Comedy", "Romance"], 1980, 2019, 4),
    taste(&["Crime"], 1967, 1999, 5),
    taste(&["Documentary"], 1975, 2029, 2),
    taste(&["Drama", "Romance"], 1990, 2029, 3),
    taste(&["Fantasy"], 1980, 2012, 4),
    taste(&["Film-Noir"], 1940, 1959, 3),
    taste(&["Horror"], 1968, 1989, 4),
    taste(&["Horror"], 1996, 2029, 3),
    taste(&["Musical"], 1930, 1979, 3),
    taste(&["Mystery"], 1995, 2019, 3),
    taste(&["Sci-Fi"], 1975, 1999, 5),
    taste(&["Sci-Fi"], 2000, 2029, 4),
    taste(&["Thriller"], 1935, 1964, 2),
    taste(&["War"], 1955, 2029, 3),
    taste(&["Western"], 1939, 1979, 3),
];

struct Film<'a> {
    id: &'a str,
    year: Option<f64>,
    genres: &'a [String],
    /// Simulated like the rest: it says nothing of the real film.
    popularity: f64,
}

impl Taste {
    /// From 0 to 1. It fades over some years on either side of the period.
    fn suits(&self, film: &Film<'_>) -> f64 {
        let has = |genre: &&str| film.genres.iter().any(|held| held == genre);
        let Some(year) = film.year.filter(|_| self.genres.iter().all(has)) else { return 0.0 };
        let years_off = year - year.clamp(self.years.0, self.years.1);
        (-0.5 * (years_off / 4.0).powi(2)).exp()
    }
}

/// Ratings in MovieLens's form, by viewer and then by time.
pub(super) fn ratings_csv(films: &Catalogue, seed: Seed) -> String {
    let films: Vec<Film<'_>> = films.entries.iter().map(|entry| film(films, entry, seed)).collect();
    let mut csv = String::from("userId,movieId,rating,timestamp\n");
    for viewer in 1..=VIEWERS {
        let mut random = seed.child("viewer").child(viewer.to_le_bytes()).random();
        let mut time = OPENING + random.random_range(0..180 * DAY);
        for (id, rating) in ratings(&films, &mut random) {
            time += random.random_range(DAY / 8..7 * DAY);
            let _ = writeln!(csv, "{viewer},{id},{rating:.1},{time}");
        }
    }
    csv
}

fn film<'a>(films: &Catalogue, entry: &'a Entry, seed: Seed) -> Film<'a> {
    let value = |name: &str| entry.values.get(films.attributes.iter().position(|attribute| attribute.name == name)?);
    Film {
        id: &entry.id,
        year: if let Some(Value::Number(year)) = value("year") { Some(*year) } else { None },
        genres: if let Some(Value::Labels(genres)) = value("genres") { genres } else { &[] },
        popularity: seed.child("popularity").child(&entry.id).random().random_range(-1.0..1.0_f64).exp(),
    }
}

/// What one viewer saw, in the order of seeing, with half-star ratings.
fn ratings<'a>(films: &[Film<'a>], random: &mut Random) -> Vec<(&'a str, f64)> {
    let count = match random.random_range(0..10) {
        0 => 1,
        1..5 => 2,
        _ => 3,
    };
    let tastes = TASTES.choose_multiple_weighted(random, count, |taste| taste.following);
    let tastes = tastes.expect("every taste has a following");
    let tastes: Vec<(&Taste, f64)> = tastes.map(|taste| (taste, random.random_range(0.8..1.5))).collect();
    let curiosity = random.random_range(0.07..0.18);

    let mut seen = Vec::new();
    for film in films {
        let (suits, draw) = tastes.iter().fold((0.0_f64, 0.0_f64), |(most, strongest), (taste, keenness)| {
            let suits = taste.suits(film);
            (most.max(suits), strongest.max(suits * keenness))
        });
        if random.random_bool(1.0 - (-film.popularity * (draw + curiosity)).exp()) {
            // Three uniform draws make a bell with a standard deviation of 0.55 stars.
            let mood: f64 = (0..3).map(|_| random.random_range(-0.55..0.55)).sum();
            let stars = 3.3 + 1.1 * suits + mood;
            seen.push((film.id, ((2.0 * stars).round() / 2.0).clamp(0.5, 5.0)));
        }
    }
    seen.shuffle(random);
    seen
}
