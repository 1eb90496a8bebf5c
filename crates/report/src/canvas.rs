//! A plotters drawing area that takes fractional pixels and paints by role.

use plotters::{
    coord::Shift,
    element::{DashedPathElement, Drawable, PointCollection},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use whyso_core::{Error, Result};

use crate::{
    Chart, Mark, Width, label,
    paint::{self, Paint},
    scale::Scale,
};

/// Plotters places things at whole units, so it is given this many to a pixel.
const UNITS: f64 = 4.0;
/// Plotters divides a font's size by this before it writes it.
const FONT_RATIO: f64 = 1.24;

pub type Place = (f64, f64);

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub enum Marker {
    Dot,
    Square,
    Triangle,
    Diamond,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub paint: Paint,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub fn solid(paint: Paint, width: f64) -> Self {
        Self { paint, width, dashed: false }
    }

    /// For a line that marks a value to compare with.
    pub const RULE: Self = Self { paint: Paint::MUTED, width: 1.0, dashed: true };
}

pub struct Canvas<'svg> {
    area: DrawingArea<SVGBackend<'svg>, Shift>,
    marks: Vec<Mark>,
    width: f64,
    fault: Option<Error>,
}

/// Makes a chart of whatever `compose` draws.
pub fn draw(width: Width, height: f64, summary: String, compose: impl FnOnce(&mut Canvas)) -> Result<Chart> {
    let (width, height) = (width.pixels(), height.ceil());
    let mut drawn = String::new();
    let size = ((width * UNITS) as u32, (height * UNITS) as u32);
    let marks = {
        let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
        let mut canvas = Canvas { area, marks: Vec::new(), width, fault: None };
        compose(&mut canvas);
        canvas.area.present().map_err(Error::internal)?;
        canvas.fault.map_or(Ok(canvas.marks), Err)?
    };

    let shapes = drawn.split_once('>').and_then(|(_, rest)| rest.trim_end().strip_suffix("</svg>"));
    let shapes = shapes.ok_or_else(|| Error::internal("a chart came out without its frame"))?;
    let shapes = paint::themed(shapes.replace(" font-family=\"sans-serif\"", "").replace(" opacity=\"1\"", ""));
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\"><g transform=\"scale({})\" stroke-linejoin=\"round\">{shapes}</g></svg>",
        1.0 / UNITS,
    );
    Ok(Chart { svg, width: width as u32, height: height as u32, summary, marks })
}

/// What stands in place of a chart that has no data.
pub fn empty(width: Width) -> Result<Chart> {
    const NOTICE: &str = "Nothing to show yet.";
    draw(width, 64.0, NOTICE.to_owned(), |canvas| {
        canvas.text(NOTICE, (width.pixels() / 2.0, 32.0), Align::Middle, Paint::MUTED);
    })
}

impl<'svg> Canvas<'svg> {
    /// One line of text, centred on `at` from top to bottom.
    pub fn text(&mut self, text: &str, at: Place, align: Align, paint: Paint) {
        if text.is_empty() {
            return;
        }
        let side = match align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        let font = ("sans-serif", label::FONT_SIZE * UNITS * FONT_RATIO).into_font();
        let style = font.color(&paint.code()).pos(Pos::new(side, VPos::Center));
        self.put(Text::new(label::printable(text), units(at), style));
    }

    /// Text that is shortened to `room` pixels.
    pub fn label(&mut self, text: &str, room: f64, at: Place, align: Align, paint: Paint) {
        self.text(&label::shortened(text, room), at, align, paint);
    }

    /// Text centred on `at`, but moved in if it would run off the chart.
    pub fn tick_label(&mut self, text: &str, (x, y): Place) {
        let half = label::width(text) / 2.0;
        self.text(text, (x.max(half).min(self.width - half), y), Align::Middle, Paint::MUTED);
    }

    pub fn line(&mut self, through: &[Place], pen: Pen) {
        let points: Vec<_> = through.iter().copied().map(units).collect();
        let style = pen.paint.code().stroke_width((pen.width * UNITS) as u32);
        if pen.dashed {
            self.put(DashedPathElement::new(points, (4.0 * UNITS) as u32, (3.0 * UNITS) as u32, style));
        } else {
            self.put(PathElement::new(points, style));
        }
    }

    pub fn rectangle(&mut self, frame: Frame, paint: Paint, opacity: f64) {
        let corners = [units((frame.left, frame.top)), units((frame.right, frame.bottom))];
        self.put(Rectangle::new(corners, paint.code().mix(opacity).filled()));
    }

    pub fn polygon(&mut self, corners: &[Place], paint: Paint, opacity: f64) {
        let corners: Vec<_> = corners.iter().copied().map(units).collect();
        self.put(Polygon::new(corners, paint.code().mix(opacity).filled()));
    }

    pub fn marker(&mut self, marker: Marker, (x, y): Place, radius: f64, paint: Paint) {
        let corners: &[Place] = match marker {
            Marker::Dot => return self.put(Circle::new(units((x, y)), (radius * UNITS) as u32, paint.code().filled())),
            Marker::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Marker::Triangle => &[(0.0, -1.3), (1.25, 0.9), (-1.25, 0.9)],
            Marker::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
        };
        let corners: Vec<_> = corners.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
        self.polygon(&corners, paint, 1.0);
    }

    /// A hollow marker, wide enough to show around a dot in the same place.
    pub fn ring(&mut self, at: Place) {
        let radius = (5.0 * UNITS) as u32;
        self.put(Circle::new(units(at), radius, Paint::SURFACE.code().filled()));
        self.put(Circle::new(units(at), radius, Paint::MUTED.code().stroke_width((1.5 * UNITS) as u32)));
    }

    /// A level grid line at each tick, labelled on the left. The scale runs along `run`.
    pub fn level_grid(&mut self, scale: &Scale, plot: Frame, run: (f64, f64)) {
        for (value, text) in &scale.ticks {
            let y = crisp(scale.place(*value, run));
            self.line(&[(plot.left, y), (plot.right, y)], Pen::solid(Paint::GRID, 1.0));
            self.text(text, (plot.left - 8.0, y), Align::End, Paint::MUTED);
        }
    }

    /// The labels of a scale that runs along `run`, as many as have room, at height `y`.
    pub fn tick_labels(&mut self, scale: &Scale, run: (f64, f64), y: f64) {
        let apart = (run.1 - run.0) / (scale.ticks.len().max(2) - 1) as f64;
        let stride = ((scale.widest_label() + 8.0) / apart).ceil().max(1.0) as usize;
        for (value, text) in scale.ticks.iter().step_by(stride) {
            self.tick_label(text, (scale.place(*value, run), y));
        }
    }

    /// Says where datum `id` lies.
    pub fn mark(&mut self, id: usize, frame: Frame, tooltip: &str) {
        let tidy = |pixels: f64| (pixels * 100.0).round() / 100.0;
        let (x, right) = (tidy(frame.left.max(0.0)), frame.right.min(self.width));
        let (y, tooltip) = (tidy(frame.top), tooltip.to_owned());
        self.marks.push(Mark { x, y, width: tidy(right - x), height: tidy(frame.bottom - y), tooltip, id });
    }

    fn put<E>(&mut self, element: E)
    where
        for<'a> &'a E: PointCollection<'a, (i32, i32)>,
        E: Drawable<SVGBackend<'svg>>,
    {
        if let Err(fault) = self.area.draw(&element) {
            self.fault.get_or_insert(Error::internal(fault));
        }
    }
}

/// The nearest place at which a line one pixel wide covers exactly one pixel.
pub fn crisp(pixels: f64) -> f64 {
    pixels.floor() + 0.5
}

fn units((x, y): Place) -> (i32, i32) {
    ((x * UNITS).round() as i32, (y * UNITS).round() as i32)
}
