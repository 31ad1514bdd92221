//! Writes a world as a level that loads back to the same values.

use std::collections::HashMap;

use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::{ARRAY, OBJECT, push_key, push_list, push_string};

use crate::catalog::{Catalog, is_level_resource};
use crate::prefabs::{Prefabs, dumped_text};
use crate::read::DEAD;
use crate::sections::{MAX_DEPTH, VERSION};
use crate::value_writer::{ValueWriter, as_component, deeper};

/// The world as a level, in strict JSON that ends with a newline.
///
/// It has every resource, prefab and component that is not transient, and the entities' names
/// and children. Ids are not kept: a reference is written as a path. The paths of files are
/// written from the game's folder.
///
/// # Errors
///
/// If a type's `Serialize` fails, or the level would nest deeper than a level may.
pub fn dump(world: &World) -> Result<String> {
    let mut dump = Dump {
        world,
        catalog: Catalog::of(world),
        short_names: HashMap::new(),
        positions: HashMap::new(),
        dead: HashMap::new(),
    };
    let mut out = format!("{{\n  \"version\": {VERSION},\n  \"resources\": ");
    let written = dump.sections(&mut out);
    written.map_err(|error| Error::new(format!("cannot dump the world: {error}")))?;
    Ok(out + "\n}\n")
}

struct Dump<'w> {
    world: &'w World,
    catalog: Catalog<ComponentType>,
    short_names: HashMap<ComponentType, &'static str>,
    /// Entities' places among their siblings, noted when a path first needs one.
    positions: HashMap<Entity, usize>,
    /// A number for each dead entity that is referred to, so that they stay distinct.
    dead: HashMap<Entity, usize>,
}

/// A line of an entity object.
enum Line<'w> {
    Name(&'w str),
    Component(ComponentType, Result<Value>),
    Children(Vec<Entity>),
}

impl Dump<'_> {
    fn sections(&mut self, out: &mut String) -> Result {
        let catalog = Catalog::<ResourceType>::of(self.world);
        let mut resources = self.world.resource_values();
        resources.retain(|(kind, _)| is_level_resource(*kind));
        push_list(out, OBJECT, Some(2), resources, |out, (kind, value)| {
            push_key(out, catalog.short_name(kind));
            let value = to_value(&value).map_err(Error::from);
            let written = value.and_then(|value| self.value(out, &value, 2));
            written.map_err(|error| Error::new(format!("resource `{}`: {error}", kind.name())))
        })?;
        if let Ok(prefabs) = self.world.resource::<Prefabs>() {
            out.push_str(",\n  \"prefabs\": ");
            push_list(
                out,
                OBJECT,
                Some(2),
                prefabs.names(),
                |out, name| -> Result {
                    push_key(out, name);
                    out.extend(prefabs.get(name).map(dumped_text));
                    Ok(())
                },
            )?;
        }
        out.push_str(",\n  \"entities\": ");
        self.entities(out, &self.children(None), 1)
    }

    /// With `None`, the entities that have no parent, in the order that they are drawn in.
    fn children(&self, parent: Option<Entity>) -> Vec<Entity> {
        let tree = self.world.tree();
        match parent {
            Some(parent) => tree.children(parent).collect(),
            None => self.world.roots_in_spawn_order(),
        }
    }

    fn entities(&mut self, out: &mut String, entities: &[Entity], depth: usize) -> Result {
        push_list(out, ARRAY, Some(depth + 1), entities, |out, &entity| {
            let blame =
                |error| Error::new(format!("`{}`: {error}", self.world.tree().path(entity)));
            let depth = deeper(depth).and_then(deeper).map_err(blame)?;
            self.entity(out, entity, depth)
        })
    }

    fn entity(&mut self, out: &mut String, entity: Entity, depth: usize) -> Result {
        let world = self.world;
        let components = world.values_of(entity).into_iter();
        let components = components
            .map(|(kind, value)| Line::Component(kind, to_value(&value).map_err(Error::from)));
        let children = Some(self.children(Some(entity))).filter(|children| !children.is_empty());
        let lines = world.tree().name(entity).map(Line::Name).into_iter();
        let lines = lines.chain(components).chain(children.map(Line::Children));
        push_list(out, OBJECT, Some(depth), lines, |out, line| match line {
            Line::Name(name) => {
                push_key(out, "name");
                push_string(out, name);
                Ok(())
            }
            Line::Component(kind, value) => {
                let written = value.and_then(|value| self.component(out, kind, value, depth));
                written.map_err(|error| {
                    Error::new(format!(
                        "`{}` on `{}`: {error}",
                        kind.name(),
                        world.tree().path(entity)
                    ))
                })
            }
            Line::Children(children) => {
                push_key(out, "children");
                self.entities(out, &children, depth)
            }
        })
    }

    fn component(
        &mut self,
        out: &mut String,
        kind: ComponentType,
        value: Value,
        depth: usize,
    ) -> Result {
        let short_name = self.short_names.entry(kind);
        push_key(
            out,
            short_name.or_insert_with(|| self.catalog.short_name(kind)),
        );
        self.value(out, &as_component(kind, value), depth)
    }

    fn value(&mut self, out: &mut String, value: &Value, depth: usize) -> Result {
        ValueWriter::exact(&mut |entity| self.path(entity)).value(out, value, depth)
    }

    fn path(&mut self, entity: Entity) -> String {
        let world = self.world;
        if !world.contains(entity) {
            let next = self.dead.len() + 1;
            return format!("{DEAD}{}", self.dead.entry(entity).or_insert(next));
        }
        // An entity further down than this fails the dump when its turn comes.
        let line = std::iter::successors(Some(entity), |&entity| world.tree().parent(entity))
            .take(MAX_DEPTH);
        let mut segments: Vec<String> = line.map(|entity| self.segment(entity)).collect();
        segments.reverse();
        format!("/{}", segments.join("/"))
    }

    fn segment(&mut self, entity: Entity) -> String {
        if let Some(name) = self.world.tree().name(entity) {
            return name.to_owned();
        }
        if !self.positions.contains_key(&entity) {
            let siblings = self.children(self.world.tree().parent(entity));
            self.positions.extend(siblings.into_iter().zip(0..));
        }
        format!("#{}", self.positions[&entity])
    }
}
