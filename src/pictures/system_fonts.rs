//! The machine's own fonts, in which a PNG shows the letters that the embedded font lacks.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, OnceLock};

use resvg::usvg::FontData;
use resvg::usvg::fontdb::{Database, FaceInfo, ID, Style};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

/// Indexed when a picture first needs one.
pub(super) static SYSTEM_FONTS: LazyLock<SystemFonts> = LazyLock::new(SystemFonts::index);

pub(super) struct SystemFonts {
    database: Database,
    /// One face of each family, with its file once that has been read.
    faces: Vec<(ID, OnceLock<Option<FontData>>)>,
    /// The first face that has each letter.
    by_letter: HashMap<char, usize>,
    /// The faces that also have digits and punctuation.
    with_ascii: HashSet<usize>,
}

impl SystemFonts {
    fn index() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let mut candidates: Vec<_> = database.faces().collect();
        // The plainest faces come first, in an order that does not depend on the file system's.
        candidates.sort_by_key(|face| {
            (
                face.style != Style::Normal,
                face.weight.0.abs_diff(400),
                face.monospaced,
                &face.post_script_name,
            )
        });
        let mut families = HashSet::new();
        candidates.retain(|face| families.insert(face.families.first().map(|(name, _)| name)));

        let mut by_letter = HashMap::new();
        let mut with_ascii = HashSet::new();
        for (index, face) in candidates.iter().enumerate() {
            let letters = letters_of(&database, face);
            if (' '..='@').all(|letter| letters.contains(&letter)) {
                with_ascii.insert(index);
            }
            for letter in letters {
                by_letter.entry(letter).or_insert(index);
            }
        }
        let faces = candidates.iter().map(|face| (face.id, OnceLock::new())).collect();
        Self { database, faces, by_letter, with_ascii }
    }

    /// The number of a face that has this letter.
    pub(super) fn face_for(&self, letter: char) -> Option<usize> {
        self.by_letter.get(&letter).copied()
    }

    pub(super) fn has_ascii(&self, face: usize) -> bool {
        self.with_ascii.contains(&face)
    }

    pub(super) fn load(&self, face: usize) -> Option<FontData> {
        let (id, file) = self.faces.get(face)?;
        let read = || self.database.with_face_data(*id, |bytes, index| FontData::new(bytes.to_vec(), index));
        file.get_or_init(read).clone()
    }
}

/// The letters that the renderer can draw from a face: it knows outlines, and the colour bitmaps of emoji fonts.
fn letters_of(database: &Database, face: &FaceInfo) -> Vec<char> {
    let letters = database.with_face_data(face.id, |bytes, index| {
        let font = FontRef::from_index(bytes, index).ok()?;
        if font.outline_glyphs().format().is_none() && font.cbdt().is_err() {
            return None;
        }
        let mappings = font.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0);
        Some(mappings.filter_map(|(letter, _)| char::from_u32(letter)).collect())
    });
    letters.flatten().unwrap_or_default()
}
