//! Sets text, shapes and charts on A4 pages, and writes them as PDF. It knows nothing of reports.
//!
//! Text is shaped and broken into lines by cosmic-text, and the file is written by krilla. Lengths are in points, from
//! the top left corner.

mod columns;
mod file;
mod flow;
mod fonts;
mod frame;
mod svg;
mod text;

pub use self::{
    columns::{Extent, column_widths},
    file::{PAGE, write},
    flow::{Block, paginate},
    fonts::Fonts,
    frame::{Colour, Frame, Place},
    svg::drawing,
    text::{Align, Paragraph, Span},
};
