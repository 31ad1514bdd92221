//! Loads font files, and builds the chain of fallback fonts for a text. The system's fonts are
//! never used, so a game looks the same everywhere.

use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{FontSystem, Stretch, Style, Weight};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use quadrille_ecs::{Error, Result};
use skrifa::FontRef;
use vello_cpu::peniko::{Blob, FontData};

use crate::coverage::Coverage;
use crate::pixel_grid::native_size;

pub(crate) const EXTENSIONS: &[&str] = &["ttf", "otf", "ttc"];

static BUILT_IN: LazyLock<[Arc<Font>; 2]> = LazyLock::new(|| {
    [UBUNTU_LIGHT, HACK_REGULAR]
        .map(|bytes| Arc::new(Font::of(Arc::new(bytes)).expect("the engine's fonts are sound")))
});

/// The first face of a file.
pub(crate) struct Font {
    face: FaceInfo,
    pub(crate) data: FontData,
    pub(crate) coverage: Coverage,
    /// For a pixel font, the size at which each of its squares is one pixel.
    pub(crate) native_size: Option<f32>,
}

impl Font {
    pub fn decode(bytes: Arc<[u8]>) -> Result<Self> {
        let cause = match &*bytes {
            [] => "the file is empty",
            [b'w', b'O', b'F', ..] => {
                "it is a web font\n  help: convert it to TrueType or OpenType"
            }
            _ => "cannot read it as a TrueType or OpenType font",
        };
        let length = bytes.len() as u64;
        let font = Self::of(Arc::new(bytes)).ok_or_else(|| Error::new(cause))?;
        // Tables are read only as glyphs need them, so a file that was cut short would draw nothing.
        let tables = font.tables().table_directory.table_records();
        match (tables.iter()).find(|it| u64::from(it.offset()) + u64::from(it.length()) > length) {
            Some(table) => Err(Error::new(format!(
                "the font is cut short in its `{}` table",
                table.tag()
            ))),
            None => Ok(font),
        }
    }

    fn of(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Option<Self> {
        let mut database = Database::new();
        let source = Source::Binary(Arc::clone(&bytes));
        let id = *database.load_font_source(source).first()?;
        let face = database.face(id)?.clone();
        cosmic_text::Font::new(&database, id, Weight::NORMAL)?;
        let data = FontData::new(Blob::new(bytes), face.index);
        let tables = FontRef::from_index(data.data.data(), face.index).ok()?;
        let (coverage, native_size) = (Coverage::of(&tables), native_size(&tables));
        Some(Self {
            face,
            data,
            coverage,
            native_size,
        })
    }

    pub(crate) fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(self.data.data.data(), self.data.index)
            .expect("it has been read before")
    }
}

/// A font of a chain.
pub(crate) struct ChainEntry {
    pub font: Arc<Font>,
    pub id: ID,
    /// The family name by which the shaper knows it, which is its rank in the chain.
    pub family: String,
    /// Whether it is the text's own font.
    pub is_own: bool,
}

impl ChainEntry {
    /// Whether it is there only for what the fonts of ordinary text lack.
    pub fn is_fallback(&self) -> bool {
        !self.is_own && self.font.coverage.is_fallback
    }
}

/// The family of the font that ordinary text takes first.
pub(crate) const PRIMARY_FAMILY: &str = "0";

/// The fonts that one text can use.
pub(crate) struct FontChain {
    /// The text's own font, those of the game, and then the engine's.
    pub entries: Vec<ChainEntry>,
    /// For a character that the font it was asked for lacks, this tries the fonts of ordinary text
    /// in order, and then the fallback fonts.
    pub system: FontSystem,
}

impl FontChain {
    /// With `has_own`, the first of `fonts` is the text's own. The last `spare` of them come after the engine's.
    pub fn new(fonts: &[Arc<Font>], has_own: bool, spare: usize) -> Self {
        let entry = |(place, font): (usize, &Arc<Font>)| ChainEntry {
            font: Arc::clone(font),
            id: ID::dummy(),
            family: String::new(),
            is_own: has_own && place == 0,
        };
        let (first, last) = fonts.split_at(fonts.len().saturating_sub(spare));
        let mut entries = Vec::from_iter(
            first
                .iter()
                .chain(&*BUILT_IN)
                .chain(last)
                .enumerate()
                .map(entry),
        );
        let mut ranked = Vec::from_iter(&mut entries);
        ranked.sort_by_key(|entry| entry.is_fallback());
        // The shaper ranks fonts by how well they match and then by when they were added, so all
        // are made to look alike.
        let mut database = Database::new();
        for (rank, entry) in ranked.into_iter().enumerate() {
            entry.family = rank.to_string();
            entry.id = database.push_face_info(FaceInfo {
                families: vec![(entry.family.clone(), Language::English_UnitedStates)],
                post_script_name: entry.family.clone(),
                style: Style::Normal,
                weight: Weight::NORMAL,
                stretch: Stretch::Normal,
                monospaced: false,
                ..entry.font.face.clone()
            });
        }
        let system = FontSystem::new_with_locale_and_db("en-US".into(), database);
        Self { entries, system }
    }

    pub fn font(&self, id: ID) -> Option<&Font> {
        let entry = self.entries.iter().find(|entry| entry.id == id)?;
        Some(&entry.font)
    }
}
