//! Spawns a level, map or prefab alone into a scratch world, a "draft", to see which entities and
//! values it produces.

use quadrille_ecs::reflect::KnownTypes;
use quadrille_ecs::value::to_value;
use quadrille_ecs::{Entity, Name, Result, World};
use quadrille_level::{
    Level, Prefabs, RefTarget, StoredType, collect_missing_paths, spawn_copy_with_classes,
    spawn_with_classes,
};

use crate::blueprint::Blueprint;

/// Entities, each with its class.
type Classes = Vec<(Entity, String)>;

/// A scratch world that holds one piece of content. It also has an empty placeholder entity at each
/// external path that the content refers to.
pub(crate) struct Draft {
    pub world: World,
    /// The content's own entities in the order written, each with its class.
    pub members: Vec<(Entity, String)>,
}

/// The entity at an absolute path, which is spawned empty if it is missing. `None` if a segment is
/// not a valid name.
fn placeholder(world: &mut World, path: &str) -> Option<Entity> {
    let mut place = None;
    for step in path.split('/').filter(|step| !step.is_empty()) {
        let found = match place {
            Some(parent) => world.tree().lookup_from(parent, step),
            None => world.tree().lookup(step),
        };
        place = Some(found.or_else(|| {
            Name::check(step).ok()?;
            let entity = world.spawn(());
            world.set_parent(entity, place).ok()?;
            world.set_name(entity, step).ok().map(|()| entity)
        })?);
    }
    place
}

impl Draft {
    /// Runs `spawn`, which returns the members, in an empty world with these prefabs. If it refers
    /// to entities outside, it runs again, with a placeholder at each path that `may_exist`.
    pub fn spawn(
        types: &KnownTypes,
        prefabs: &Prefabs,
        may_exist: &dyn Fn(&str) -> bool,
        spawn: &dyn Fn(&mut World) -> Result<Classes>,
    ) -> Result<Draft> {
        let new_world = || -> Result<World> {
            let mut world = types.new_world()?;
            world.insert_resource(prefabs.clone());
            Ok(world)
        };
        let mut world = new_world()?;
        let (mut members, missing) = collect_missing_paths(&mut world, spawn);
        if !missing.is_empty() {
            world = new_world()?;
            for path in missing.iter().filter(|path| may_exist(path)) {
                placeholder(&mut world, path);
            }
            members = spawn(&mut world);
        }
        world.remove_resource::<Prefabs>();
        members.map(|members| Draft { world, members })
    }

    pub fn of_level(types: &KnownTypes, prefabs: &Prefabs, level: &Level) -> Result<Draft> {
        Draft::spawn(types, prefabs, &|_| true, &|it| {
            spawn_with_classes(level, it)
        })
    }

    pub fn of_prefab(types: &KnownTypes, prefabs: &Prefabs, name: &str) -> Result<Draft> {
        Draft::spawn(types, prefabs, &|_| true, &|world| {
            spawn_copy_with_classes(world, name)
        })
    }

    /// The reverse of [`blueprint`](Self::blueprint).
    pub fn of_blueprint(types: &KnownTypes, mut blueprint: Blueprint) -> Result<Draft> {
        let mut world = types.new_world()?;
        let external_paths = blueprint.external_paths.iter();
        let external_paths =
            Vec::from_iter(external_paths.map(|path| placeholder(&mut world, path)));
        // The members' names must not clash with the placeholders'.
        let top = world.spawn(());
        let ids = Vec::from_iter(blueprint.entities.iter().map(|_| world.spawn(())));
        blueprint.renumber(|ref_target| match ref_target {
            RefTarget::Inside(place) => Some(ids[place]),
            RefTarget::Outside(number) => external_paths[number].or(Some(RefTarget::Dead.entity())),
            RefTarget::Dangling(_) | RefTarget::Dead => None,
        });
        let mut members = Vec::new();
        for (entity, &id) in blueprint.entities.into_iter().zip(&ids) {
            world.set_parent(id, entity.parent.map_or(top, |parent| ids[parent]))?;
            (entity.name).map_or(Ok(()), |name| world.set_name(id, &name))?;
            for (stored_type, mut value) in entity.components {
                stored_type.drop_dead_links(&world, &mut value);
                stored_type.put(&mut world, Some(id), &value)?;
            }
            members.push((id, entity.class));
        }
        for (stored_type, value) in &blueprint.resources {
            stored_type.put(&mut world, None, value)?;
        }
        Ok(Draft { world, members })
    }

    pub fn blueprint(&self) -> Result<Blueprint> {
        let resources = self.world.resource_values().into_iter();
        let resources =
            resources.map(|(kind, value)| Ok((StoredType::Resource(kind), to_value(&value)?)));
        Blueprint::capture(
            &self.world,
            &self.members,
            resources.collect::<Result<_>>()?,
        )
    }
}
