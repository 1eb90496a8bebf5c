//! Each kind of element, as blocks.

use whyso_core::Result;
use whyso_pdf::{Align, Block, Colour, Frame, drawing};

use super::style::{FAINT, HEIGHT, INK, MUTED, SIGN_ROOM, Setter, WIDTH, bold, colours, plain};
use crate::{
    Chart, Width,
    document::{Element, Entry, HINT, Line, System, Tone},
    paint,
};

const GUTTER: f32 = 10.0;
const CARDS_IN_A_ROW: usize = 4;
/// The column of systems' names.
const NAMES: f32 = 118.0;

/// On a tint as wide as the page.
fn tinted(tint: Colour, (x, y): (f32, f32), inner: &Frame) -> Frame {
    let mut frame = Frame::default();
    frame.height = inner.height + 2.0 * y;
    frame.rectangle(0.0..WIDTH, 0.0..frame.height, 4.0, Some(tint), None);
    frame.put(x, y, inner);
    frame
}

impl Setter {
    pub fn elements(&mut self, elements: &[Element]) -> Result<Vec<Block>> {
        let (mut blocks, gap) = (Vec::<Block>::new(), if self.is_front { 3.5 } else { 6.0 });
        let mut has_room_beside = false;
        for element in elements {
            let is_beside = std::mem::take(&mut has_room_beside);
            match element {
                Element::Opinion(tone, text) => blocks.push(Block::new(10.0, self.opinion(*tone, text))),
                Element::Note(tone, text) => blocks.push(Block::new(gap, self.note(*tone, text))),
                Element::Systems(systems) => {
                    let start = blocks.len();
                    blocks.extend(systems.iter().map(|system| Block::new(0.0, self.system(system))));
                    blocks.get_mut(start).into_iter().for_each(|first| first.gap = gap);
                }
                Element::Cards(cards) => {
                    let across = cards.len().div_ceil(cards.len().div_ceil(CARDS_IN_A_ROW).max(1)).max(1);
                    blocks.extend(cards.chunks(across).map(|row| Block::new(gap, self.cards(row, across))));
                }
                Element::Table { headers, rows, key } => {
                    blocks.extend(self.table(if blocks.is_empty() { gap } else { 2.0 * gap }, headers, rows, key));
                }
                Element::Code(text) => {
                    let code = self.text(7.5, WIDTH - 18.0, &[plain(text.trim_end(), INK)]);
                    blocks.push(Block::new(gap, tinted(0xf5f5f7, (9.0, 7.0), &code)));
                }
                Element::Chart { title, caption, chart } => {
                    let figure = self.figure(title, caption, chart)?;
                    let mut row = Frame::default();
                    if is_beside && chart.is_half() {
                        row = blocks.pop().map(|left| left.frame).unwrap_or_default();
                        row.put((WIDTH + GUTTER) / 2.0, 0.0, &figure);
                    } else {
                        row.put(0.0, 0.0, &figure);
                        has_room_beside = chart.is_half();
                    }
                    // Only a chart that no page holds runs over.
                    let needs = if row.height < HEIGHT * 0.9 { row.height } else { HEIGHT / 3.0 };
                    blocks.push(Block { needs, ..Block::new(gap + 4.0, row) });
                }
            }
        }
        Ok(blocks)
    }

    fn opinion(&mut self, tone: Tone, text: &str) -> Frame {
        const SIZE: f32 = 13.0;
        let indent = if tone == Tone::Plain { 0.0 } else { SIZE * SIGN_ROOM };
        let text = self.text(SIZE, WIDTH - 22.0 - indent, &[bold(text, INK)]);
        let text = if tone == Tone::Plain { text } else { self.signed(tone, SIZE, &text) };
        let mut frame = tinted(colours(tone).1, (11.0, 8.0), &text);
        frame.height += 3.0;
        frame
    }

    /// In the front, notes make a list. Elsewhere each has a tint.
    pub fn note(&mut self, tone: Tone, text: &str) -> Frame {
        const SIZE: f32 = 8.5;
        let is_signed = self.is_front || tone != Tone::Plain;
        let room = WIDTH - if self.is_front { 0.0 } else { 14.0 } - if is_signed { SIZE * SIGN_ROOM } else { 0.0 };
        let text = self.text(SIZE, room, &[plain(text, INK)]);
        let text = if is_signed { self.signed(tone, SIZE, &text) } else { text };
        if self.is_front { text } else { tinted(colours(tone).1, (7.0, 4.5), &text) }
    }

    fn system(&mut self, system: &System) -> Frame {
        let System { name, about, tone, lines } = system;
        let (size, mut frame) = (self.size(), Frame::default());
        let room = NAMES - GUTTER - size * SIGN_ROOM;
        let mut names = self.text(size, room, &[bold(name, if *tone == Tone::Bad { colours(*tone).0 } else { INK })]);
        if !about.is_empty() {
            names.append(0.0, 0.0, &self.text(7.2, room, &[plain(about, MUTED)]));
        }
        let mut findings = Frame::default();
        for (at, line) in lines.iter().enumerate() {
            let finding = self.finding(line, system.signs_lines());
            findings.append(0.0, if at == 0 { 0.0 } else { 2.5 }, &finding);
        }
        frame.rule(0.0, WIDTH, 0.4, FAINT);
        frame.put(0.0, 4.0, &self.signed(*tone, size, &names));
        frame.put(NAMES, 4.0, &findings);
        frame.height += 3.5;
        frame
    }

    fn finding(&mut self, Line { tone, title, text, example, hint }: &Line, is_signed: bool) -> Frame {
        let (size, small) = (self.size(), self.size() - 0.9);
        let room = WIDTH - NAMES - if is_signed { size * SIGN_ROOM } else { 0.0 };
        let mut frame = self.text(size, room, &[bold(title, INK), plain(text, INK)]);
        if let Some(example) = example {
            let (example, top) = (self.text(small, room - 6.0, &[plain(example, MUTED)]), frame.height + 1.0);
            frame.put(6.0, top, &example);
            frame.rectangle(0.0..1.2, top + 1.0..frame.height - 1.0, 0.0, Some(FAINT), None);
        }
        if let Some(hint) = hint {
            frame.append(0.0, 1.0, &self.text(small, room, &[bold(HINT, MUTED), plain(hint, MUTED)]));
        }
        if is_signed { self.signed(*tone, size, &frame) } else { frame }
    }

    fn cards(&mut self, cards: &[(String, Entry, String)], across: usize) -> Frame {
        const PADDING: f32 = 7.0;
        let step = (WIDTH + 6.0) / across as f32;
        let (room, mut row) = (step - 6.0 - 2.0 * PADDING, Frame::default());
        for (at, (title, figure, sentence)) in cards.iter().enumerate() {
            let mut card = self.text(8.0, room, &[plain(title, MUTED)]);
            let cell = self.cell(figure, 8.0, 15.0);
            card.append(0.0, 0.0, &self.set(&cell, room, Align::Left));
            card.append(0.0, 4.0, &self.text(8.0, room, &[plain(sentence, INK)]));
            row.put(at as f32 * step + PADDING, PADDING, &card);
        }
        row.height += PADDING;
        for left in (0..cards.len()).map(|at| at as f32 * step) {
            row.rectangle(left..left + step - 6.0, 0.0..row.height, 4.0, None, Some(FAINT));
        }
        row
    }

    fn figure(&mut self, title: &str, caption: &str, chart: &Chart) -> Result<Frame> {
        let room = if chart.is_half() { (WIDTH - GUTTER) / 2.0 } else { WIDTH };
        let mut frame = self.text(self.size(), room, &[bold(title, INK)]);
        if !caption.is_empty() {
            frame.append(0.0, 0.0, &self.text(7.5, room, &[plain(caption, MUTED)]));
        }
        let scale = (WIDTH / Width::Full.pixels() as f32).min(room / chart.width as f32);
        frame.append(0.0, 4.0, &drawing(&mut self.fonts, &paint::on_paper(&chart.svg), scale)?);
        Ok(frame)
    }
}
