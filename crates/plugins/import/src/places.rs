//! Tells an editor which thing of an imported map an entity is, so that it can write an override for it.

use quadrille_ecs::{Entity, World};

use crate::components::{Import, Imported};
use crate::map_override::{MapOverride, MapSources, join, split};

/// Where an entity is in an imported map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPlace {
    /// The entity that imports the map.
    pub holder: Entity,
    /// Its [path](MapOverride::path).
    pub path: String,
    /// The prefab that it is a copy of.
    pub prefab: Option<String>,
    id: Option<String>,
}

impl MapPlace {
    /// `None` for an entity that neither a map nor an override made. It is known only in a game that
    /// tracks its levels.
    pub fn of(world: &World, entity: Entity) -> Option<MapPlace> {
        let tree = world.tree();
        let mut chain = Vec::from_iter([entity].into_iter().chain(tree.ancestors(entity)));
        chain.truncate(
            1 + chain[1..]
                .iter()
                .position(|&it| world.has::<Imported>(it))?
                + 1,
        );
        let holder = chain.pop()?;
        let overrides = &world.get::<Import>(holder)?.overrides;
        let sources = &*world.get::<Imported>(holder)?.sources;
        let (mut path, mut prefab, mut is_in_copy) = (String::new(), None, false);
        for entity in chain.into_iter().rev() {
            path = path_below(world, entity, &path, overrides, sources);
            let added = overrides.iter().find(|it| it.new && it.path == path);
            let own = added
                .map(|it| &it.is)
                .or(sources.by_path.get(&path).map(|it| &it.prefab));
            // The children of a prefab's copy are not listed.
            prefab = own.or(is_in_copy.then_some(&None))?.clone();
            is_in_copy = prefab.is_some() || own.is_none();
        }
        let id = sources.by_path.get(&path).and_then(|it| it.id.clone());
        Some(MapPlace {
            holder,
            path,
            prefab,
            id,
        })
    }

    /// A name like `stem` for a new child of this one, which nothing in the map has or had.
    pub fn free_name(&self, world: &World, entity: Entity, stem: &str) -> String {
        let overrides = world
            .get::<Import>(self.holder)
            .map_or(&[][..], |it| &it.overrides);
        let sources = world
            .get::<Imported>(self.holder)
            .map(|it| &it.sources.by_path);
        let is_free = |name: &String| {
            let path = join(&self.path, name);
            world.tree().lookup_from(entity, name).is_none()
                && overrides.iter().all(|it| it.path != path)
                && sources.is_none_or(|it| !it.contains_key(&path))
        };
        let mut names = (1..).map(|number| format!("{stem}_{number}"));
        names.find(is_free).unwrap_or_default()
    }

    /// The override that adds a child of this name.
    pub fn new_child(&self, name: &str, prefab: Option<String>) -> MapOverride {
        let path = join(&self.path, name);
        MapOverride {
            path,
            new: true,
            is: prefab,
            ..MapOverride::default()
        }
    }

    /// Its override, which is added if there is none.
    pub fn override_in<'a>(&self, overrides: &'a mut Vec<MapOverride>) -> &'a mut MapOverride {
        let map = self.path.split('/').next();
        let is_its = |it: &MapOverride| match &it.id {
            Some(_) => it.id == self.id && it.path.split('/').next() == map,
            None => it.path == self.path,
        };
        let place = overrides.iter().position(is_its).unwrap_or_else(|| {
            let (path, id) = (self.path.clone(), self.id.clone());
            overrides.push(MapOverride {
                path,
                id,
                ..MapOverride::default()
            });
            overrides.len() - 1
        });
        &mut overrides[place]
    }

    /// Has the overrides leave it out. One that they had added leaves no trace, unless others need it.
    pub fn remove_in(&self, overrides: &mut Vec<MapOverride>) {
        let change = self.override_in(overrides);
        (change.removed, change.set, change.cells) = (true, Default::default(), Vec::new());
        let is_new = change.new;
        let is_within = |path: &str| {
            path.strip_prefix(&self.path)
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        let crosses = |it: &MapOverride| {
            it.parent
                .as_deref()
                .is_some_and(|to| is_within(to) != is_within(&it.path) && it.path != self.path)
        };
        if is_new && !overrides.iter().any(crosses) {
            overrides.retain(|it| !is_within(&it.path));
        }
    }
}

/// The path of an entity whose parent has the path `parent`.
fn path_below(
    world: &World,
    entity: Entity,
    parent: &str,
    overrides: &[MapOverride],
    sources: &MapSources,
) -> String {
    let tree = world.tree();
    let moved = overrides
        .iter()
        .filter(|it| it.removed || it.name.is_some() || it.parent.is_some());
    let mut moved = moved.filter_map(|it| Some((it, sources.path_of(it)?)));
    let Some(name) = tree.name(entity) else {
        let siblings = tree
            .parent(entity)
            .into_iter()
            .flat_map(|it| tree.children(it));
        let before = siblings
            .take_while(|&it| it != entity)
            .filter(|&it| tree.name(it).is_none());
        let paths = (0..).map(|number| join(parent, &format!("#{number}")));
        let mut left = paths.filter(|path| moved.clone().all(|it| it.1 != path));
        return left.nth(before.count()).unwrap_or_default();
    };
    let is_here = |(change, path): &(&MapOverride, &str)| {
        let (own_parent, own_name) = split(path);
        let place = (
            change.parent.as_deref().unwrap_or(own_parent),
            change.name.as_deref().unwrap_or(own_name),
        );
        !change.removed && place == (parent, name)
    };
    moved
        .find(is_here)
        .map_or_else(|| join(parent, name), |it| it.1.to_owned())
}
