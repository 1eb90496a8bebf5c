//! Text for people. Data can hold control characters, which must not reach a terminal as commands.

use std::io::{self, Write};

pub fn harmless(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() && !matches!(letter, '\n' | '\t') { '\u{fffd}' } else { letter })
        .collect()
}

/// A result, on standard output. A reader that has gone away is no error.
pub fn show(text: &str) {
    let _ = writeln!(io::stdout(), "{}", harmless(text));
}

/// A remark, on standard error.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}
