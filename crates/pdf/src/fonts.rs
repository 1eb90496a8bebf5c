//! Inter, which is built in, and the system's fonts for the characters that it lacks.

use std::{collections::BTreeSet, sync::Arc};

use cosmic_text::{
    AttrsList, FontSystem, ShapeLine, Shaping,
    fontdb::{Database, FaceInfo, Source},
    harfrust::{FontRef, Tag},
};

/// The built-in face goes by a name that no installed one has.
pub const FAMILY: &str = "Inter in Whyso";

/// Fixed, so that the user's settings change no file. It chooses among the regional forms of Han characters.
const LOCALE: &str = "ja";

pub struct Fonts {
    pub(crate) system: FontSystem,
    has_installed: bool,
    /// The characters that no font has.
    pub(crate) lacking: BTreeSet<char>,
}

impl Default for Fonts {
    fn default() -> Self {
        let system = FontSystem::new_with_locale_and_db(LOCALE.into(), built_in());
        Self { system, has_installed: false, lacking: BTreeSet::new() }
    }
}

impl Fonts {
    /// The symbols that were written as their code points, since no font has them.
    pub fn spelt_out(&self) -> impl Iterator<Item = char> {
        self.lacking.iter().copied().filter(|letter| !letter.is_alphabetic())
    }

    /// Also gives the characters that no font has. The system's fonts are not read until one is needed.
    pub(crate) fn shape(&mut self, line: &str, attributes: &AttrsList) -> (ShapeLine, Vec<char>) {
        let shaped = ShapeLine::new(&mut self.system, line, attributes, Shaping::Advanced, 4);
        let glyphs = shaped.spans.iter().flat_map(|span| &span.words).flat_map(|word| &word.glyphs);
        let clusters = glyphs.filter(|glyph| glyph.glyph_id == 0).filter_map(|glyph| line.get(glyph.start..glyph.end));
        let mut lacking: Vec<char> = clusters.flat_map(str::chars).collect();
        if !lacking.is_empty() && !self.has_installed {
            self.system = FontSystem::new_with_locale_and_db(LOCALE.into(), with_installed(built_in()));
            self.has_installed = true;
            return self.shape(line, attributes);
        }
        // A cluster may be a common letter under a rare mark.
        lacking.retain(|&letter| !letter.is_ascii());
        self.lacking.extend(&lacking);
        (shaped, lacking)
    }
}

fn built_in() -> Database {
    let (mut read, mut fonts) = (Database::new(), Database::new());
    read.load_font_source(Source::Binary(Arc::new(damascene_fonts_inter::INTER_VARIABLE)));
    for mut face in read.faces().cloned() {
        face.families.iter_mut().for_each(|(name, _)| *name = FAMILY.into());
        fonts.push_face_info(face);
    }
    fonts
}

/// In an order of their own, since that of a folder's files differs between machines. Those most like Inter lead.
fn with_installed(mut fonts: Database) -> Database {
    let mut installed = Database::new();
    installed.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = installed.faces().filter(|face| is_printable(&installed, face)).collect();
    faces.sort_by_cached_key(|face| {
        let name = face.post_script_name.to_lowercase();
        (!name.contains("sans") && !name.contains("gothic"), face.monospaced, !name.contains("jp"), name)
    });
    for face in faces {
        fonts.push_face_info(face.clone());
    }
    fonts
}

/// A font of bitmaps would leave blanks, and a last resort draws a box for anything.
fn is_printable(fonts: &Database, face: &FaceInfo) -> bool {
    let has_outlines = |bytes: &[u8], index: u32| {
        let has = |table: &[u8; 4]| {
            FontRef::from_index(bytes, index).is_ok_and(|font| font.table_data(Tag::new(table)).is_some())
        };
        [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has) && ![b"sbix", b"CBDT"].into_iter().any(has)
    };
    !face.post_script_name.contains("LastResort") && fonts.with_face_data(face.id, has_outlines) == Some(true)
}
