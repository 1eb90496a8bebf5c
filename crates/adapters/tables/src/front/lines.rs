//! Bytes to numbered lines of text, whatever the encoding and the line ends.

use std::{collections::VecDeque, io::Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use whyso_core::{Result, limits};

use crate::{
    ReadOptions, Report,
    report::{Origin, quoted},
};

const BLOCK: u64 = 1 << 16;

pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

pub(super) struct Lines {
    bytes: Box<dyn Read>,
    origin: Origin,
    /// For a known encoding. Without one, each line is UTF-8 if it can be, and else Windows-1252.
    decoder: Option<Decoder>,
    /// The start of a line whose end is in the next block.
    partial: Vec<u8>,
    after_return: bool,
    ended: bool,
    ready: VecDeque<Line>,
    count: usize,
    /// Lines with letters beyond ASCII, in each of the two encodings.
    unicode: usize,
    western: usize,
}

impl Lines {
    pub fn new(bytes: Box<dyn Read>, options: &ReadOptions, origin: &Origin) -> Result<Self> {
        let mut lines = Self {
            bytes,
            origin: origin.clone(),
            decoder: None,
            partial: Vec::new(),
            after_return: false,
            ended: false,
            ready: VecDeque::new(),
            count: 0,
            unicode: 0,
            western: 0,
        };
        let block = lines.block()?;
        let given = options.encoding.as_deref().map(|label| named(label, origin)).transpose()?;
        let encoding = Encoding::for_bom(&block).map(|(encoding, _)| encoding).or(given).or_else(|| wide(&block));
        lines.decoder = encoding.map(Encoding::new_decoder);
        lines.absorb(&block)?;
        let start = || lines.ready.iter().take(50).flat_map(|line| line.text.bytes());
        if start().filter(|&byte| byte < 9 || (14..27).contains(&byte)).count() * 8 > start().count() {
            return Err(origin.fault(
                "is not a table in any form that Whyso knows",
                "Save it as CSV in UTF-8, JSON Lines, Parquet or a spreadsheet.",
            ));
        }
        Ok(lines)
    }

    pub fn peek(&mut self, ahead: usize) -> Result<Option<&Line>> {
        while self.ready.len() <= ahead && !self.ended {
            let block = self.block()?;
            self.absorb(&block)?;
        }
        Ok(self.ready.get(ahead))
    }

    pub fn pop(&mut self) -> Result<Option<Line>> {
        self.peek(0)?;
        Ok(self.ready.pop_front())
    }

    /// Drops lines that have been peeked at.
    pub fn skip(&mut self, count: usize) {
        for _ in 0..count {
            self.ready.pop_front();
        }
    }

    /// Names the encoding, which is certain only once all is read.
    pub fn encoding(&self, report: &mut Report) -> &'static str {
        if self.unicode > 0 && self.western > 0 {
            report.count(self.western, "line is", "lines are", "in Windows-1252, unlike the rest, and read as such.");
            return "UTF-8 and Windows-1252";
        }
        let guessed = if self.western > 0 { WINDOWS_1252 } else { UTF_8 };
        let encoding = self.decoder.as_ref().map_or(guessed, Decoder::encoding);
        report.detected.encoding = Some(encoding.name().to_lowercase());
        if encoding == WINDOWS_1252 { "Windows-1252" } else { encoding.name() }
    }

    fn block(&mut self) -> Result<Vec<u8>> {
        let mut block = Vec::with_capacity(BLOCK as usize);
        self.bytes.by_ref().take(BLOCK).read_to_end(&mut block).map_err(|cause| self.origin.unreadable(&cause))?;
        self.ended = (block.len() as u64) < BLOCK;
        Ok(block)
    }

    fn absorb(&mut self, block: &[u8]) -> Result<()> {
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length_without_replacement(block.len()).expect("blocks are small");
            let mut text = String::with_capacity(room);
            let (result, _) = decoder.decode_to_string_without_replacement(block, &mut text, self.ended);
            let name = decoder.encoding().name();
            self.split(text.as_bytes())?;
            if result != DecoderResult::InputEmpty {
                return Err(self.origin.unsettled(
                    format_args!("has bytes on line {} that are not {name}", self.count + 1),
                    "`encoding` to the one that it was saved in, or save it again as UTF-8",
                ));
            }
        } else {
            self.split(block)?;
        }
        limits::LINE.check(self.partial.len(), format_args!("{} has a line of", self.origin.name))?;
        if self.ended && !self.partial.is_empty() {
            self.end_line(&[])?;
        }
        Ok(())
    }

    fn split(&mut self, bytes: &[u8]) -> Result<()> {
        let mut start = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            if byte == b'\n' || byte == b'\r' {
                if byte == b'\r' || !self.after_return {
                    self.end_line(&bytes[start..at])?;
                }
                start = at + 1;
            }
            self.after_return = byte == b'\r';
        }
        self.partial.extend_from_slice(&bytes[start..]);
        Ok(())
    }

    fn end_line(&mut self, rest: &[u8]) -> Result<()> {
        self.count += 1;
        self.partial.extend_from_slice(rest);
        let text = match String::from_utf8(std::mem::take(&mut self.partial)) {
            Ok(text) => {
                self.unicode += usize::from(!text.is_ascii());
                text
            }
            Err(bytes) if is_western(bytes.as_bytes()) => {
                self.western += 1;
                WINDOWS_1252.decode_without_bom_handling(bytes.as_bytes()).0.into_owned()
            }
            Err(_) => {
                return Err(self.origin.unsettled(
                    format_args!("is neither UTF-8 nor Western European text, to judge by line {}", self.count),
                    "`encoding` to the one that it was saved in, such as windows-1251, shift_jis, gbk or macintosh",
                ));
            }
        };
        self.ready.push_back(Line { number: self.count, text });
        Ok(())
    }
}

fn named(label: &str, origin: &Origin) -> Result<&'static Encoding> {
    let label = label.to_lowercase();
    // Python's spellings are the ones that many users know.
    let python = match label.as_str() {
        "utf-8-sig" | "utf_8" => "utf-8",
        "latin-1" | "latin_1" => "latin1",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "mac_roman" | "macroman" => "macintosh",
        other => other,
    };
    Encoding::for_label_no_replacement(python.as_bytes()).ok_or_else(|| {
        origin.unsettled(
            format_args!("cannot be read as {}, which is no encoding that Whyso knows", quoted(&label)),
            "`encoding` to one such as utf-8, utf-16le, windows-1252 or shift_jis",
        )
    })
}

/// UTF-16 without a byte-order mark, known by its zero bytes on one side of each pair.
fn wide(block: &[u8]) -> Option<&'static Encoding> {
    let start = &block[..block.len().min(2_000)];
    let zeros = |side: usize| start.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let leans = |side: usize| zeros(side) * 4 > start.len() && zeros(1 - side) * 8 < zeros(side);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| leans(side)).map(|(_, encoding)| encoding)
}

/// Any bytes can be read as Windows-1252, so this looks for what no Western text has: whole words
/// of accented letters, unassigned bytes, and punctuation in the middle of a word.
fn is_western(line: &[u8]) -> bool {
    let inside_word = |three: &[u8]| {
        three[0].is_ascii_alphabetic()
            && three[2].is_ascii_lowercase()
            && matches!(three[1], 0x82 | 0x84 | 0x86..=0x8b | 0x8e | 0xa3 | 0xb1 | 0xb3 | 0xb9)
    };
    !line.windows(4).any(|four| four.iter().all(|&byte| byte > 0xa0))
        && !line.iter().any(|byte| matches!(byte, 0x81 | 0x83 | 0x8d | 0x8f | 0x90 | 0x9d))
        && !line.windows(3).any(inside_word)
}
