//! The opening of an explanation, "Because you watched", which says nothing about the items.

// Phrases are parted by `|`.
const OPENINGS: &str = "based on your interest in|based on your love of|based on your taste for|\
    because of your interest in|because of your love of|because you are a fan of|because youre a fan of|for fans of";
const LEADS: &str = "recommended|suggested|picked|chosen";
const CAUSALS: &str = "because|since|as";
const ADVERBS: &str = "have|had|often|recently|previously|also|really";
const VERBS: &str = "watched|watch|liked|like|loved|love|enjoyed|enjoy|saw|seen|viewed|rated|read|bought|buy|ordered|\
    played|play|prefer|chose|listened to|listen to|looked at";

/// What follows the stem in folded text, or all of it if it has none. `verb` is the catalogue's own.
pub(super) fn strip<'a>(folded: &'a str, verb: &str) -> &'a str {
    let text = folded.trim();
    let wrapped = text.strip_prefix('"').and_then(|text| text.trim_end_matches('.').strip_suffix('"'));
    let text = wrapped.filter(|inner| inner.contains(' ') && !inner.contains('"')).unwrap_or(text);
    let opening = after_any(text, LEADS).unwrap_or(text);
    if let Some(rest) = after_any(opening, OPENINGS) {
        return rest;
    }
    let Some(mut rest) = after_any(after_any(opening, CAUSALS).unwrap_or(opening), "you|youve") else {
        return text;
    };
    loop {
        if let Some(body) = after(rest, verb).or_else(|| after_any(rest, VERBS)) {
            return body;
        }
        match after_any(rest, ADVERBS) {
            Some(shorter) => rest = shorter,
            // An unknown verb may be "avoided", so it stays to be read.
            None => return rest,
        }
    }
}

fn after<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(phrase).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
    Some(rest.trim_start_matches(|letter: char| letter.is_whitespace() || matches!(letter, ':' | '.' | '…')))
}

fn after_any<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    phrases.split('|').find_map(|phrase| after(text, phrase))
}
