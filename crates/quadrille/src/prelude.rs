//! What nearly every game needs: `use quadrille::prelude::*;`.

#[doc(no_inline)]
pub use crate::ai::{
    Arrive, Flee, Gait, Grid, Navigate, Paths, Radius, Seek, Separation, Steering, Walker, Wander,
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
#[doc(no_inline)]
pub use crate::ui::{
    Adjusted, Bar, Button, Clicked, Dock, Label, Menu, Rebind, Side, Slider, Theme, Ui,
};
#[doc(no_inline)]
pub use crate::{
    Acceleration, Action, Align, Anchor, AngularVelocity, Animation, AnimationEnded, App,
    AssetPath, Assets, Background, Bindings, Blend, Camera, Clip, Clips, Color, Controls, Draw,
    Ease, Emitter, Exit, Filter, Frame, FrameTime, Game, Hidden, Import, InScene, Input, Key,
    Layer, Lifetime, Light, Lighting, Listener, MaxSpeed, Mixer, Music, OnScreen, Parallax,
    Particles, Persistent, PlaySound, Playback, Pose, Poses, Position, Profile, Region, Repeat,
    Resolution, Rotation, SaveOutcome, Saves, Scale, Scaling, Scenes, Shape, Size, Sound, Sprite,
    Start, Stroke, Teleported, Text, Tick, Tile, TileMap, Time, Timer, TimerFired, Tint, Tween,
    TweenEnded, VAlign, Velocity, Volumes, WindowSettings, YSort, exit_on_escape, math, motion,
};
#[doc(no_inline)]
pub use glam::{Vec2, vec2};
