//! Reads sprite sheets: Aseprite's own files, and the JSON and XML atlases that Aseprite and
//! TexturePacker export. A sheet gives a `Sprite` its regions, and `Clips` its animations.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let sheet = r#"<TextureAtlas imagePath="ships.png">
//!     <SubTexture name="scout" x="0" y="0" width="16" height="8"/>
//! </TextureAtlas>"#;
//! std::fs::write(folder.path().join("ships.xml"), sheet)?;
//!
//! let mut game = quadrille_runtime::Game::new("Fleet");
//! game.add_plugin(quadrille_sheets::SheetsPlugin)?;
//! game.assets().set_folder(folder.path());
//! let atlas = game.assets().wait::<quadrille_draw::Atlas>("ships.xml")?;
//! assert_eq!(atlas.find("scout"), Some(0));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod aseprite;
mod check;
pub mod document;
mod exports;

use quadrille_animation::{AnimationPlugin, set_clip_reader};
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_runtime::{Game, Plugin};

pub use check::{check_image, is_sheet};
use document::{Warnings, parse};

/// Lets sprites and clips name Aseprite files and atlases.
pub struct SheetsPlugin;

impl Plugin for SheetsPlugin {
    const NAME: &str = "quadrille:sheets";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(AnimationPlugin)?;
        game.add_importer(check::SheetCheck);
        (game.assets()).add_loader("an atlas", aseprite::EXTENSIONS, |name, bytes| {
            if aseprite::is_aseprite(name) {
                return aseprite::read_atlas(name, &bytes);
            }
            parse(AssetPath::NONE, name, decode_text(name, &bytes)?, |root| {
                exports::read_atlas(root, name, &Warnings::default())
            })
        });
        set_clip_reader(game, |name, bytes| {
            if aseprite::is_aseprite(name) {
                return aseprite::read_clips(name, bytes);
            }
            parse(AssetPath::NONE, name, decode_text(name, bytes)?, |root| {
                exports::read_clips(root, &Warnings::default())
            })
        });
        Ok(())
    }
}
