//! Finds the nouns of English text: a logistic regression on each word and its neighbours, which learned from spaCy's
//! part-of-speech tagger and stands in for one. `scripts/bench/nouns.py` trains it, and must see tokens as this does.

use std::{collections::HashMap, sync::LazyLock};

const WEIGHTS: &str = include_str!("../../../../../../assets/stability/nouns.txt");
/// How far from a word the templates look.
const REACH: usize = 2;
/// What can be seen of a token: itself in lower case, its shape, and its last few letters.
const VIEWS: [&str; 5] = ["word", "shape", "2", "3", "4"];

struct Template {
    /// A place among the tokens around a word, and a view of the token there.
    looks: Vec<(usize, usize)>,
    weights: HashMap<&'static str, i32>,
}

/// A line such as `-1:word,0:2` opens a template. Each line below it has a weight, and what is seen.
static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let look = |look: &str| {
        let (distance, view) = look.split_once(':')?;
        Some((REACH.checked_add_signed(distance.parse().ok()?)?, VIEWS.iter().position(|&name| name == view)?))
    };
    let lines: Vec<&str> = WEIGHTS.lines().filter(|line| !line.starts_with('#')).collect();
    let template = |lines: &[&'static str]| {
        let weight =
            |line: &&'static str| line.split_once('\t').and_then(|(own, seen)| Some((seen, own.parse().ok()?)));
        let looks = lines[0].split(',').map(look).collect::<Option<_>>()?;
        Some(Template { looks, weights: lines[1..].iter().map(weight).collect::<Option<_>>()? })
    };
    let templates = lines.chunk_by(|_, next| next.contains('\t')).map(template);
    templates.collect::<Option<_>>().expect("the weights are as their trainer writes them")
});

fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words and single marks, each with where it begins.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    let letters: Vec<(usize, char)> = text.char_indices().collect();
    let runs = letters.chunk_by(|a, b| is_of_word(a.1) && is_of_word(b.1)).filter(|run| !run[0].1.is_whitespace());
    runs.map(|run| (run[0].0, &text[run[0].0..][..run.iter().map(|letter| letter.1.len_utf8()).sum()])).collect()
}

fn views(token: &str) -> [String; VIEWS.len()] {
    let word = token.to_lowercase().replace(|letter: char| letter.is_ascii_digit(), "0").replace('’', "'");
    let shape = match token.chars().take(2).collect::<Vec<_>>()[..] {
        [first, second] if first.is_uppercase() && second.is_uppercase() => "AA".into(),
        [first, ..] if first.is_uppercase() => "A".into(),
        [first, ..] if first.is_alphabetic() => "a".into(),
        _ => word.chars().take(1).collect(),
    };
    let ending = |length: usize| word[word.char_indices().nth_back(length - 1).map_or(0, |last| last.0)..].to_owned();
    let [two, three, four] = [2, 3, 4].map(ending);
    [word, shape, two, three, four]
}

/// Its common and proper nouns, each with where it begins.
pub fn nouns(text: &str) -> Vec<(usize, &str)> {
    let (tokens, edge) = (tokens(text), ["¶"; REACH]);
    let seen: Vec<_> = edge.into_iter().chain(tokens.iter().map(|token| token.1)).chain(edge).map(views).collect();
    let weight = |template: &Template, around: &[[String; VIEWS.len()]]| {
        let seen: Vec<&str> = template.looks.iter().map(|&(place, view)| around[place][view].as_str()).collect();
        template.weights.get(seen.join(" ").as_str()).copied().unwrap_or(0)
    };
    let is_noun = |around| TEMPLATES.iter().map(|template| weight(template, around)).sum::<i32>() > 0;
    let words = tokens.into_iter().zip(seen.windows(2 * REACH + 1));
    words.filter(|&((_, token), around)| token.starts_with(is_of_word) && is_noun(around)).map(|word| word.0).collect()
}
