//! A report as a PDF: the front, which stands alone, then the contents, the chapters and the appendices.

mod elements;
mod style;
mod table;

use whyso_core::{Result, words::some_of};
use whyso_pdf::{Align, Block, Fonts, Frame, PAGE, Place, paginate};

use self::style::{ACCENT, FAINT, HEIGHT, INK, LEFT, MUTED, Setter, TOP, WIDTH, bold, plain};
use crate::document::{Chapter, ChapterKind, Document, Tone};

/// A chapter begins on a new page if less room than this is left.
const CHAPTER_ROOM: f32 = 200.0;

impl Document {
    /// Fails if no font has one of its letters.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let mut setter = Setter::default();
        let front = self.front(&mut setter)?;
        let mut rest = Vec::new();
        let labelled = self.labelled();
        for (at, (label, chapter)) in labelled.iter().enumerate() {
            let mut blocks = setter.chapter(&chapter.heading(label), chapter)?;
            if at > 0 && labelled[at - 1].1.kind != chapter.kind {
                blocks[0].needs = f32::INFINITY;
            }
            rest.extend(blocks);
        }
        let symbols: Vec<String> = setter.fonts.spelt_out().map(|one| format!("U+{:04X}", u32::from(one))).collect();
        if !symbols.is_empty() {
            let text = format!(
                "Where this PDF was made, no font had {}. Such a character is written as its Unicode number, in brackets.",
                some_of(&symbols, 8)
            );
            rest.push(Block::new(18.0, setter.note(Tone::Plain, &text)));
        }

        // The contents are as long with any page numbers, so one pass finds those and a second prints them.
        let (mut pages, mut starts) = (Vec::new(), vec![Place::default(); labelled.len()]);
        for _ in 0..2 {
            let contents = self.contents(&mut setter, &starts);
            pages = paginate(front.iter().chain(&contents).chain(&rest), HEIGHT);
            let all = pages
                .iter()
                .enumerate()
                .flat_map(|(page, frame)| frame.chapters().map(move |y| Place { page, y: y + TOP }));
            starts = all.collect();
            starts.drain(..starts.len() - labelled.len());
        }
        let title = one_line(&mut setter.fonts, &self.title, WIDTH - 80.0);
        let sheets = pages.iter().zip(1..).map(|(page, number)| {
            let mut sheet = Frame::default();
            sheet.put(LEFT, TOP, page);
            sheet.put(LEFT, PAGE.1 - 34.0, &title);
            let count = setter.fonts.paragraph(7.0, &[plain(&format!("{number} of {}", pages.len()), MUTED)]);
            sheet.put(LEFT, PAGE.1 - 34.0, &count.set(WIDTH, Align::Right));
            sheet
        });
        let sheets: Vec<Frame> = sheets.collect();
        whyso_pdf::write(&setter.fonts, &self.title, &sheets)
    }

    /// How many pages of the PDF the title and the front take. Sets nothing else, and needs no font to be installed.
    pub fn front_pages(&self) -> Result<usize> {
        Ok(paginate(&self.front(&mut Setter::default())?, HEIGHT).len())
    }

    fn front(&self, setter: &mut Setter) -> Result<Vec<Block>> {
        let is_long = setter.fonts.paragraph(19.0, &[bold(&self.title, INK)]).extent().most > WIDTH;
        let mut title = setter.fonts.paragraph(if is_long { 14.0 } else { 19.0 }, &[bold(&self.title, INK)]);
        title.leading = 1.2;
        let mut head = title.set(WIDTH, Align::Left);
        head.append(0.0, 3.0, &setter.text(8.5, WIDTH, &[plain(&self.subtitle, MUTED)]));
        head.rule(7.0, WIDTH, 1.2, INK);
        let mut blocks = vec![Block::new(0.0, head)];
        for chapter in self.of_kind(ChapterKind::Front) {
            blocks.extend(setter.chapter(&chapter.title, chapter)?);
        }
        Ok(blocks)
    }

    fn contents(&self, setter: &mut Setter, starts: &[Place]) -> Vec<Block> {
        if starts.is_empty() {
            return Vec::new();
        }
        let mut blocks = vec![heading(setter, "Contents")];
        if self.of_kind(ChapterKind::Front).next().is_some() {
            blocks[0].needs = f32::INFINITY;
        }
        for ((label, chapter), start) in self.labelled().iter().zip(starts) {
            let mut row = Frame::default();
            row.put(0.0, 3.5, &setter.text(9.0, 20.0, &[bold(label, ACCENT)]));
            row.put(20.0, 3.5, &setter.text(9.0, WIDTH - 60.0, &[plain(&chapter.title, INK)]));
            let page = setter.fonts.paragraph(9.0, &[plain(&(start.page + 1).to_string(), MUTED)]);
            row.put(0.0, 3.5, &page.set(WIDTH, Align::Right));
            row.rule(3.5, WIDTH, 0.4, FAINT);
            row.link(WIDTH, *start);
            blocks.push(Block::new(0.0, row));
        }
        blocks
    }
}

fn heading(setter: &mut Setter, title: &str) -> Block {
    let mut frame = setter.text(14.0, WIDTH, &[bold(title, INK)]);
    frame.rule(3.0, WIDTH, 1.2, INK);
    frame.bookmark(title, true);
    Block { needs: CHAPTER_ROOM, ..Block::leading(26.0, frame) }
}

/// As much of a text as fits at the foot of a page.
fn one_line(fonts: &mut Fonts, text: &str, room: f32) -> Frame {
    let mut letters: Vec<char> = text.replace('\n', " ").chars().collect();
    let mut line = fonts.paragraph(7.0, &[plain(&String::from_iter(&letters), MUTED)]);
    while line.extent().most > room {
        letters.truncate((letters.len() as f32 * room / line.extent().most) as usize);
        letters.pop();
        line = fonts.paragraph(7.0, &[plain(&format!("{}…", String::from_iter(&letters).trim_end()), MUTED)]);
    }
    line.set(room, Align::Left)
}

impl Setter {
    fn chapter(&mut self, title: &str, chapter: &Chapter) -> Result<Vec<Block>> {
        self.is_front = chapter.kind == ChapterKind::Front;
        let mut blocks = vec![match self.is_front {
            true => {
                let mut mark = Frame::default();
                mark.bookmark(title, true);
                Block::leading(0.0, mark)
            }
            false => heading(self, title),
        }];
        if !chapter.lead.is_empty() {
            blocks.push(Block::leading(7.0, self.text(self.size(), WIDTH, &[plain(&chapter.lead, INK)])));
        }
        for passage in &chapter.passages {
            let mut gap = if self.is_front { 10.0 } else { 15.0 };
            if chapter.shows_title_of(passage) {
                let mut title = self.text(if self.is_front { 10.0 } else { 11.0 }, WIDTH, &[bold(&passage.title, INK)]);
                title.bookmark(&passage.title, false);
                blocks.push(Block::leading(gap, title));
                gap = 1.5;
            }
            if !passage.lead.is_empty() {
                let lead = self.text(self.size() - 0.5, WIDTH, &[plain(&passage.lead, MUTED)]);
                blocks.push(Block::leading(gap.min(7.0), lead));
            }
            blocks.extend(self.elements(&passage.elements)?);
        }
        // A chapter's last words introduce nothing.
        blocks.last_mut().into_iter().for_each(|last| last.leads = false);
        self.is_front = false;
        Ok(blocks)
    }
}
