//! What most programs need.

pub use crate::{
    Bundle, Changed, Children, Column, CommandQueue, Commands, Component, During, Either, Entered,
    Entity, Error, EventReader, EventWriter, Index, IntoSystems, Left, Local, Map, Mut, Name, Or,
    Parent, Query, Relations, Removed, Res, ResMut, Resource, Result, Rng, Schedule, Set, Sources,
    States, SystemParam, Targets, Transient, Tree, With, Without, World, component, data, event,
    relation, resource, state,
};
