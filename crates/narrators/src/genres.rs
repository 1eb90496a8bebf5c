//! The English of common genres, which no rule derives from a label: "Sci-Fi" is "science fiction",
//! and a "Romance" that is also a "Comedy" is a "romantic comedy".

type Words = &'static [&'static str];

pub(crate) struct Genre {
    pub name: &'static str,
    /// The form before a noun: "animated" films.
    pub modifier: &'static str,
    /// The form that needs no noun, if there is one.
    pub alone: Alone,
    /// Other spellings of the same label.
    pub spellings: Words,
    /// Looser words, which mean this genre unless the catalogue has a label of that name.
    pub synonyms: Words,
}

#[derive(Clone, Copy)]
pub(crate) enum Alone {
    Never,
    /// It can take a modifier: "crime thrillers".
    Plural(&'static str),
    Mass(&'static str),
}

impl Alone {
    pub fn text(self) -> Option<&'static str> {
        match self {
            Self::Never => None,
            Self::Plural(text) | Self::Mass(text) => Some(text),
        }
    }
}

impl Genre {
    /// Every way of writing the label itself.
    pub fn forms(&self) -> impl Iterator<Item = &'static str> {
        [self.name, self.modifier].into_iter().chain(self.alone.text()).chain(self.spellings.iter().copied())
    }
}

const fn genre(name: &'static str, modifier: &'static str, alone: Alone, spellings: Words, synonyms: Words) -> Genre {
    Genre { name, modifier, alone, spellings, synonyms }
}

use Alone::{Mass, Never, Plural};

/// In the order in which English stacks them: "animated fantasy adventures", "crime dramas".
pub(crate) const GENRES: &[Genre] = &[
    genre("IMAX", "IMAX", Never, &[], &[]),
    genre("Animation", "animated", Never, &["animations"], &["cartoon", "cartoons"]),
    genre("Children", "children's", Never, &[], &["kids", "kid", "child", "family", "family-friendly"]),
    genre("Family", "family", Never, &[], &["family-friendly", "children", "children's", "kids"]),
    genre("Biography", "biographical", Plural("biographies"), &[], &["biopic", "biopics"]),
    genre("History", "historical", Never, &[], &["period"]),
    genre("Romance", "romantic", Plural("romances"), &[], &["love story", "love stories"]),
    genre("Sci-Fi", "sci-fi", Mass("science fiction"), &["scifi", "sci-fis"], &["sf"]),
    genre("Fantasy", "fantasy", Never, &["fantasies"], &["fantastical"]),
    genre("Film-Noir", "noir", Mass("film noir"), &["film noirs", "films noir", "noirs"], &["neo-noir"]),
    genre("Sport", "sports", Never, &[], &[]),
    genre("War", "war", Never, &[], &["wartime", "military"]),
    genre("Crime", "crime", Never, &["crimes"], &["criminal", "gangster"]),
    genre("Horror", "horror", Never, &["horrors"], &["scary"]),
    genre("Action", "action", Never, &["actions"], &["action-packed"]),
    genre("Mystery", "mystery", Plural("mysteries"), &[], &["whodunit", "whodunits", "detective"]),
    genre("Adventure", "adventure", Plural("adventures"), &[], &["adventurous"]),
    genre("Musical", "musical", Plural("musicals"), &[], &[]),
    genre("Comedy", "comedy", Plural("comedies"), &[], &["comedic", "funny", "humorous", "humour", "humor"]),
    genre("Western", "western", Plural("westerns"), &[], &["cowboy"]),
    genre("Drama", "drama", Plural("dramas"), &[], &["dramatic"]),
    genre("Thriller", "thriller", Plural("thrillers"), &[], &["suspense", "suspenseful", "thrilling"]),
    genre("Documentary", "documentary", Plural("documentaries"), &[], &["docs"]),
];

/// Single words for two genres at once.
pub(crate) const BLENDS: &[(&str, [&str; 2])] =
    &[("romcom", ["Romance", "Comedy"]), ("rom-com", ["Romance", "Comedy"]), ("dramedy", ["Comedy", "Drama"])];
