//! Filling pages with blocks, from top to bottom.

use std::{borrow::Cow, mem, rc::Rc};

use crate::frame::Frame;

/// A taller block may run over a page's end, if this much of it stays before that.
const TALL: f32 = 220.0;
const OPENING: f32 = 70.0;

pub struct Block {
    pub frame: Frame,
    /// The space above it, unless it opens a page.
    pub gap: f32,
    /// With less room than this it begins on a new page.
    pub needs: f32,
    /// Whether it must be on the page on which the next begins.
    pub leads: bool,
    /// Stands above it on each page that it opens.
    pub header: Option<Rc<Frame>>,
}

impl Block {
    pub fn new(gap: f32, frame: Frame) -> Self {
        let needs = if frame.height > TALL { OPENING } else { frame.height };
        Self { frame, gap, needs, leads: false, header: None }
    }

    pub fn leading(gap: f32, frame: Frame) -> Self {
        Self { leads: true, ..Self::new(gap, frame) }
    }
}

/// The room that the first block needs, with those that it leads.
fn needs(blocks: &[&Block]) -> f32 {
    match blocks {
        [first, rest @ ..] if first.leads && !rest.is_empty() && first.frame.height <= TALL => {
            first.needs.max(first.frame.height + rest[0].gap + needs(rest))
        }
        _ => blocks[0].needs,
    }
}

/// Gives at least one page, and none that is over `height`.
pub fn paginate<'a>(blocks: impl IntoIterator<Item = &'a Block>, height: f32) -> Vec<Frame> {
    let blocks: Vec<&Block> = blocks.into_iter().collect();
    let (mut pages, mut page) = (Vec::new(), Frame::default());
    for (at, block) in blocks.iter().enumerate() {
        let mut turn = |page: &mut Frame| {
            let header = block.header.as_deref().filter(|header| header.height < height / 2.0);
            pages.push(mem::replace(page, header.cloned().unwrap_or_default()));
        };
        let is_led = at > 0 && blocks[at - 1].leads && blocks[at - 1].frame.height <= TALL;
        let mut gap = if at == 0 { 0.0 } else { block.gap };
        if at > 0 && !is_led && page.height + gap + needs(&blocks[at..]) > height {
            turn(&mut page);
            gap = 0.0;
        }
        let mut frame = Cow::Borrowed(&block.frame);
        while page.height + gap + frame.height > height + 0.01 {
            let (head, rest) = frame.split(height - page.height - gap);
            page.append(0.0, gap, &head);
            turn(&mut page);
            (frame, gap) = (Cow::Owned(rest), 0.0);
        }
        page.append(0.0, gap, &frame);
    }
    pages.push(page);
    pages
}
