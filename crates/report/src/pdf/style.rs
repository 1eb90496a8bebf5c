//! The measures and colours of the PDF, which follow `document.css`.

use whyso_pdf::{Align, Colour, Fonts, Frame, PAGE, Span};

use crate::document::Tone;

pub const LEFT: f32 = 44.0;
pub const TOP: f32 = 42.0;
pub const WIDTH: f32 = PAGE.0 - 2.0 * LEFT;
pub const HEIGHT: f32 = PAGE.1 - TOP - 46.0;

pub const INK: Colour = 0x1b1c22;
pub const MUTED: Colour = 0x5f626f;
pub const STRONG: Colour = 0x8b8d99;
pub const FAINT: Colour = 0xd4d5dc;
pub const ACCENT: Colour = 0x4b47c2;

/// How far text stands from the left of its sign, in ems.
pub const SIGN_ROOM: f32 = 1.6;

#[derive(Default)]
pub struct Setter {
    pub fonts: Fonts,
    /// The front is set closer.
    pub is_front: bool,
}

pub fn plain(text: &str, colour: Colour) -> Span<'_> {
    Span { text, colour, is_bold: false }
}

pub fn bold(text: &str, colour: Colour) -> Span<'_> {
    Span { text, colour, is_bold: true }
}

/// Its ink, and the tint that goes behind it.
pub fn colours(tone: Tone) -> (Colour, Colour) {
    match tone {
        Tone::Good => (0x16713f, 0xeaf6ee),
        Tone::Doubtful => (0x8f5200, 0xfdf4e3),
        Tone::Bad => (0xb92534, 0xfdeff0),
        Tone::Plain => (MUTED, 0xf1f1f4),
    }
}

impl Setter {
    /// Of running text.
    pub fn size(&self) -> f32 {
        if self.is_front { 8.5 } else { 9.0 }
    }

    pub fn text(&mut self, size: f32, width: f32, spans: &[Span]) -> Frame {
        self.fonts.paragraph(size, spans).set(width, Align::Left)
    }

    /// Text of that size, with a sign beside its first line. Without colour a fault is still the one solid disc.
    pub fn signed(&mut self, tone: Tone, size: f32, text: &Frame) -> Frame {
        let ((ink, tint), side, top) = (colours(tone), size * 1.1, size * 0.13);
        let (sign, fill, colour) = match tone {
            Tone::Good => ("✓", tint, ink),
            Tone::Doubtful => ("!", tint, ink),
            Tone::Bad => ("✗", ink, 0xffffff),
            Tone::Plain => ("", tint, ink),
        };
        let mut frame = Frame::default();
        if tone == Tone::Plain {
            let (from, to) = (side * 0.35, side * 0.65);
            frame.rectangle(from..to, top + from..top + to, side * 0.15, Some(STRONG), None);
        } else {
            let radius = side * if tone == Tone::Doubtful { 0.15 } else { 0.5 };
            frame.rectangle(0.0..side, top..top + side, radius, Some(fill), Some(ink));
            let scale = if tone == Tone::Bad { 1.0 } else { 0.72 };
            let mut sign = self.fonts.paragraph(size * scale, &[bold(sign, colour)]);
            sign.leading = side / sign.size;
            frame.put(0.0, top, &sign.set(side, Align::Centre));
        }
        frame.put(size * SIGN_ROOM, 0.0, text);
        frame
    }
}
