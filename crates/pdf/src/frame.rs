//! A strip of a page, with all that is drawn in it.

use std::{ops::Range, rc::Rc};

use cosmic_text::LayoutGlyph;
use krilla::{
    color::rgb,
    geom::{Path, PathBuilder},
    paint::{Fill, Paint, Stroke},
};

/// As in `0xRRGGBB`.
pub type Colour = u32;

/// A height on a page, which is counted from 0.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub page: usize,
    pub y: f32,
}

#[derive(Clone, Default)]
pub struct Frame {
    pub height: f32,
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Clone)]
pub(crate) struct Piece {
    pub x: f32,
    pub y: f32,
    /// The heights that it covers.
    pub span: Range<f32>,
    /// Whether only that much of it shows, the rest being on another page.
    pub is_cut: bool,
    pub ink: Rc<Ink>,
}

#[expect(clippy::large_enum_variant, reason = "it is only ever held in an `Rc`")]
pub(crate) enum Ink {
    /// The glyphs run from left to right, and point into the text.
    Line {
        text: Rc<str>,
        glyphs: Vec<LayoutGlyph>,
    },
    Shape {
        path: Path,
        fill: Option<Fill>,
        stroke: Option<Stroke>,
    },
    Bookmark {
        title: String,
        is_chapter: bool,
    },
    Link {
        width: f32,
        to: Place,
    },
}

pub(crate) fn paint(colour: Colour) -> Paint {
    let [_, red, green, blue] = colour.to_be_bytes();
    rgb::Color::new(red, green, blue).into()
}

/// A circle is a square that is rounded by half its side.
pub(crate) fn rounded(x: Range<f32>, y: Range<f32>, radius: f32) -> Option<Path> {
    // How far from a corner the control points of a quarter circle lie.
    let (mut path, near) = (PathBuilder::new(), radius * 0.4477);
    let corners = [
        (x.end, y.start, 1.0, 0.0),
        (x.end, y.end, 0.0, 1.0),
        (x.start, y.end, -1.0, 0.0),
        (x.start, y.start, 0.0, -1.0),
    ];
    path.move_to(x.start + radius, y.start);
    for (x, y, dx, dy) in corners {
        path.line_to(x - dx * radius, y - dy * radius);
        if radius > 0.0 {
            path.cubic_to(x - dx * near, y - dy * near, x - dy * near, y + dx * near, x - dy * radius, y + dx * radius);
        }
    }
    path.close();
    path.finish()
}

impl Frame {
    pub(crate) fn add(&mut self, x: f32, y: f32, span: Range<f32>, ink: Ink) {
        self.pieces.push(Piece { x, y, span, is_cut: false, ink: Rc::new(ink) });
    }

    /// Draws `other` over this, which grows to hold it.
    pub fn put(&mut self, x: f32, y: f32, other: &Self) {
        self.height = self.height.max(y + other.height);
        self.pieces.extend(other.pieces.iter().map(|piece| Piece {
            x: piece.x + x,
            y: piece.y + y,
            span: piece.span.start + y..piece.span.end + y,
            ..piece.clone()
        }));
    }

    /// Draws `other` below all the rest.
    pub fn append(&mut self, x: f32, gap: f32, other: &Self) {
        self.put(x, self.height + gap, other);
    }

    pub fn rectangle(&mut self, x: Range<f32>, y: Range<f32>, radius: f32, fill: Option<Colour>, edge: Option<Colour>) {
        let Some(path) = rounded(x, y.clone(), radius) else { return };
        let fill = fill.map(|colour| Fill { paint: paint(colour), ..Fill::default() });
        let stroke = edge.map(|colour| Stroke { paint: paint(colour), width: 0.6, ..Stroke::default() });
        self.add(0.0, 0.0, y, Ink::Shape { path, fill, stroke });
    }

    /// A level line below all the rest.
    pub fn rule(&mut self, gap: f32, width: f32, thickness: f32, colour: Colour) {
        self.height += gap + thickness;
        self.rectangle(0.0..width, self.height - thickness..self.height, 0.0, Some(colour), None);
    }

    /// One that is not a chapter's is listed under the last that is.
    pub fn bookmark(&mut self, title: &str, is_chapter: bool) {
        self.add(0.0, 0.0, 0.0..0.0, Ink::Bookmark { title: title.into(), is_chapter });
    }

    /// Makes all of it lead to another place.
    pub fn link(&mut self, width: f32, to: Place) {
        self.add(0.0, 0.0, 0.0..self.height, Ink::Link { width, to });
    }

    /// The heights at which chapters begin.
    pub fn chapters(&self) -> impl Iterator<Item = f32> {
        let starts = self.pieces.iter().filter(|piece| matches!(*piece.ink, Ink::Bookmark { is_chapter: true, .. }));
        starts.map(|piece| piece.y)
    }

    /// What fits in `room`, and the rest. Shapes are cut, and a line of text goes whole to one side.
    pub(crate) fn split(&self, room: f32) -> (Self, Self) {
        const LEAST_REST: f32 = 24.0;
        const MOST_WASTE: f32 = 60.0;
        let room = room.min(self.height - LEAST_REST).max(0.0);
        let lines = self.pieces.iter().filter(|piece| matches!(*piece.ink, Ink::Line { .. })).map(|piece| &piece.span);
        let top_of_crossing =
            |y: f32| lines.clone().filter(|line| line.end > y + 0.01).map(|line| line.start).fold(y, f32::min);
        // Lines that stand side by side may leave no gap to cut in. Then the rest begins a little above the cut.
        let mut higher = std::iter::successors(Some(room), |&y| Some(top_of_crossing(y)));
        let gap = higher.find(|&y| y < room - MOST_WASTE || top_of_crossing(y) > y - 0.01);
        let cut = gap.filter(|&y| y >= room - MOST_WASTE).unwrap_or(room);
        let top = top_of_crossing(cut);

        let (mut head, mut rest) = (Self { height: cut, pieces: Vec::new() }, Self::default());
        for piece in &self.pieces {
            let part = |span: Range<f32>| Piece { span, is_cut: true, ..piece.clone() };
            if piece.span.end <= cut + 0.01 {
                head.pieces.push(piece.clone());
            } else if piece.span.start < cut && matches!(*piece.ink, Ink::Shape { .. }) {
                head.pieces.push(part(piece.span.start..cut));
                rest.pieces.push(part(piece.span.start.max(top)..piece.span.end));
            } else {
                rest.pieces.push(piece.clone());
            }
        }
        let mut raised = Self { height: self.height - top, pieces: Vec::new() };
        raised.put(0.0, -top, &rest);
        (head, raised)
    }
}
