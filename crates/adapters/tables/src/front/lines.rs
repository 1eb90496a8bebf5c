//! Bytes to numbered lines of text, whatever the encoding and the line ends.

use std::{collections::VecDeque, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, WINDOWS_1252};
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
    /// None while no encoding is stated and all has been ASCII.
    decoder: Option<Decoder>,
    /// The start of a line whose end is in the next block.
    partial: Vec<u8>,
    after_return: bool,
    ended: bool,
    ready: VecDeque<Line>,
    count: usize,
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
        };
        let block = lines.block()?;
        let given = options.encoding.as_deref().map(|label| named(label, origin)).transpose()?;
        lines.decoder = Encoding::for_bom(&block).map(|(encoding, _)| encoding).or(given).map(Encoding::new_decoder);
        lines.absorb(&block)?;
        let start = || lines.ready.iter().take(50).flat_map(|line| line.text.bytes());
        if start().filter(|&byte| byte < 9 || (14..27).contains(&byte)).count() * 8 > start().count() {
            return Err(origin.unsettled(
                "is not a table in any form that Whyso knows, unless it is UTF-16 without a byte-order mark",
                "encoding",
                "to utf-16le or utf-16be if it is, or else save it as CSV in UTF-8",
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
        self.ready.drain(..count);
    }

    /// Names the encoding, which is certain only once all is read.
    pub fn encoding(&self, report: &mut Report) -> &'static str {
        let encoding = self.decoder.as_ref().map(Decoder::encoding).unwrap_or(UTF_8);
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
        if self.decoder.is_none() && !block.is_ascii() {
            self.decoder = Some(guess(block, self.ended).new_decoder());
        }
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length_without_replacement(block.len()).expect("blocks are small");
            let mut text = String::with_capacity(room);
            let (result, _) = decoder.decode_to_string_without_replacement(block, &mut text, self.ended);
            let name = decoder.encoding().name();
            self.split(text.as_bytes())?;
            if result != DecoderResult::InputEmpty {
                return Err(self.origin.unsettled(
                    format_args!("has bytes on line {} that are not {name}", self.count + 1),
                    "encoding",
                    "to the one that it was saved in, or save it again as UTF-8",
                ));
            }
        } else {
            self.split(block)?;
        }
        limits::LINE.check(self.partial.len(), format_args!("{} has a line of", self.origin.name))?;
        if self.ended && !self.partial.is_empty() {
            self.end_line()?;
        }
        Ok(())
    }

    fn split(&mut self, bytes: &[u8]) -> Result<()> {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        for piece in bytes.split_inclusive(is_break) {
            if !(self.after_return && piece == b"\n") {
                self.partial.extend_from_slice(piece);
            }
            self.after_return = piece.ends_with(b"\r");
            if self.partial.pop_if(|byte| is_break(byte)).is_some() {
                self.end_line()?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        self.count += 1;
        self.ready.push_back(Line { number: self.count, text: String::from_utf8_lossy(&self.partial).into_owned() });
        self.partial.clear();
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
            "encoding",
            "to one such as utf-8, utf-16le, windows-1252 or shift_jis",
        )
    })
}

fn guess(bytes: &[u8], is_all: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_all);
    // A few accented letters fit many code pages, of which the Western one is by far the commonest.
    let is_scant = bytes.iter().filter(|byte| !byte.is_ascii()).count() < 24;
    detector.guess(is_scant.then_some(b"fr"), Utf8Detection::Allow)
}
