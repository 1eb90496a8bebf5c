//! Fitting text to the room it has. The page chooses the font, so widths are estimates, made on the
//! wide side of the usual interface fonts.

pub const FONT_SIZE: f64 = 12.0;

pub fn width(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| width(text)).fold(0.0, f64::max)
}

/// Cuts from the middle, because labels that share a chart often differ only at their ends.
pub fn shortened(text: &str, room: f64) -> String {
    if width(text) <= room + 0.01 {
        return text.to_owned();
    }
    let room = room - advance('…');
    let mut tail = taken(text.chars().rev(), room * 0.4);
    tail.reverse();
    let tail = String::from_iter(tail);
    let head = String::from_iter(taken(text.chars(), room - width(&tail)));
    format!("{}…{}", head.trim_end(), tail.trim_start())
}

/// Blanks what XML cannot hold, and what would break the line or turn its direction.
pub fn printable(text: &str) -> String {
    let unfit = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(unfit, " ")
}

fn taken(letters: impl Iterator<Item = char>, mut room: f64) -> Vec<char> {
    letters
        .take_while(|&letter| {
            room -= advance(letter);
            room >= 0.0
        })
        .collect()
}

fn advance(letter: char) -> f64 {
    let ems = match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' | '·' => 0.32,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.41,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '—' | '\u{2e80}'.. => 1.0,
        '<' | '>' | '=' | '+' | '−' | '&' | '#' | '≤' | '≥' => 0.84,
        _ if letter.is_uppercase() => 0.73,
        _ => 0.63,
    };
    ems * FONT_SIZE
}
