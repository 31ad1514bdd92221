//! All that it takes to extend the engine, beside the prelude: `use quadrille::plugin::*;`.
//!
//! A [`Plugin`] is given the [`Game`](crate::Game), and adds to it:
//!
//! | to add | call |
//! |---|---|
//! | systems at a named point of the tick | `add_systems`, with a [`Phase`] |
//! | a kind of file that the simulation reads | `add_importer`, with an [`Importer`] |
//! | a kind of file that only presentation needs | [`Assets::add_loader`](crate::Assets::add_loader) |
//! | the drawing of a component | [`GameDrawing::add_painter`] |
//! | the shape of its shadow | [`GameDrawing::add_shadow_caster`] |
//! | a part of `--check` | `add_check` |
//! | a flag of the command line | `add_flag`, with a [`Flag`] |
//! | a console command | `GameConsole::add_command` |
//! | a panel in the editor, with the `editor` feature | `GameEditor::add_panel` |
//!
//! The engine's own subsystems are here too, for [`App::empty`](crate::App::empty).

#[cfg(feature = "ai")]
pub use quadrille_ai::AiPlugin;
#[cfg(feature = "animation")]
pub use quadrille_animation::AnimationPlugin;
pub use quadrille_assets::{Disk, FileRead, FileStamp, ReloadLog, Reloads};
#[cfg(feature = "sounds")]
pub use quadrille_audio::AudioPlugin;
pub use quadrille_content::{Merge, MergeRules, Prefer};
pub use quadrille_draw::DrawPlugin;
pub use quadrille_draw::{
    Atlas, AtlasRegion, Cluster, DrawState, Drawn, GameDrawing, Glyph, Pen, ShadowOutline,
    StyleIndex, Texture, Typesetter, Viewpoint,
};
pub use quadrille_draw_list::{
    Batch, Depth, DrawPass, Orientation, Pixels, Quad, QuadStyle, ViewTransform,
};
pub use quadrille_ecs::reflect::ComponentType;
#[cfg(feature = "console")]
pub use quadrille_edit::{EditContext, GameConsole};
#[cfg(feature = "editor")]
pub use quadrille_editor::{GameEditor, egui};
#[cfg(feature = "render")]
pub use quadrille_images::ImagesPlugin;
#[cfg(feature = "import")]
pub use quadrille_import::ImportPlugin;
pub use quadrille_input::{Finger, TouchHandler};
#[cfg(feature = "ui")]
pub use quadrille_language::LanguagePlugin;
pub use quadrille_markup::{Marked, SpanStyle, TextSpan};
#[cfg(feature = "particles")]
pub use quadrille_particles::ParticlesPlugin;
#[cfg(feature = "physics")]
pub use quadrille_physics::PhysicsPlugin;
pub use quadrille_runtime::{
    Blame, Culprit, Drawer, Files, Flag, Importer, Join, Phase, Plugin, PollReason, Rollback,
    Session, TickKind, TickReadings,
};
#[cfg(feature = "ui")]
pub use quadrille_screens::ScreensPlugin;
#[cfg(feature = "render")]
pub use quadrille_shaders::ShadersPlugin;
pub use quadrille_space::MotionPlugin;
#[cfg(feature = "story")]
pub use quadrille_story::StoryPlugin;
#[cfg(feature = "text")]
pub use quadrille_text::TextPlugin;
#[cfg(feature = "tiles")]
pub use quadrille_tiles::TilesPlugin;
#[cfg(feature = "ui")]
pub use quadrille_ui::UiPlugin;
pub use quadrille_window::WindowPlugin;
