//! A level with its prefabs expanded but not spawned, whose values are read on demand. The editor's
//! saving and hot reload use it.
//!
//! There are no real entities, so a reference in such a value is a [`RefTarget`] encoded as an
//! `Entity`.

use std::cell::Cell;
use std::collections::HashMap;

use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::json::{Fault, JsonNode};

use crate::catalog::Catalog;
use crate::level::{Level, sections_of};
use crate::plan::{PathTarget, Place, Plan};
use crate::prefabs::Prefabs;
use crate::read::{PathResolver, dead_reference};
use crate::ref_target::{ExternalPaths, RefTarget};
use crate::sections::Sections;
use crate::spawn;
use crate::stored_type::StoredType;
use crate::template::Templates;

/// A level with its prefabs expanded, but not spawned.
///
/// An entity is known by its index in the order written, each parent before its children. A value
/// comes in layers: what each prefab writes for it, then what the entity does.
pub struct ExpandedLevel<'t> {
    /// The level's parts, as written.
    pub sections: Sections<'t>,
    plan: Plan<'t>,
    templates: Templates<'t>,
    resource_types: Catalog<ResourceType>,
    /// Each resource that the level sets, with its value.
    pub resources: Vec<(StoredType, JsonNode<'t>)>,
    /// The number that references to each entity use: its index, unless the caller changes it.
    pub numbers: Vec<usize>,
    /// Whether the level has spaces inside its braces.
    pub is_padded: bool,
    folder: AssetPath,
}

impl<'t> ExpandedLevel<'t> {
    /// Expands `level` with the `stored` prefabs and the types of `world`. `extras` are entity objects
    /// that come after the level's own, and cannot be referred to.
    pub fn of(
        level: &'t Level,
        world: &World,
        stored: &'t Prefabs,
        extras: &[JsonNode<'t>],
    ) -> Result<Self> {
        let sections = sections_of(level);
        let mut templates = Templates::new(Catalog::of(world), &sections, stored);
        let mut plan = Plan::with_objects();
        asset_path::read_in(level.folder(), || {
            spawn::expand(&sections, &mut templates, &mut plan)
        })?;
        for &extra in extras {
            plan.add_unreachable(&templates.entity(extra, 0)?);
        }
        let mut resource_types = Catalog::<ResourceType>::of(world);
        let mut resources = Vec::new();
        for (key, value) in sections.resources() {
            let index = resource_types.find(key, false)?;
            let stored_type = StoredType::Resource(resource_types.get(index));
            if resources.iter().any(|&(earlier, _)| earlier == stored_type) {
                return Err(key.repeated("resource").into());
            }
            value.check_all_keys()?;
            resources.push((stored_type, value));
        }
        Ok(ExpandedLevel {
            numbers: (0..plan.entities.len()).collect(),
            sections,
            plan,
            templates,
            resource_types,
            resources,
            is_padded: level.text().contains("{ "),
            folder: level.folder(),
        })
    }

    /// How many entities it has, prefabs' children included.
    pub fn entity_count(&self) -> usize {
        self.plan.entities.len()
    }

    /// Whether an object is among the level's entities, and not in a prefab.
    pub fn is_own(&self, object: JsonNode) -> bool {
        (self.sections.entities).is_some_and(|entities| object.is_within(entities))
    }

    /// An entity's parent.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.plan.entities[index].parent.map(|it| it as usize)
    }

    /// An entity's name.
    pub fn name(&self, index: usize) -> Option<String> {
        let name = self.plan.entities[index].name;
        name.map(|name| name.text().into_owned())
    }

    /// An entity's class: the JSON that it has under `is`, or nothing.
    pub fn class(&self, index: usize) -> String {
        self.plan.class(index)
    }

    /// The JSON objects that were merged into an entity, the overriding ones last. The prefabs that
    /// it names are not included, but its entries among the `children` of prefabs are.
    pub fn objects(&self, index: usize) -> &[JsonNode<'t>] {
        self.plan.objects(index)
    }

    /// The entity of this level that a path from the top leads to.
    pub fn entity_at(&self, path: &str) -> Option<usize> {
        match self.plan.walk(None, path) {
            Ok(PathTarget::Inside(index)) => Some(index as usize),
            _ => None,
        }
    }

    /// The prefab of this name as it is written, in the level or else among the stored ones.
    pub fn prefab(&self, name: &str) -> Option<JsonNode<'t>> {
        self.templates.body(name)
    }

    /// The children of each entity, and with `None` those at the top.
    pub fn children_by_parent(&self) -> HashMap<Option<usize>, Vec<usize>> {
        let mut children_by_parent = HashMap::<_, Vec<_>>::new();
        for index in 0..self.entity_count() {
            children_by_parent
                .entry(self.parent(index))
                .or_default()
                .push(index);
        }
        children_by_parent
    }

    /// The components of an entity, or with `None` the resources, each with its layers.
    pub fn data(&self, holder: Option<usize>) -> Vec<(StoredType, &[JsonNode<'t>])> {
        let Some(index) = holder else {
            let resources = self.resources.iter();
            return Vec::from_iter(resources.map(|(it, node)| (*it, std::slice::from_ref(node))));
        };
        let components = self.plan.components(index);
        let stored_type = |kind| StoredType::Component(self.templates.catalog.get(kind));
        Vec::from_iter(components.map(|(kind, layers)| (stored_type(kind), layers)))
    }

    /// The layers of one component or resource. Empty if the holder lacks it.
    pub fn layers(&self, holder: Option<usize>, stored_type: StoredType) -> &[JsonNode<'t>] {
        let found = self.data(holder).into_iter().find(|it| it.0 == stored_type);
        found.map_or(&[], |(_, layers)| layers)
    }

    /// What these entity objects and their children write for each component.
    pub fn values_within(
        &self,
        objects: impl Iterator<Item = JsonNode<'t>>,
    ) -> Vec<(StoredType, JsonNode<'t>)> {
        let (mut objects, mut values) = (Vec::from_iter(objects), Vec::new());
        while let Some(object) = objects.pop() {
            for (key, value) in object.entries() {
                if key.text().eq_ignore_ascii_case("children") {
                    objects.extend(value.items());
                } else if let Some(stored_type) = self
                    .lookup_component(&key.text())
                    .map(StoredType::Component)
                {
                    values.push((stored_type, stored_type.layer(value)));
                }
            }
        }
        values
    }

    /// Whether `key` means this type.
    pub fn means(&self, key: &str, stored_type: StoredType) -> bool {
        match stored_type {
            StoredType::Component(kind) => self.lookup_component(key) == Some(kind),
            StoredType::Resource(kind) => self.resource_types.lookup(key) == Some(kind),
        }
    }

    fn lookup_component(&self, key: &str) -> Option<ComponentType> {
        self.templates.catalog.lookup(key)
    }

    /// The name to write for a type.
    pub fn short_name(&self, stored_type: StoredType) -> &'static str {
        match stored_type {
            StoredType::Component(kind) => self.templates.catalog.short_name(kind),
            StoredType::Resource(kind) => self.resource_types.short_name(kind),
        }
    }

    /// Reads the values of one entity, or with `None` the resources.
    pub fn reader<'a>(
        &'a self,
        holder: Option<usize>,
        external_paths: &'a ExternalPaths,
    ) -> ExpandedReader<'a> {
        ExpandedReader {
            plan: &self.plan,
            numbers: &self.numbers,
            folder: self.folder,
            external_paths,
            from: holder.map(|index| index as u32),
            dangling: None,
        }
    }
}

/// Reads the values of an [`ExpandedLevel`]. An entity reference becomes an encoded [`RefTarget`].
#[derive(Clone)]
pub struct ExpandedReader<'a> {
    plan: &'a Plan<'a>,
    numbers: &'a [usize],
    folder: AssetPath,
    external_paths: &'a ExternalPaths,
    from: Place,
    /// `Some` if unresolved paths are allowed, with their count so far.
    dangling: Option<Cell<usize>>,
}

impl ExpandedReader<'_> {
    /// Reads a value from its layers, of which there must be at least one.
    pub fn read<'t>(
        &self,
        stored_type: StoredType,
        layers: &[JsonNode<'t>],
    ) -> Result<Value, Fault<'t>> {
        let value = asset_path::read_in(self.folder, || stored_type.read(layers, self));
        value.map_err(|fault| match self.from {
            Some(_) => fault.within(&format!("on `{}`", self.plan.path(self.from))),
            None => fault.within("among the resources"),
        })
    }

    /// A reader that accepts unresolved entity paths.
    pub fn lenient(&self) -> Self {
        ExpandedReader {
            dangling: Some(Cell::new(0)),
            ..self.clone()
        }
    }
}

impl PathResolver for ExpandedReader<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        if let Some(dead) = dead_reference(path) {
            return Some(dead);
        }
        let ref_target = match self.plan.walk(self.from, path) {
            Ok(PathTarget::Inside(index)) => RefTarget::Inside(self.numbers[index as usize]),
            Ok(PathTarget::Outside(rest)) => self.external_paths.ref_target(&format!("/{rest}")),
            Err(_) => {
                let count = self.dangling.as_ref()?;
                RefTarget::Dangling(count.replace(count.get() + 1))
            }
        };
        Some(ref_target.entity().to_bits())
    }

    fn hint(&self, path: &str) -> String {
        let wrong = self.plan.walk(self.from, path).err();
        wrong.map_or_else(String::new, |(place, step)| self.plan.hint(place, step))
    }
}
