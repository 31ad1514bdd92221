//! The plug-ins that this build has. Each is added by a call, since a linker may drop a crate that
//! nothing refers to, and its types with it.
#![allow(
    clippy::let_and_return,
    reason = "which line is the last depends on the features"
)]

use super::App;

/// Adds every subsystem.
pub(crate) fn add_all(app: App) -> App {
    let app = app.plugin(quadrille_space::MotionPlugin);
    let app = app.plugin(quadrille_draw::DrawPlugin);
    let app = app.plugin(quadrille_window::WindowPlugin);
    #[cfg(feature = "tiles")]
    let app = app.plugin(quadrille_tiles::TilesPlugin);
    #[cfg(feature = "animation")]
    let app = app.plugin(quadrille_animation::AnimationPlugin);
    #[cfg(feature = "particles")]
    let app = app.plugin(quadrille_particles::ParticlesPlugin);
    #[cfg(feature = "import")]
    let app = app.plugin(quadrille_import::ImportPlugin);
    #[cfg(feature = "ui")]
    let app = app.plugin(quadrille_screens::ScreensPlugin);
    #[cfg(feature = "story")]
    let app = app.plugin(quadrille_story::StoryPlugin);
    #[cfg(feature = "render")]
    let app = app.plugin(quadrille_images::ImagesPlugin);
    #[cfg(feature = "render")]
    let app = app.plugin(quadrille_shaders::ShadersPlugin);
    #[cfg(feature = "text")]
    let app = app.plugin(quadrille_text::TextPlugin);
    #[cfg(all(feature = "render", not(feature = "text")))]
    let app = app.set(super::no_text::warn_of_text);
    #[cfg(feature = "sounds")]
    let app = app.plugin(quadrille_audio::AudioPlugin);
    #[cfg(feature = "ai")]
    let app = app.plugin(quadrille_ai::AiPlugin);
    #[cfg(feature = "physics")]
    let app = app.plugin(quadrille_physics::PhysicsPlugin);
    app.resource(quadrille_level::LeftOut(LEFT_OUT.to_vec()))
}

/// The components and resources that this build lacks, and what a level that names one is told.
const LEFT_OUT: &[(&[&str], &str)] = &[
    #[cfg(not(feature = "physics"))]
    (
        &[
            "body",
            "bounce",
            "character",
            "collider",
            "collision_layers",
            "continuous",
            "damping",
            "density",
            "friction",
            "gravity",
            "gravity_scale",
            "joint",
            "one_way",
            "sensor",
            "upright",
        ],
        "it is a part of physics: add \"physics\" to the features of `quadrille` in Cargo.toml",
    ),
    #[cfg(not(feature = "story"))]
    (
        &["conversation", "sequence", "speech", "story_variables"],
        "it is a part of stories: add \"story\" to the features of `quadrille` in Cargo.toml",
    ),
];

/// Adds what only an interactive run needs: speakers, the editor and hot reload.
pub(crate) fn add_interactive(app: App) -> App {
    #[cfg(feature = "audio")]
    let app = app.plugin(quadrille_audio::SpeakersPlugin);
    #[cfg(feature = "editor")]
    let app = app.plugin(quadrille_editor::EditorPlugin);
    #[cfg(feature = "reload")]
    let app = app.plugin(quadrille_reload::ReloadPlugin);
    app
}

#[cfg(feature = "reload")]
pub(crate) use quadrille_reload::{resume, suspend};

/// Only a build that can reload answers `quadrille dev`.
#[cfg(not(feature = "reload"))]
pub(crate) fn resume(_: &mut quadrille_runtime::Game) -> quadrille_ecs::Result {
    Ok(())
}

#[cfg(not(feature = "reload"))]
pub(crate) use resume as suspend;
