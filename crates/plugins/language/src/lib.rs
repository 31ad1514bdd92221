//! Languages. A game's translations are Fluent files, `locales/TAG/*.ftl`, and any text can name one by its key. They
//! are looked up as the text is drawn, so each machine has its own language and no checksum depends on it.
//!
//! ```
//! use quadrille_assets::Embedded;
//! use quadrille_language::{Language, LanguagePlugin};
//! use quadrille_markup::Args;
//!
//! let mut game = quadrille_runtime::Game::new("Hello");
//! game.add_plugin(LanguagePlugin)?;
//! game.embed(Embedded::new(&[("locales/fr/main.ftl", b"greeting = Bonjour, { $name }")]));
//! game.draw_still()?;
//! let language = game.world().resource::<Language>()?;
//! assert_eq!(language.text("greeting", &Args::default().with("name", "Ada")), "Bonjour, Ada");
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod check;
mod files;
mod language;
mod translations;

use quadrille_draw::{DrawPlugin, TextMeasure, Wording};
use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Flag, Game, Phase, Plugin};
use quadrille_settings::KeptSettings;

pub use check::{KeyUse, check_keys};
pub use language::{Language, LanguageInfo};

/// Finds the game's languages, chooses the player's, and adds `--language`.
pub struct LanguagePlugin;

impl Plugin for LanguagePlugin {
    const NAME: &str = "quadrille:language";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(DrawPlugin)?;
        (game.assets()).add_loader("translations", &[files::EXTENSION], |name, bytes| {
            files::FluentFile::decode(name, &bytes)
        });
        game.transients_mut().resource_or_default::<Language>();
        game.transients_mut().resource_or_default::<Wording>();
        game.share_with_local::<Language>();
        game.keep_from_ticks::<Language>();
        KeptSettings::of(game).add::<Language>();
        let help = "Play in this language, whatever the system and the profile say";
        game.add_flag(Flag::with_value("language", "TAG", help, |game, tag| {
            language::follow(game.transients_mut())?;
            game.transients_mut().resource_mut::<Language>()?.force(tag)
        }))?;
        game.add_frame_hook(|game| {
            let has_host = KeptSettings::of(game).has_host();
            game.transients_mut()
                .resource_mut::<Language>()?
                .follow_system(has_host);
            Ok(())
        });
        game.add_local_hook(|game| {
            language::follow(game.transients_mut())?;
            TextMeasure::refresh(game.transients_mut());
            Ok(())
        });
        game.add_check(check::check_languages);
        game.add_problem_source(|game| {
            game.world()
                .find_resource()
                .map_or(Vec::new(), Language::problems)
        });
        game.add_systems(
            Phase::LATE_FRAME,
            language::publish.named("quadrille:language"),
        )
    }
}
