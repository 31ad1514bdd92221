//! Quadrille's game loop, time, input and spatial components. It knows nothing of GPUs or windows:
//! input comes in as plain data, and a picture goes out as a [`DrawList`].
//!
//! Games use these through the `quadrille` crate.

mod animation;
mod assets;
mod camera;
mod color;
mod draw;
mod exit;
mod game;
mod input;
pub mod math;
pub mod motion;
mod outside;
mod pacing;
mod particles;
mod past;
mod phase;
mod platform;
mod pose;
mod replay;
mod scenes;
mod spatial;
mod tiles;
mod time;

pub use animation::{
    Animation, AnimationEnded, Clip, Clips, Ease, Lifetime, Playback, Timer, TimerFired, Tween,
    TweenEnded,
};
pub use assets::{Asset, Assets, Embedded, Progress};
pub use camera::{Camera, CameraView, Resolution, Scaling, WindowSettings};
pub use color::Color;
pub use draw::{
    Align, Background, Blend, Brush, Draw, DrawList, Filter, FitBounds, Fonts, Hidden, Image,
    Layer, Light, Lighting, OnScreen, Parallax, Region, RegionName, Repeat, Shape, Sprite, Stroke,
    Teleported, Text, Tint, VAlign, YSort,
};
pub use exit::{Exit, exit_on_escape};
pub use game::{Game, GameSnapshot};
pub use input::{
    Action, Bindings, Control, Controls, Input, InputScript, Key, PlayerInput, Pressable,
};
pub use motion::{Acceleration, AngularVelocity, MaxSpeed, Velocity};
pub use outside::profile::Profile;
pub use outside::saves::{SaveOutcome, Saves, SlotInfo};
pub use particles::{Emitter, Particles};
pub use past::History;
pub use phase::*;
pub use platform::{Desktop, Platform};
pub use pose::{Pose, Poses};
pub use quadrille_files::AssetPath;
pub use replay::Replay;
pub use scenes::{InScene, Persistent, Scenes};
pub use spatial::{Anchor, Position, Rotation, Scale, Size};
pub use tiles::{
    Blocking, Properties, Stagger, Tile, TileGrid, TileKind, TileLayout, TileMap, TileOrder,
    TileSet, TileSheet,
};
pub use time::{FrameTime, Time};

// For the engine's other crates. `quadrille` does not pass these on, and any release may change them.
#[doc(hidden)]
pub use {
    assets::{FileRead, FileStamp, Files, Reloads},
    camera::{ScreenLayout, ViewTransform, Viewpoint},
    draw::{
        Atlas, AtlasRegion, Batch, DrawPass, Drawn, Glyph, Orientation, Pen, Pixels, Quad, Texture,
        TextureRegion, Typesetter, tinted,
    },
    game::{Blame, Culprit, LateStage, PollReason, Session},
    tiles::TileLook,
};
