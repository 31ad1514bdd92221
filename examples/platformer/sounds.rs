//! The sounds that the code plays.

use quadrille::asset;

pub const JUMP: &str = asset!("platformer/assets/sounds/jump.wav");
pub const LAND: &str = asset!("platformer/assets/sounds/land.wav");
pub const STOMP: &str = asset!("platformer/assets/sounds/stomp.wav");
pub const HURT: &str = asset!("platformer/assets/sounds/hurt.wav");
pub const SPLASH: &str = asset!("platformer/assets/sounds/splash.wav");
pub const COIN: &str = asset!("platformer/assets/sounds/coin.wav");
pub const HEART: &str = asset!("platformer/assets/sounds/heart.ogg");
pub const CHECKPOINT: &str = asset!("platformer/assets/sounds/checkpoint.ogg");
pub const GOAL: &str = asset!("platformer/assets/sounds/goal.ogg");

pub const ALL: [&str; 9] = [
    JUMP, LAND, STOMP, HURT, SPLASH, COIN, HEART, CHECKPOINT, GOAL,
];
