//! The tests of this crate, in one binary.

mod dump;
mod errors;
mod game;
mod hierarchy;
mod limits;
mod loading;
mod mutation;
mod prefabs;
mod rules;
mod saves;
mod schemas;
mod text;
mod writing;
