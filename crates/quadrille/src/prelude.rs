//! What nearly every game needs: `use quadrille::prelude::*;`.

pub use glam::{Vec2, vec2};
pub use quadrille_ai::{
    Arrive, Flee, Gait, Grid, Navigate, Paths, Radius, Seek, Separation, Steering, Walker, Wander,
};
pub use quadrille_app::{
    Acceleration, Action, Anchor, AngularVelocity, AssetPath, Assets, Background, Bindings, Color,
    Controls, Draw, Exit, Frame, FrameTime, Game, InScene, Input, Key, MaxSpeed, Persistent, Pose,
    Poses, Position, Profile, Rotation, SaveOutcome, Saves, Scale, Scenes, Size, Start, Teleported,
    Tick, Tile, TileMap, Time, Velocity, exit_on_escape, math, motion,
};
pub use quadrille_app::{
    Align, Blend, Camera, Filter, Hidden, Layer, Light, Lighting, OnScreen, Parallax, Region,
    Repeat, Resolution, Scaling, Shape, Sprite, Stroke, Text, Tint, VAlign, WindowSettings, YSort,
};
pub use quadrille_app::{
    Animation, AnimationEnded, Clip, Clips, Ease, Emitter, Lifetime, Particles, Playback, Timer,
    TimerFired, Tween, TweenEnded,
};
pub use quadrille_audio::{Listener, Mixer, Music, PlaySound, Sound, Volumes};
pub use quadrille_ecs::prelude::*;
pub use quadrille_files::SpawnPrefab;
pub use quadrille_import::Import;
#[cfg(feature = "physics")]
pub use quadrille_physics::{
    Body, Bounce, Character, Collider, CollisionLayers, ContactBegan, ContactEnded, Continuous,
    Damping, Density, Friction, Gravity, GravityScale, Joint, JointKind, OneWay, Physics,
    PhysicsOverlay, Sensor, Upright,
};
pub use quadrille_ui::{
    Adjusted, Bar, Button, Clicked, Dock, Label, Menu, Rebind, Side, Slider, Theme, Ui,
};

pub use crate::App;
