//! The library through its public API: a module for each concept, and random runs against plain
//! models in `model`.

// A system's parameters read best written out.
#![allow(clippy::type_complexity)]

mod allocation;
mod commands;
mod constraints;
mod copies;
mod declarations;
mod drops;
mod entities;
mod events;
mod inspection;
mod model;
mod observe;
mod parameters;
mod presentation;
mod queries;
mod reactions;
mod reflection;
mod relations;
mod rng;
mod rules;
mod schedules;
mod schemas;
mod sections;
mod settling;
mod snapshots;
mod states;
mod storages;
mod threads;
mod transfers;
mod tree;
mod undo;
mod write_checks;
