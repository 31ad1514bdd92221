//! A 2D game engine on an entity-component-system (ECS) library whose world is plain data.
//!
//! ```no_run
//! use quadrille::prelude::*;
//!
//! fn main() -> quadrille::Result {
//!     App::new("Red square")
//!         .spawn((Position::new(350.0, 250.0), Size::new(100.0, 100.0), Color::RED))
//!         .run()
//! }
//! ```
//!
//! Start at [`App`], which describes a game. [`Game`] is one that runs, and [`ecs`] has the world,
//! queries and systems.
//!
//! | cargo feature | gives | default |
//! |---|---|---|
//! | `audio` | sound, on kira | on |
//! | `command` | `new` and `dev` in the `quadrille` command. A game has no use for it | on |
//! | `net` | rollback multiplayer, on GGRS | on |
//! | `physics` | rigid bodies and characters, on rapier2d | on |
//! | `reload` | hot reload of files, and the game's side of `quadrille dev` | on |
//! | `render` | `Picture` and `--screenshot`, on wgpu | on |
//! | `window` | `render`, and play in a desktop window, on winit | on |
//! | `gamepad` | `window`, and gamepads, on gilrs | on |
//! | `editor` | `reload`, `window`, and the editor on F1, on egui. A game that ships leaves it out | on |
//!
//! With `default-features = false` a game runs headless, and builds no GPU or window crate.
//!
//! What these pages show is the API, and a program written against it keeps compiling in later
//! releases. Items that they hide are for the engine's own crates, and may change in any release.

pub mod ai;
mod app;
mod cli;
mod crash;
pub mod files;
mod logging;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "physics")]
pub mod physics;
pub mod prelude;
mod runners;
mod shutdown;
mod signals;
mod subsystems;
pub mod ui;

pub use app::App;
#[doc(hidden)]
pub use cli::command;
pub use glam;

#[doc(hidden)]
pub use quadrille_runtime::Quad;
// Named one by one: the rest of that crate is for the engine's own crates, and may change.
#[cfg(feature = "audio")]
pub use quadrille_audio::Microphone;
pub use quadrille_audio::{Listener, Mixer, Music, Sound, Volumes};
pub use quadrille_ecs as ecs;
pub use quadrille_ecs::{Error, Result, serde};
pub use quadrille_import::{Import, Imported, Outline};
#[doc(hidden)]
pub use quadrille_macros::{tracked_files, untracked_files};
#[cfg(feature = "reload")]
#[doc(hidden)]
pub use quadrille_reload::read_embedded;
pub use quadrille_runtime::{
    Acceleration, Align, Anchor, AngularVelocity, Animation, AnimationEnded, Asset, AssetPath,
    Assets, Background, Bindings, Blend, Blocking, Brush, CameraView, Clip, Color, Control,
    Controls, Desktop, DrawList, Ease, Embedded, Emitter, Exit, Filter, FitBounds, Fonts, Frame,
    FrameTime, GameSnapshot, Hidden, History, Image, InScene, Input, InputScript, Key, Layer,
    Lifetime, Light, Lighting, MaxSpeed, OnScreen, Parallax, Particles, Persistent, Phase,
    Platform, Playback, PlayerInput, Pose, Poses, Position, Pressable, Profile, Progress,
    Properties, Region, RegionName, Repeat, Replay, Resolution, Rotation, SaveOutcome, Saves,
    Scale, Scaling, Scenes, Shape, Size, SlotInfo, Sprite, Stagger, Start, Stroke, Teleported,
    Text, Tick, Tile, TileGrid, TileKind, TileLayout, TileOrder, TileSet, TileSheet, Time, Timer,
    TimerFired, Tint, TweenEnded, VAlign, Velocity, WindowSettings, YSort, exit_on_escape, math,
    motion,
};

#[cfg(feature = "render")]
pub use quadrille_gpu::Picture;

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
pub use quadrille_runtime::Action;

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
pub use quadrille_runtime::Camera;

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
pub use quadrille_runtime::Clips;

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
pub use quadrille_runtime::Draw;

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
pub use quadrille_runtime::TileMap;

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
pub use quadrille_runtime::Tween;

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
pub use quadrille_audio::PlaySound;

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
            $crate::read_embedded(::core::option_env!("CARGO_MANIFEST_DIR")?, $path)
        });
        files
    }};
}
