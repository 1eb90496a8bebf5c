//! Paragraphs: shaped once, then measured and broken into lines at any size and width.

use std::rc::Rc;

use cosmic_text::{
    Attrs, AttrsList, Color, Family, FeatureTag, FontFeatures, Hinting, LayoutGlyph, ShapeLine, Weight, Wrap,
};

use crate::{
    columns::Extent,
    fonts::{FAMILY, Fonts},
    frame::{Colour, Frame, Ink},
};

/// The height of Inter's capitals, in ems. They are centred in a line.
const CAPITALS: f32 = 0.727;

/// Sets a line's direction, and is not drawn.
const LEFT_TO_RIGHT: &str = "\u{200e}";

#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub text: &'a str,
    pub colour: Colour,
    pub is_bold: bool,
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub struct Paragraph {
    pub size: f32,
    /// From one line to the next, in ems.
    pub leading: f32,
    /// What lies between the text's own line breaks.
    lines: Vec<(Rc<str>, ShapeLine)>,
}

impl Span<'_> {
    fn attributes(&self) -> Attrs<'static> {
        // Inter would turn "->" into an arrow and "2x3" into a product, though a quotation must stay as it was.
        let mut features = FontFeatures::new();
        features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
        let weight = if self.is_bold { Weight::SEMIBOLD } else { Weight::NORMAL };
        Attrs::new().family(Family::Name(FAMILY)).weight(weight).color(Color(self.colour)).font_features(features)
    }
}

impl Fonts {
    /// A symbol that no font has is spelt out, as in `[U+1F600]`.
    pub fn paragraph(&mut self, size: f32, spans: &[Span]) -> Paragraph {
        let mut lines: Vec<Vec<Span>> = vec![Vec::new()];
        for span in spans {
            for (at, text) in span.text.split('\n').enumerate() {
                lines.extend((at > 0).then(Vec::new));
                lines.last_mut().into_iter().for_each(|line| line.push(Span { text, ..*span }));
            }
        }
        Paragraph { size, leading: 1.36, lines: lines.iter().map(|line| self.line(line, &[])).collect() }
    }

    fn line(&mut self, spans: &[Span], spelt_out: &[char]) -> (Rc<str>, ShapeLine) {
        let mut text = String::new();
        let mut attributes = AttrsList::new(&spans[0].attributes());
        for (at, span) in spans.iter().enumerate() {
            let start = text.len();
            for letter in span.text.chars() {
                match letter {
                    _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => text.push(' '),
                    _ if spelt_out.contains(&letter) => text += &format!("[U+{:04X}]", u32::from(letter)),
                    _ => text.push(letter),
                }
            }
            if at > 0 {
                attributes.add_span(start..text.len(), &span.attributes());
            }
        }
        let (shaped, mut lacking) = self.shape(&text, &attributes);
        // An English sentence runs from the left, even if it opens with a name in Arabic or Hebrew.
        let count = |is_one: fn(&char) -> bool| text.chars().filter(is_one).count();
        if shaped.rtl && 2 * count(char::is_ascii_alphabetic) > count(|letter| letter.is_alphabetic()) {
            return self.line(&[&[Span { text: LEFT_TO_RIGHT, ..spans[0] }], spans].concat(), spelt_out);
        }
        lacking.retain(|letter| !letter.is_alphabetic() && !spelt_out.contains(letter));
        if lacking.is_empty() { (text.into(), shaped) } else { self.line(spans, &[spelt_out, &lacking].concat()) }
    }
}

impl Paragraph {
    /// The widths of its longest word and of its longest line.
    pub fn extent(&self) -> Extent {
        let mut extent = Extent::default();
        for (_, line) in &self.lines {
            let words = line.spans.iter().flat_map(|span| &span.words).map(|word| word.width(self.size));
            let (least, most) = words.fold((0.0, 0.0), |(least, most), word| (word.max(least), most + word));
            extent = extent.max(Extent { least, most });
        }
        extent
    }

    /// Lines break where Unicode allows it, and within a word that is wider than a line.
    pub fn set(&self, width: f32, align: Align) -> Frame {
        let (mut frame, height) = (Frame::default(), self.size * self.leading);
        let baseline = (height + self.size * CAPITALS) / 2.0;
        for (text, shaped) in &self.lines {
            // Sums in another order must not break a line that was measured to fit.
            let (room, left) = (Some(width + 0.05), Some(cosmic_text::Align::Left));
            for line in shaped.layout(self.size, room, Wrap::WordOrGlyph, left, None, Hinting::Disabled) {
                let x = match align {
                    Align::Left => 0.0,
                    Align::Centre => (width - line.w) / 2.0,
                    Align::Right => width - line.w,
                };
                let mut glyphs: Vec<LayoutGlyph> = line.glyphs;
                glyphs.retain(|glyph| text.get(glyph.start..glyph.end) != Some(LEFT_TO_RIGHT));
                glyphs.sort_by(|a, b| a.x.total_cmp(&b.x));
                let top = frame.height;
                frame.add(x, top + baseline, top..top + height, Ink::Line { text: text.clone(), glyphs });
                frame.height += height;
            }
        }
        frame
    }
}
