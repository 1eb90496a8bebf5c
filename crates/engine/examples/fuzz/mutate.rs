//! Changes to an input: by byte, and by the words, numbers and lines of a text.

use rand::{Rng, seq::IndexedRandom};
use whyso_core::Random;

const LONGEST: usize = 1 << 16;
const NUMBERS: &str = "0 1 -1 00 255 65536 4294967296 9223372036854775807 18446744073709551616 1e308 1e-320 .5 nan inf";
/// Letters whose length changes with their case, marks that look like others, and controls.
const ODD: &str = "İẞǅﬁé日😀\u{301}\u{a0}\u{200b}\u{feff}\u{2028}“–１٣\0\r\u{1f}";

pub struct Mutator {
    pub random: Random,
    pub words: Vec<&'static str>,
}

impl Mutator {
    /// 0 if there is nothing to choose from.
    pub fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end.max(1))
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn word(&mut self) -> &'static str {
        self.words.choose(&mut self.random).expect("a target has words")
    }

    /// Mostly in place, so that a binary format's lengths and offsets stay true.
    pub fn bytes(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        let (at, other) = (self.below(bytes.len()), self.below(bytes.len()));
        match self.below(12) {
            _ if bytes.is_empty() => bytes.push(self.random.random()),
            0 => bytes.truncate(at),
            1 => bytes.insert(at, self.random.random()),
            2 => _ = bytes.remove(at),
            3 => bytes.swap(at, other),
            4 | 5 => bytes[at] = [0, 1, 0x7f, 0x80, 0xff][self.below(5)],
            6 | 7 => bytes[at] ^= 1 << self.below(8),
            8 | 9 => bytes[at] = bytes[at].wrapping_add_signed([-2, -1, 1, 2][self.below(4)]),
            _ => bytes[at] = self.random.random(),
        }
        bytes
    }

    pub fn text(&mut self, text: Vec<u8>) -> Vec<u8> {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let mut pieces: Vec<&[u8]> = match self.below(10) {
            0 => return self.bytes(text),
            1 | 2 => text.split_inclusive(|&byte| byte == b'\n').collect(),
            _ => text.chunk_by(|one, next| is_word(one) && is_word(next)).collect(),
        };
        pieces.push(b"");
        let (at, other) = (self.below(pieces.len()), self.below(pieces.len()));
        let numbers: Vec<&str> = NUMBERS.split(' ').collect();
        let odd: Vec<&str> = ODD.split_inclusive(|_| true).collect();
        let run = at..pieces.len().min(at + 1 + self.below(4));
        let repeated = pieces[run.clone()].concat().repeat([2, 3, 10, 200][self.below(4)]);
        match self.below(10) {
            0 => drop(pieces.drain(run)),
            1 => pieces.swap(at, other),
            2 => pieces[at] = pieces[other],
            3 => pieces[at] = &repeated,
            4 => pieces[at] = numbers[self.below(numbers.len())].as_bytes(),
            5 => pieces.insert(at, odd[self.below(odd.len())].as_bytes()),
            6 | 7 => pieces[at] = self.word().as_bytes(),
            _ => pieces.insert(at, self.word().as_bytes()),
        }
        pieces.concat().into_iter().take(LONGEST).collect()
    }
}

/// Seeds from texts.
pub fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().into()).collect()
}
