//! The PDF itself. It holds no date, so the same pages give the same bytes.

use std::collections::HashMap;

use cosmic_text::{
    LayoutGlyph, Weight,
    fontdb::{Database, ID},
};
use krilla::{
    Document,
    annotation::{LinkAnnotation, Target},
    destination::XyzDestination,
    error::KrillaError,
    geom::{Point, Rect, Transform},
    metadata::Metadata,
    outline::{Outline, OutlineNode},
    page::PageSettings,
    paint::{Fill, FillRule},
    surface::Surface,
    text::{Font, GlyphId, KrillaGlyph, Tag},
};
use whyso_core::{Error, Result, words::some_of};

use crate::{
    fonts::Fonts,
    frame::{Frame, Ink, Piece, Place, paint, rounded},
};

/// The width and height of A4.
pub const PAGE: (f32, f32) = (595.28, 841.89);

/// Fails if no font has one of the letters.
pub fn write(fonts: &Fonts, title: &str, pages: &[Frame]) -> Result<Vec<u8>> {
    require_letters(fonts)?;
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title(title.into()).language("en".into()).creator("Whyso".into()));
    let mut embedded = Embedded { all: fonts.system.db(), used: HashMap::new() };
    let mut chapters: Vec<OutlineNode> = Vec::new();
    let destination = |Place { page, y }| XyzDestination::new(page, Point::from_xy(0.0, (y - 12.0).max(0.0)));
    for (number, frame) in pages.iter().enumerate() {
        let mut page = document.start_page_with(PageSettings::from_wh(PAGE.0, PAGE.1).unwrap_or_default());
        let (mut surface, mut links) = (page.surface(), Vec::new());
        for piece in &frame.pieces {
            match &*piece.ink {
                Ink::Line { text, glyphs } => line(&mut surface, &mut embedded, piece, text, glyphs)?,
                Ink::Shape { path, fill, stroke } => {
                    let clip = rounded(0.0..PAGE.0, piece.span.clone(), 0.0).filter(|_| piece.is_cut);
                    clip.iter().for_each(|clip| surface.push_clip_path(clip, &FillRule::NonZero));
                    surface.push_transform(&Transform::from_translate(piece.x, piece.y));
                    surface.set_fill(fill.clone());
                    surface.set_stroke(stroke.clone());
                    surface.draw_path(path);
                    surface.pop();
                    clip.iter().for_each(|_| surface.pop());
                }
                Ink::Bookmark { title, is_chapter } => {
                    let node = OutlineNode::new(title.clone(), destination(Place { page: number, y: piece.y }));
                    match chapters.last_mut().filter(|_| !is_chapter) {
                        Some(chapter) => chapter.push_child(node),
                        None => chapters.push(node),
                    }
                }
                Ink::Link { width, to } => {
                    let area = Rect::from_ltrb(piece.x, piece.span.start, piece.x + width, piece.span.end);
                    links.extend(
                        area.map(|area| LinkAnnotation::new(area, Target::Destination(destination(*to).into()))),
                    );
                }
            }
        }
        surface.finish();
        links.into_iter().for_each(|link| page.add_annotation(link.into()));
    }
    let mut outline = Outline::new();
    chapters.into_iter().for_each(|chapter| outline.push_child(chapter));
    document.set_outline(outline);
    document.finish().map_err(|error| match error {
        KrillaError::Font(font, _) => {
            let id = embedded.used.iter().find(|(_, used)| **used == font).map(|((id, _), _)| *id);
            embedded.unfit(id)
        }
        error => Error::internal(format!("{error:?}")),
    })
}

fn require_letters(fonts: &Fonts) -> Result<()> {
    let letters = fonts.lacking.iter().filter(|letter| letter.is_alphabetic());
    let letters: Vec<String> = letters.map(|&letter| format!("{letter} (U+{:04X})", u32::from(letter))).collect();
    if letters.is_empty() {
        return Ok(());
    }
    Err(Error::unsupported(
        format!("The PDF was not written, since no font on this computer has {}.", some_of(&letters, 5)),
        "Install a font for that script, such as Noto (on Debian, fonts-noto-core or fonts-noto-cjk), or save the report as HTML.",
    ))
}

struct Embedded<'a> {
    all: &'a Database,
    used: HashMap<(ID, Weight), Font>,
}

impl Embedded<'_> {
    fn font(&mut self, id: ID, weight: Weight) -> Result<Font> {
        let read = |bytes: &[u8], index| {
            Font::new_variable(bytes.to_vec().into(), index, &[(Tag::new(b"wght"), weight.0.into())])
        };
        if let Some(font) = self.used.get(&(id, weight)) {
            return Ok(font.clone());
        }
        let font = self.all.with_face_data(id, read).flatten().ok_or_else(|| self.unfit(Some(id)))?;
        self.used.insert((id, weight), font.clone());
        Ok(font)
    }

    fn unfit(&self, id: Option<ID>) -> Error {
        let name = id.and_then(|id| self.all.face(id)).map_or("that is needed", |face| &face.post_script_name);
        Error::unsupported(
            format!("The font {name} can't be put in a PDF."),
            "Install Noto's font for the same script in its place, or save the report as HTML.",
        )
    }
}

fn line(
    surface: &mut Surface,
    embedded: &mut Embedded,
    piece: &Piece,
    text: &str,
    glyphs: &[LayoutGlyph],
) -> Result<()> {
    let look = |glyph: &LayoutGlyph| (glyph.font_id, glyph.font_weight, glyph.color_opt);
    surface.set_stroke(None);
    for run in glyphs.chunk_by(|a, b| look(a) == look(b)) {
        let ((id, weight, colour), size) = (look(&run[0]), run[0].font_size);
        let placed = run.iter().enumerate().map(|(at, glyph)| KrillaGlyph {
            glyph_id: GlyphId::new(glyph.glyph_id.into()),
            text_range: glyph.start..glyph.end,
            x_advance: run.get(at + 1).map_or(glyph.w, |next| next.x - glyph.x) / size,
            y_advance: 0.0,
            x_offset: glyph.x_offset,
            y_offset: glyph.y_offset,
            location: None,
        });
        surface.set_fill(Some(Fill { paint: paint(colour.map_or(0, |colour| colour.0)), ..Fill::default() }));
        let start = Point::from_xy(piece.x + run[0].x, piece.y);
        surface.draw_glyphs(start, &placed.collect::<Vec<_>>(), embedded.font(id, weight)?, text, size, false);
    }
    Ok(())
}
