//! What a catalogue's items are called, guessed from its columns' names and its genres.

use whyso_core::{Value, Wording};

use crate::{Report, attributes::Found, cells::key};

/// How the name of a column may begin, and the words that this suggests. The first that fits wins.
const SIGNS: [(&[&str], &str, &str); 8] = [
    (&["movie", "film", "imdb", "tmdb", "director"], "watched", "films"),
    (&["anime", "episodes"], "watched", "series"),
    (&["video"], "watched", "videos"),
    (&["isbn", "book"], "read", "books"),
    (&["track", "song", "album"], "played", "songs"),
    (&["game"], "played", "games"),
    (&["recipe"], "liked", "recipes"),
    (&["product", "sku", "asin", "brand"], "liked", "products"),
];

pub(crate) fn is_film_genre(label: &str) -> bool {
    const GENRES: &str = "action adventure animation biography children childrens comedy crime documentary drama family \
        fantasy filmnoir history horror imax music musical mystery romance scifi sciencefiction short sport thriller war \
        western";
    let label = key(label);
    GENRES.split(' ').any(|genre| genre == label)
}

pub(crate) fn guess(attributes: &[Found], report: &mut Report) -> Wording {
    let keys: Vec<String> = report.columns.iter().map(|column| key(&column.name)).collect();
    let signed =
        SIGNS.iter().find(|(starts, ..)| keys.iter().any(|key| starts.iter().any(|start| key.starts_with(start))));
    let is_authored = keys.iter().any(|key| key.starts_with("author"));
    let usual = Wording::default();
    let (verb, noun) = match signed {
        Some(&(_, verb, noun)) => (verb, noun),
        None if !is_authored && has_film_genres(attributes) => ("watched", "films"),
        None => (usual.verb.as_str(), usual.noun.as_str()),
    };
    report
        .notes
        .push(format!("Unless the plan gives `noun` and `verb`, explanations speak of {noun} that a user {verb}."));
    Wording { verb: verb.into(), noun: noun.into() }
}

fn has_film_genres(attributes: &[Found]) -> bool {
    let genres = attributes.iter().filter(|(attribute, _)| attribute.name == "genres").flat_map(|(_, values)| values);
    let labels = genres.flat_map(|value| if let Value::Labels(labels) = value { labels.as_slice() } else { &[] });
    let verdicts: Vec<bool> = labels.take(500).map(|label| is_film_genre(label)).collect();
    verdicts.iter().filter(|&&is_film| is_film).count() * 10 > verdicts.len() * 8
}
