//! The editor as a person uses it: clicks, drags and keys through egui_kittest, on a small game
//! whose clock moves one tick in each frame.

mod console;
mod entities;
mod game;
mod inspector;
mod panels;
mod person;
mod reloading;
mod saving;
mod systems;
mod time;
mod viewport;
