//! Quadrille with each subsystem behind a cargo feature, and none on by default. The `quadrille`
//! crate is this one with `ai`, `animation`, `console`, `import`, `particles`, `sounds`, `tiles` and
//! `ui` always on, and has the documentation. To leave some of those out, depend on this one under
//! that name: `quadrille = { package = "quadrille-engine", features = ["ui", "window"] }`.
//!
//! ```
//! use quadrille_engine::plugin::MotionPlugin;
//! use quadrille_engine::prelude::*;
//!
//! let app = App::empty("Drift").plugin(MotionPlugin);
//! let mut game = app.spawn((Position::default(), Velocity::new(60.0, 0.0))).start()?;
//! game.run_ticks(30)?;
//! assert_eq!(game.world_mut().query::<&Position>().single()?.0.x, 30.0);
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "ai")]
pub mod ai;
mod app;
mod check;
mod cli;
mod crash;
pub mod effects;
pub mod files;
mod host;
#[cfg(feature = "ui")]
pub mod language;
pub mod local;
mod logging;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "physics")]
pub mod physics;
pub mod plugin;
pub mod prelude;
#[cfg(feature = "story")]
pub mod story;
pub mod text;
#[cfg(feature = "ui")]
pub mod ui;
pub mod window;

pub use app::App;
#[doc(hidden)]
pub use check::in_code::AssetMention;
pub use cli::command;
pub use glam;

// Named one by one, since only what is named here is promised to stay.
#[cfg(feature = "animation")]
pub use quadrille_animation::{
    Animation, AnimationEnded, Clip, Ease, Lifetime, Playback, Timer, TimerFired, TweenEnded,
};
pub use quadrille_assets::{Asset, Assets, Desktop, Embedded, Platform, Progress};
#[cfg(all(feature = "audio", not(target_family = "wasm")))]
pub use quadrille_audio::Microphone;
#[cfg(feature = "sounds")]
pub use quadrille_audio::{Listener, Mixer, Music, Sound, Volumes};
pub use quadrille_draw::{
    Align, Background, Blend, Brush, CameraView, Filter, FitBounds, Fonts, Hidden, Layer, Light,
    Lighting, OnScreen, Parallax, Region, RegionName, Repeat, Resolution, Scaling, Shape, Sprite,
    Stroke, Teleported, Text, Tint, VAlign, YSort,
};
pub use quadrille_draw_list::{Color, DrawList, Image};
pub use quadrille_ecs as ecs;
pub use quadrille_ecs::{Error, Result, namespace, serde};
pub use quadrille_formats::asset_path::AssetPath;
#[cfg(feature = "render")]
pub use quadrille_gpu::Picture;
#[cfg(feature = "import")]
pub use quadrille_import::{Import, Imported, MapOverride, Outline};
pub use quadrille_input::{
    Bindings, Control, Controls, Input, InputScript, Key, PlayerInput, Pressable, Touch,
    TouchPhase, Typed,
};
#[doc(hidden)]
pub use quadrille_macros::{tracked_files, untracked_files};
#[doc(inline)]
pub use quadrille_math as math;
#[cfg(feature = "particles")]
pub use quadrille_particles::{Emitter, Particles};
#[cfg(feature = "reload")]
#[doc(hidden)]
pub use quadrille_reload::read_embedded;
pub use quadrille_runtime::{
    Exit, Frame, FrameTime, GameSnapshot, History, InScene, Persistent, Phase, Profile, Replay,
    SaveOutcome, Saves, Scenes, SlotInfo, Start, Tick, Time, WindowSettings, exit_on_escape,
};
pub use quadrille_space::{
    Acceleration, Anchor, AngularVelocity, LayerNames, MaxSpeed, Pose, Poses, Position, Rotation,
    Scale, Size, Velocity, motion,
};
#[cfg(feature = "tiles")]
pub use quadrille_tiles::{
    Blocking, Properties, Stagger, TerrainRule, Tile, TileGrid, TileKind, TileLayout, TileLook,
    TileOrder, TileSet, TileSheet,
};

// These have their examples here, where `App` is. Rustdoc puts the item's own text after them.

/// Input by its meaning, and not by its key.
///
/// ```
/// # use quadrille::prelude::*;
/// const JUMP: Action = Action::new("jump", &[Key::Space, Key::PadSouth]);
///
/// let mut game = App::new("Jump").actions([JUMP]).start()?;
/// game.controls().press(Key::PadSouth);
/// game.tick()?;
/// assert!(game.world().resource::<Input>()?.pressed(JUMP));
/// # Ok::<(), Error>(())
/// ```
pub use quadrille_input::Action;

/// A view of the world.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = App::new("Follow").start()?;
/// let hero = game.world_mut().spawn(Position::new(900.0, 40.0));
/// let camera = game.world_mut().spawn(Camera::following(hero).with_zoom(2.0));
/// game.tick()?;
/// assert_eq!(game.world().get(camera), Some(&Position::new(900.0, 40.0)));
/// # Ok::<(), Error>(())
/// ```
pub use quadrille_draw::Camera;

/// A sprite's animations, by name.
///
/// ```
/// # use quadrille::prelude::*;
/// let clips = Clips::new([("walk", Clip::new(0..4, 10.0))]);
/// let mut game = App::new("Walk")
///     .spawn((Sprite::new("hero.png").with_grid(16, 16), clips))
///     .start()?;
/// game.run_ticks(15)?;
/// assert_eq!(game.world_mut().query::<&Sprite>().single()?.region, Region::Index(2));
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "animation")]
pub use quadrille_animation::Clips;

/// Drawing from code: a phase, and the system parameter that draws in it.
///
/// ```
/// # use quadrille::prelude::*;
/// fn halos(mut draw: Draw, things: Query<&Position>) {
///     for position in &things {
///         draw.circle(position.0, 12.0, Color::YELLOW);
///     }
/// }
///
/// let app = App::new("Halos").spawn(Position::new(50.0, 50.0));
/// let list = app.systems(Draw, halos).start()?.draw_still()?;
/// assert_eq!(list.draw_calls(), 1);
/// # Ok::<(), Error>(())
/// ```
pub use quadrille_draw::Draw;

/// What [`App::start`] returns.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = App::new("Drift")
///     .spawn((Position::default(), Velocity::new(60.0, 0.0)))
///     .start()?;
/// let start = game.snapshot()?;
/// game.run_ticks(10)?;
/// let end = game.checksum()?;
///
/// game.restore(&start)?;
/// game.run_ticks(10)?;
/// assert_eq!(game.checksum()?, end);
/// # Ok::<(), Error>(())
/// ```
pub use quadrille_runtime::Game;

/// A grid of tiles.
///
/// ```
/// # use quadrille::prelude::*;
/// use quadrille::glam::ivec2;
/// use quadrille::{Blocking, TileKind, TileLayout, TileSet};
///
/// let mut wall = TileKind::new(0);
/// (wall.symbol, wall.solid) = (Some('#'), true);
/// let tiles = TileSet::new(Vec::new(), vec![wall])?;
/// let map = TileMap::new(vec2(16.0, 16.0), TileLayout::Orthogonal, tiles)?
///     .with_rows(&["#..", "###"])?;
/// assert_eq!(map.blocking(ivec2(0, 1)), Blocking::Solid);
/// assert_eq!(map.blocking(ivec2(1, 1)), Blocking::Clear);
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "tiles")]
pub use quadrille_tiles::TileMap;

/// A gradual change to an entity.
///
/// ```
/// # use quadrille::prelude::*;
/// let slide = Tween::over(0.5).with_position(vec2(100.0, 0.0)).with_ease(Ease::OutBack);
/// let mut game = App::new("Slide").spawn((Position::default(), slide)).start()?;
/// game.run_ticks(30)?;
/// assert_eq!(game.world_mut().query::<&Position>().single()?.0.x, 100.0);
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "animation")]
pub use quadrille_animation::Tween;

/// A request for a sound.
///
/// ```
/// # use quadrille::prelude::*;
/// fn fire(input: Res<Input>, mut sounds: EventWriter<PlaySound>) {
///     if input.pressed(Key::Space) {
///         sounds.send(PlaySound::new("laser.wav").with_volume(0.5));
///     }
/// }
/// # App::new("").systems(Tick, fire).start()?.tick()?;
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "sounds")]
pub use quadrille_audio::PlaySound;

/// Names one of the game's files, so that `--check` checks it and `quadrille ship` ships it, even
/// if no level names it. A bad file is reported with this place in the code.
///
/// It gives back the path, from the game's folder, as a `&'static str`. So it goes wherever a path
/// does, and into a constant.
///
/// ```
/// use quadrille::{asset, prelude::*};
///
/// const CAVE: &str = asset!("assets/cave.json");
///
/// fn enter_cave(mut scenes: ResMut<Scenes>) {
///     scenes.switch(CAVE);
/// }
///
/// let bat = Sprite::new(asset!("assets/bat.png"));
/// assert_eq!(bat, Sprite::new("assets/bat.png"));
/// ```
#[macro_export]
macro_rules! asset {
    ($path:expr $(,)?) => {{
        #[cfg(not(target_family = "wasm"))]
        $crate::ecs::__private::inventory::submit! {
            $crate::AssetMention {
                path: $path,
                place: (::core::file!(), ::core::line!(), ::core::column!()),
            }
        }
        $path
    }};
}

/// Builds a folder or a file of the game's package into the executable, for [`App::embed`]. Each
/// file keeps its path from the package, and names that start with a dot are left out.
///
/// A development build, which has the `reload` feature and debug assertions, is not built again when
/// the files change. It reads them from the package as it starts, if that is on this machine.
#[macro_export]
macro_rules! embed {
    ($path:literal) => {
        $crate::embed_for_this_build!($path)
    };
}

#[cfg(not(feature = "reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! embed_for_this_build {
    ($path:literal) => {
        $crate::Embedded::new($crate::tracked_files!($path))
    };
}

#[cfg(feature = "reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! embed_for_this_build {
    ($path:literal) => {{
        #[cfg(not(debug_assertions))]
        let files = $crate::Embedded::new($crate::tracked_files!($path));
        #[cfg(debug_assertions)]
        let files = $crate::Embedded::new($crate::untracked_files!($path)).replaced_by(|| {
            let name = ::core::option_env!("CARGO_PKG_NAME")?;
            $crate::read_embedded(name, ::core::option_env!("CARGO_MANIFEST_DIR")?, $path)
        });
        files
    }};
}
