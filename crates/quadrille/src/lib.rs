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
//! | `net` | rollback multiplayer, on GGRS | on |
//! | `physics` | rigid bodies and characters, on rapier2d | on |
//! | `reload` | hot reload of files, and `quadrille dev` | on |
//! | `render` | `Picture` and `--screenshot`, on wgpu | on |
//! | `window` | `render`, and play in a desktop window, on winit | on |
//! | `gamepad` | `window`, and gamepads, on gilrs | on |
//! | `editor` | `reload`, `window`, and the editor on F1, on egui. A game that ships leaves it out | on |
//!
//! With `default-features = false` a game runs headless, and builds no GPU or window crate.

mod app;
mod cli;
mod crash;
mod logging;
mod subsystems;

pub use app::App;
#[doc(hidden)]
pub use cli::command;
pub use glam;
pub use quadrille_ai as ai;
#[doc(hidden)]
pub use quadrille_app::Quad;
// Named one by one: the rest of that crate is for the engine's own crates, and may change.
pub use quadrille_app::{
    Acceleration, Action, Align, Anchor, AngularVelocity, Animation, AnimationEnded, Asset,
    AssetPath, Assets, Background, Bindings, Blend, Blocking, Brush, Camera, CameraView, Clip,
    Clips, Color, Control, Controls, Desktop, Draw, DrawList, Ease, Embedded, Emitter, Exit,
    Filter, FitBounds, Fonts, Frame, FrameTime, Game, GameSnapshot, Hidden, History, Image,
    InScene, Input, InputScript, Key, Layer, Lifetime, Light, Lighting, MaxSpeed, OnScreen,
    Parallax, Particles, Persistent, Phase, Platform, Playback, PlayerInput, Pose, Poses, Position,
    Pressable, Profile, Progress, Properties, Region, RegionName, Repeat, Replay, Resolution,
    Rotation, SaveOutcome, Saves, Scale, Scaling, Scenes, Shape, Size, SlotInfo, Sprite, Stagger,
    Start, Stroke, Teleported, Text, Tick, Tile, TileGrid, TileKind, TileLayout, TileMap,
    TileOrder, TileSet, TileSheet, Time, Timer, TimerFired, Tint, Tween, TweenEnded, VAlign,
    Velocity, WindowSettings, YSort, exit_on_escape, math, motion,
};
#[cfg(feature = "audio")]
pub use quadrille_audio::Microphone;
pub use quadrille_audio::{Listener, Mixer, Music, PlaySound, Sound, Volumes};
pub use quadrille_ecs as ecs;
pub use quadrille_ecs::{Error, Result, serde};
#[doc(hidden)]
pub use quadrille_embed::files as embedded_files;
pub use quadrille_import::{Import, Imported, Outline};
#[cfg(feature = "net")]
pub use quadrille_net as net;
#[cfg(feature = "physics")]
pub use quadrille_physics as physics;
#[cfg(feature = "render")]
pub use quadrille_render::Picture;
pub use quadrille_ui as ui;

/// Levels and saves as files. A [`Level`](files::Level) goes into a world, and [`dump`](files::dump)
/// writes a world as one. A [`SaveFolder`](files::SaveFolder) keeps a game's saves by name.
pub mod files {
    pub use quadrille_files::{
        Level, Profile, SaveFolder, SaveForm, Slot, SpawnPrefab, decode_save, decode_text, dump,
        encode_save, named_files, read_save, write_save,
    };
}

/// Builds a folder or a file of the game's package into the executable, for [`App::embed`]. Each
/// file keeps its path from the package, and names that start with a dot are left out.
#[macro_export]
macro_rules! embed {
    ($path:literal) => {
        $crate::Embedded::new($crate::embedded_files!($path))
    };
}

/// What nearly every game needs: `use quadrille::prelude::*;`.
pub mod prelude {
    pub use glam::{Vec2, vec2};
    pub use quadrille_ai::{
        Arrive, Flee, Gait, Grid, Navigate, Paths, Radius, Seek, Separation, Steering, Walker,
        Wander,
    };
    pub use quadrille_app::{
        Acceleration, Action, Anchor, AngularVelocity, AssetPath, Assets, Background, Bindings,
        Color, Controls, Draw, Exit, Frame, FrameTime, Game, InScene, Input, Key, MaxSpeed,
        Persistent, Pose, Poses, Position, Profile, Rotation, SaveOutcome, Saves, Scale, Scenes,
        Size, Start, Teleported, Tick, Tile, TileMap, Time, Velocity, exit_on_escape, math, motion,
    };
    pub use quadrille_app::{
        Align, Blend, Camera, Filter, Hidden, Layer, Light, Lighting, OnScreen, Parallax, Region,
        Repeat, Resolution, Scaling, Shape, Sprite, Stroke, Text, Tint, VAlign, WindowSettings,
        YSort,
    };
    pub use quadrille_app::{
        Animation, AnimationEnded, Clip, Clips, Ease, Emitter, Lifetime, Particles, Playback,
        Timer, TimerFired, Tween, TweenEnded,
    };
    pub use quadrille_audio::{Listener, Mixer, Music, PlaySound, Sound, Volumes};
    pub use quadrille_ecs::prelude::*;
    pub use quadrille_files::SpawnPrefab;
    pub use quadrille_import::Import;
    #[cfg(feature = "physics")]
    pub use quadrille_physics::prelude::*;
    pub use quadrille_ui::{
        Adjusted, Bar, Button, Clicked, Dock, Label, Menu, Rebind, Side, Slider, Theme, Ui,
    };

    pub use crate::App;
}
