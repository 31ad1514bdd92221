//! The editor as a person uses it: clicks, drags and keys through egui_kittest, on a small game
//! whose clock moves one tick in each frame.

mod arranging;
mod assets;
mod console;
mod entities;
mod game;
mod inspector;
mod lost_work;
mod modes;
mod panels;
mod person;
mod prefabs;
mod random;
mod reloading;
mod saving;
mod studio;
mod systems;
mod tiles;
mod time;
mod viewport;
