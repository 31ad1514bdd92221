//! What nearly every game needs: `use quadrille::prelude::*;`.

#[cfg(feature = "import")]
#[doc(no_inline)]
pub use crate::Import;
#[cfg(feature = "ai")]
#[doc(no_inline)]
pub use crate::ai::{
    Arrive, Flee, Gait, Navigate, Paths, Seek, Separation, Steering, Walker, Wander,
};
#[doc(no_inline)]
pub use crate::ecs::prelude::*;
#[doc(no_inline)]
pub use crate::files::SpawnPrefab;
#[cfg(feature = "physics")]
#[doc(no_inline)]
pub use crate::physics::{
    Body, Bounce, Character, Collider, CollisionLayers, ContactBegan, ContactEnded, Continuous,
    Damping, Density, Friction, Gravity, GravityScale, Joint, JointKind, OneWay, Physics,
    PhysicsOverlay, Sensor, Upright,
};
#[cfg(feature = "ui")]
#[doc(no_inline)]
pub use crate::ui::{
    Adjusted, Bar, Button, Clicked, Dock, Label, Menu, Rebind, Side, Slider, Theme, TouchControl,
    TouchControls, Ui,
};
#[doc(no_inline)]
pub use crate::{
    Acceleration, Action, Align, Anchor, AngularVelocity, App, AssetPath, Assets, Background,
    Bindings, Blend, Camera, Color, Controls, Draw, Exit, Filter, Frame, FrameTime, Game, Hidden,
    InScene, Input, Key, Layer, Light, Lighting, MaxSpeed, OnScreen, Parallax, Persistent, Pose,
    Poses, Position, Profile, Region, Repeat, Resolution, Rotation, SaveOutcome, Saves, Scale,
    Scaling, Scenes, Shape, Size, Sprite, Start, Stroke, Teleported, Text, Tick, Time, Tint,
    TouchPhase, VAlign, Velocity, WindowSettings, YSort, exit_on_escape, math, motion,
};
#[cfg(feature = "animation")]
#[doc(no_inline)]
pub use crate::{
    Animation, AnimationEnded, Clip, Clips, Ease, Lifetime, Playback, Timer, TimerFired, Tween,
    TweenEnded,
};
#[cfg(feature = "particles")]
#[doc(no_inline)]
pub use crate::{Emitter, Particles};
#[cfg(feature = "sounds")]
#[doc(no_inline)]
pub use crate::{Listener, Mixer, Music, PlaySound, Sound, Volumes};
#[cfg(feature = "tiles")]
#[doc(no_inline)]
pub use crate::{Tile, TileMap};
#[doc(no_inline)]
pub use glam::{Vec2, vec2};
#[doc(no_inline)]
pub use quadrille_space::{Grid, Radius};
