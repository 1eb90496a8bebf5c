//! A legend that flows over as many rows as it needs.

use crate::{
    canvas::{Align, Canvas, Place},
    label,
    paint::Paint,
};

const ROW: f64 = 20.0;
const KEY: f64 = 28.0;
const GAP: f64 = 16.0;
const LONGEST: f64 = 240.0;

pub struct Legend {
    /// Each entry's text, and the place at which it starts.
    entries: Vec<(String, Place)>,
}

impl Legend {
    pub fn new<'a>(labels: impl IntoIterator<Item = &'a str>, width: f64) -> Self {
        let (mut x, mut y) = (0.0, ROW / 2.0);
        let entries = labels.into_iter().map(|text| {
            let text = label::shortened(text, LONGEST.min(width - KEY));
            let room = KEY + label::width(&text);
            if x > 0.0 && x + room > width {
                (x, y) = (0.0, y + ROW);
            }
            let start = (x, y);
            x += room + GAP;
            (text, start)
        });
        Self { entries: entries.collect() }
    }

    pub fn height(&self) -> f64 {
        self.entries.last().map_or(0.0, |(_, (_, y))| y + ROW / 2.0 + 4.0)
    }

    /// Draws at the top of the chart. `key` draws the sample of entry `n`, up to 22 px wide, around a place.
    pub fn draw(&self, canvas: &mut Canvas, key: impl Fn(&mut Canvas, usize, Place)) {
        for (n, (text, (x, y))) in self.entries.iter().enumerate() {
            key(canvas, n, (x + 11.0, *y));
            canvas.text(text, (x + KEY, *y), Align::Start, Paint::INK);
        }
    }
}
