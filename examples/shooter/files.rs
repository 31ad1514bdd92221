//! The images, shaders and sounds that the code names. The levels and prefabs name the rest.

use quadrille::asset;

pub const FLAME: &str = asset!("shooter/assets/images/flame.png");
pub const LIGHTS: &str = asset!("shooter/assets/images/lights.png");
pub const NEBULA: &str = asset!("shooter/assets/images/nebula.png");
pub const POWER_UPS: &str = asset!("shooter/assets/images/power_ups.png");
pub const SHIPS: &str = asset!("shooter/assets/images/ships.png");
pub const SHOT: &str = asset!("shooter/assets/images/shot.png");
pub const STARS: &str = asset!("shooter/assets/images/stars.png");

pub const SHIELD_SHADER: &str = asset!("shooter/assets/shield.wgsl");

pub const BLAST: &str = asset!("shooter/assets/sounds/blast.ogg");
pub const BOLT: &str = asset!("shooter/assets/sounds/bolt.wav");
const CLICK: &str = asset!("shooter/assets/sounds/click.wav");
pub const GAME_OVER: &str = asset!("shooter/assets/sounds/game_over.ogg");
pub const HIT: &str = asset!("shooter/assets/sounds/hit.wav");
pub const LASER: &str = asset!("shooter/assets/sounds/laser.wav");
pub const POWER_UP: &str = asset!("shooter/assets/sounds/power_up.ogg");
pub const SHIELD: &str = asset!("shooter/assets/sounds/shield.wav");
pub const THRUST: &str = asset!("shooter/assets/sounds/thrust.wav");
pub const WAVE: &str = asset!("shooter/assets/sounds/wave.ogg");

/// Those that the title does not show, and that must not be late when they are first needed.
pub const PRELOADED: [&str; 12] = [
    SHIELD_SHADER,
    SHOT,
    FLAME,
    LIGHTS,
    POWER_UPS,
    CLICK,
    LASER,
    BOLT,
    HIT,
    SHIELD,
    THRUST,
    BLAST,
];
