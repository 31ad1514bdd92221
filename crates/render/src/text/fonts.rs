//! Font files, and the chain of them that a text falls back along. The system's fonts are never
//! used, so a game looks the same everywhere.

use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{Database, FaceInfo, Language, Source};
use cosmic_text::{FontSystem, Stretch, Style, Weight};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use quadrille_ecs::{Error, Result};

pub(crate) const EXTENSIONS: &[&str] = &["ttf", "otf", "ttc"];

/// The family of a chain's first font.
pub(super) const FIRST: &str = "0";

static BUILT_IN: LazyLock<[Font; 2]> = LazyLock::new(|| {
    [UBUNTU_LIGHT, HACK_REGULAR].map(|bytes| {
        Font::of(Source::Binary(Arc::new(bytes))).expect("the engine's fonts are sound")
    })
});

/// The first face of a file.
pub(crate) struct Font(FaceInfo);

impl Font {
    pub fn decode(bytes: Arc<[u8]>) -> Result<Self> {
        let cause = match &*bytes {
            [] => "the file is empty",
            [b'w', b'O', b'F', ..] => {
                "it is a web font\n  help: convert it to TrueType or OpenType"
            }
            _ => "cannot read it as a TrueType or OpenType font",
        };
        let font = Self::of(Source::Binary(Arc::new(Arc::clone(&bytes))))
            .ok_or_else(|| Error::new(cause))?;
        // Tables are read only as glyphs need them, so a file that was cut short would draw nothing.
        let face = cosmic_text::skrifa::FontRef::from_index(&bytes, font.0.index)
            .map_err(|_| Error::new(cause))?;
        let tables = face.table_directory.table_records();
        match tables.iter().find(|table| {
            u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64
        }) {
            Some(table) => Err(Error::new(format!(
                "the font is cut short in its `{}` table",
                table.tag()
            ))),
            None => Ok(font),
        }
    }

    fn of(source: Source) -> Option<Self> {
        let mut database = Database::new();
        let id = *database.load_font_source(source).first()?;
        let face = database.face(id)?.clone();
        cosmic_text::Font::new(&database, id, Weight::NORMAL).map(|_| Self(face))
    }
}

/// A system that tries `fonts` in order and then the engine's. It ranks fonts by how well they
/// match and then by when they were added, so all are made to look alike.
pub(super) fn chain(fonts: &[Arc<Font>]) -> FontSystem {
    let mut database = Database::new();
    for (place, Font(face)) in fonts
        .iter()
        .map(|font| &**font)
        .chain(&*BUILT_IN)
        .enumerate()
    {
        database.push_face_info(FaceInfo {
            families: vec![(place.to_string(), Language::English_UnitedStates)],
            post_script_name: place.to_string(),
            style: Style::Normal,
            weight: Weight::NORMAL,
            stretch: Stretch::Normal,
            monospaced: false,
            ..face.clone()
        });
    }
    FontSystem::new_with_locale_and_db("en-US".into(), database)
}
