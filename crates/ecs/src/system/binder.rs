//! Binds a system's parameters to a world, which keeps their state under the system's key.

use super::Claims;
use crate::world::World;
use crate::world::reflect::{DataType, short_type_name};
use crate::world::system_state::StateKey;
use std::sync::Arc;

/// A system's parameters and the parts of its state, found by binding it to a scratch world.
#[derive(Default)]
pub struct StateLayout {
    /// The types of the parameters, with tuples and groups spread out.
    pub parameters: Vec<String>,
    /// The key of each part of its state, and the place of the parameter that has it.
    pub parts: Vec<(String, usize)>,
    /// For each part, its type if it is a local.
    pub locals: Vec<Option<&'static DataType>>,
}

pub struct Binder<'a> {
    pub(crate) world: &'a mut World,
    /// Whether the system takes turns, with `Either`, between inserting values and other things.
    pub(crate) edits_between_uses: bool,
    system: Arc<str>,
    saved: bool,
    parts: Vec<String>,
    /// The keys that the world has on record for the parts, in order. They take the place of numbering.
    pub(crate) recorded: &'a [(String, usize)],
    pub(crate) layout: Option<StateLayout>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(world: &'a mut World, system: String, claims: &Claims, saved: bool) -> Self {
        Self {
            world,
            edits_between_uses: claims.edit_between_uses(),
            system: system.into(),
            saved,
            parts: Vec::new(),
            recorded: &[],
            layout: None,
        }
    }

    /// Says that a parameter of this type is bound next.
    pub(crate) fn parameter(&mut self, ty: &str) -> &mut Self {
        if let Some(layout) = self.layout.as_mut().filter(|_| !ty.starts_with('(')) {
            let short = short_type_name(ty).replace("'_, ", "").replace("<'_>", "");
            layout.parameters.push(short);
        }
        self
    }

    /// The key of the next part of the system's state. With no record, parts of one name are
    /// numbered.
    pub(crate) fn key(&mut self, part: &str) -> StateKey {
        let earlier = self.parts.iter().filter(|other| *other == part).count();
        let key = match (self.recorded.get(self.parts.len()), earlier) {
            (Some((key, _)), _) => key.clone(),
            (None, 0) => part.to_owned(),
            (None, _) => format!("{part}#{}", earlier + 1),
        };
        self.parts.push(part.to_owned());
        if let Some(layout) = &mut self.layout {
            let parameter = layout.parameters.len().saturating_sub(1);
            layout.parts.push((key.clone(), parameter));
            layout.locals.push(None);
        }
        StateKey {
            system: self.system.clone(),
            part: key.into(),
            saved: self.saved,
        }
    }

    /// [`key`](Self::key), for a part that holds a `ty`.
    pub(super) fn local_key(&mut self, part: &str, ty: &'static DataType) -> StateKey {
        let key = self.key(part);
        if let Some(local) = self.layout.as_mut().and_then(|it| it.locals.last_mut()) {
            *local = Some(ty);
        }
        key
    }
}
