//! Filters entities by their components and their paths, for `find` and the editor's table.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_level::StoredType;

use super::words::{CommandWords, is_path, matches};

/// Words such as `Health !Flying /enemies/*`, all of which an entity must match.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntityFilter {
    /// The components that it has.
    pub with: Vec<ComponentType>,
    /// Those that it lacks.
    pub without: Vec<ComponentType>,
    /// What its path matches.
    pub glob: Option<String>,
}

impl EntityFilter {
    /// Reads a filter. The error for an unknown component has the nearest name.
    pub fn parse(world: &World, text: &str) -> Result<EntityFilter> {
        let (mut filter, mut words) = (EntityFilter::default(), CommandWords::of(text));
        while let Some(word) = words.next()? {
            match word.strip_prefix('!') {
                Some(name) => filter
                    .without
                    .push(StoredType::component_named(world, name)?),
                None if !is_path(&word) => {
                    filter.with.push(StoredType::component_named(world, &word)?)
                }
                None if filter.glob.is_none() => filter.glob = Some(word),
                None => return Err(Error::new("a filter has one path at most")),
            }
        }
        Ok(filter)
    }

    /// The entities that match, in slot order.
    pub fn entities(&self, world: &World) -> Vec<Entity> {
        let holders = world.matching(&self.with, &self.without);
        let Some(glob) = &self.glob else {
            return holders.iter_from(0).collect();
        };
        let mut found = matches(world, glob);
        found.retain(|&entity| holders.rank_of(entity).is_some());
        found
    }
}
