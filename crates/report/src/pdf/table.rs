//! Tables. One that is too wide is set smaller, and then in parts that each repeat its labels.

use std::rc::Rc;

use whyso_pdf::{Align, Block, Extent, Frame, Paragraph, column_widths};

use super::style::{FAINT, INK, MUTED, SIGN_ROOM, STRONG, Setter, WIDTH, bold, colours, plain};
use crate::document::{Entry, Tone};

const SIZE: f32 = 8.0;
const SMALLER: f32 = 0.875;
const GUTTER: f32 = 8.0;
/// Where room is short, a longer word is broken.
const LONG_WORD: f32 = 96.0;
/// Sentences get a column of at least this.
const NARROW: f32 = 64.0;

pub struct Cell {
    sign: Option<Tone>,
    paragraphs: Vec<Paragraph>,
    is_figure: bool,
}

impl Cell {
    fn indent(&self) -> f32 {
        self.sign.map_or(0.0, |_| self.paragraphs[0].size * SIGN_ROOM)
    }

    fn extent(&self) -> Extent {
        let Extent { least, most } = self.paragraphs.iter().map(Paragraph::extent).fold(Extent::default(), Extent::max);
        let least = least.max(most.min(if self.is_figure { LONG_WORD } else { NARROW }));
        Extent { least: least + self.indent(), most: most + self.indent() }
    }
}

fn least_width<'a>(columns: impl IntoIterator<Item = &'a Extent>) -> f32 {
    columns.into_iter().map(|column| column.least + GUTTER).sum::<f32>() - GUTTER
}

/// The columns of each part. The first `labels` are in all, as far as they leave room.
fn parts(columns: &[Extent], labels: usize) -> Vec<Vec<usize>> {
    let labels = (1..=labels).take_while(|&count| least_width(&columns[..count]) < WIDTH / 2.0).count();
    let mut parts = vec![Vec::from_iter(0..labels)];
    for at in labels..columns.len() {
        let last = parts.len() - 1;
        match least_width(parts[last].iter().chain([&at]).map(|&at| &columns[at])) <= WIDTH {
            true => parts[last].push(at),
            false => parts.push((0..labels).chain([at]).collect()),
        }
    }
    parts
}

impl Setter {
    pub fn cell(&mut self, entry: &Entry, size: f32, figure_size: f32) -> Cell {
        let mut paragraphs = vec![match entry {
            Entry::Text(text) => self.fonts.paragraph(size, &[plain(text, INK)]),
            Entry::Hash(hash) => self.fonts.paragraph(size * SMALLER, &[plain(hash, INK)]),
            Entry::Figure(figure, _) => self.fonts.paragraph(figure_size, &[bold(figure, INK)]),
            Entry::Badge(Tone::Plain, text) => self.fonts.paragraph(size, &[plain(text, MUTED)]),
            Entry::Badge(tone, text) => self.fonts.paragraph(size, &[bold(text, colours(*tone).0)]),
        }];
        match entry {
            Entry::Figure(_, details) if !details.is_empty() => {
                let details = details.join(if self.is_front { " · " } else { "\n" });
                paragraphs.push(self.fonts.paragraph(size * SMALLER, &[plain(&details, MUTED)]));
                paragraphs[1].leading = 1.25;
            }
            Entry::Hash(_) => paragraphs[0].leading /= SMALLER,
            _ => {}
        }
        let sign =
            if let Entry::Badge(tone, _) = entry { Some(*tone).filter(|&tone| tone != Tone::Plain) } else { None };
        Cell { sign, paragraphs, is_figure: matches!(entry, Entry::Figure(..)) }
    }

    pub fn set(&mut self, cell: &Cell, width: f32, align: Align) -> Frame {
        let mut frame = Frame::default();
        let align = if cell.sign.is_some() { Align::Left } else { align };
        cell.paragraphs.iter().for_each(|one| frame.append(0.0, 0.0, &one.set(width - cell.indent(), align)));
        match cell.sign {
            Some(tone) => self.signed(tone, cell.paragraphs[0].size, &frame),
            None => frame,
        }
    }

    pub fn table(&mut self, gap: f32, headers: &[String], rows: &[Vec<Entry>], key: &[(String, String)]) -> Vec<Block> {
        let count = rows.iter().map(Vec::len).fold(headers.len(), usize::max);
        let mut heads: Vec<Paragraph> =
            headers.iter().map(|text| self.fonts.paragraph(SIZE - 0.5, &[plain(text, MUTED)])).collect();
        let mut rows: Vec<Vec<Cell>> =
            rows.iter().map(|row| row.iter().map(|entry| self.cell(entry, SIZE, SIZE)).collect()).collect();
        let is_figure: Vec<bool> =
            (0..count).map(|at| rows.iter().any(|row| row.get(at).is_some_and(|cell| cell.is_figure))).collect();
        let extent = |at: usize| {
            let head = heads.get(at).map(Paragraph::extent).unwrap_or_default();
            rows.iter().filter_map(|row| row.get(at)).map(Cell::extent).fold(head, Extent::max)
        };
        let mut columns: Vec<Extent> = (0..count).map(extent).collect();
        if least_width(&columns) > WIDTH {
            columns.iter_mut().for_each(|column| column.least = column.least.min(LONG_WORD));
        }
        if least_width(&columns) > WIDTH {
            let paragraphs = rows.iter_mut().flatten().flat_map(|cell| &mut cell.paragraphs);
            paragraphs.chain(&mut heads).for_each(|paragraph| paragraph.size *= SMALLER);
            columns.iter_mut().for_each(|one| *one = Extent { least: one.least * SMALLER, most: one.most * SMALLER });
        }

        let (mut blocks, padding) = (Vec::new(), if self.is_front { 2.2 } else { 3.0 });
        // The front's figures are read along their rows, and not compared down a column.
        let is_front = self.is_front;
        let align = |at: usize| if is_figure[at] && !is_front { Align::Right } else { Align::Left };
        let labels = is_figure.iter().position(|&is_figure| is_figure).unwrap_or(1).max(1).min(count);
        for part in parts(&columns, labels) {
            let extents: Vec<Extent> = part.iter().map(|&at| columns[at]).collect();
            let widths = column_widths(&extents, WIDTH - GUTTER * (part.len() as f32 - 1.0));
            let lefts = widths.iter().scan(0.0, |left, width| Some(std::mem::replace(left, *left + width + GUTTER)));
            let places: Vec<(usize, f32, f32)> =
                part.iter().zip(lefts).zip(&widths).map(|((&at, left), &width)| (at, left, width)).collect();

            let titles =
                places.iter().filter_map(|&(at, left, width)| Some((left, heads.get(at)?.set(width, align(at)))));
            let titles: Vec<(f32, Frame)> = titles.collect();
            let (mut header, height) =
                (Frame::default(), titles.iter().map(|(_, title)| title.height).fold(0.0, f32::max));
            titles.iter().for_each(|(left, title)| header.put(*left, height - title.height, title));
            header.rule(padding, WIDTH, 0.6, STRONG);
            blocks.push(Block {
                leads: !rows.is_empty(),
                ..Block::new(if blocks.is_empty() { gap } else { 12.0 }, header.clone())
            });

            let header = Rc::new(header);
            for (number, cells) in rows.iter().enumerate() {
                let mut row = Frame::default();
                for &(at, left, width) in places.iter().filter(|(at, ..)| *at < cells.len()) {
                    row.put(left, padding, &self.set(&cells[at], width, align(at)));
                }
                row.rule(padding, WIDTH, 0.4, FAINT);
                // Neither the first row nor the last stands alone on a page.
                let leads = number + 1 < rows.len() && (number == 0 || number + 2 == rows.len()) && row.height < 48.0;
                blocks.push(Block { header: Some(header.clone()), leads, ..Block::new(0.0, row) });
            }
        }
        if !key.is_empty() {
            let spans = key.iter().flat_map(|(name, meaning)| {
                [bold(name, MUTED), bold(": ", MUTED), plain(meaning, MUTED), plain(" ", MUTED)]
            });
            blocks.last_mut().into_iter().for_each(|last| last.leads = true);
            blocks.push(Block::new(4.0, self.text(7.0, WIDTH, &spans.collect::<Vec<_>>())));
        }
        blocks
    }
}
