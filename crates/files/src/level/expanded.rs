//! A level with its prefabs expanded but not spawned, whose values are read on demand. The editor's
//! saving and hot reload use it.
//!
//! There are no real entities, so a reference in such a value is a [`RefTarget`] encoded as an
//! `Entity`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};

use super::catalog::Catalog;
use super::plan::{PathTarget, Place, Plan};
use super::prefabs::Prefabs;
use super::read::{PathResolver, dead_reference};
use super::stored_type::StoredType;
use super::template::Templates;
use super::{Level, Sections, spawn};
use crate::asset_path::AssetPath;
use crate::json::{Fault, Node};

/// What an entity reference points to. It can be encoded as an `Entity`, to be stored in a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RefTarget {
    /// An entity of the level, by its number in [`ExpandedLevel::numbers`] or in a blueprint.
    Inside(usize),
    /// One of the [`ExternalPaths`].
    Outside(usize),
    /// A path that leads nowhere.
    Dangling(usize),
    Dead,
}

impl RefTarget {
    pub fn entity(self) -> Entity {
        let (kind, number) = match self {
            RefTarget::Inside(number) => (1, number as u32),
            RefTarget::Outside(number) => (2, number as u32),
            RefTarget::Dangling(number) => (3, number as u32),
            RefTarget::Dead => (1, u32::MAX),
        };
        Entity::from_bits(kind << 32 | u64::from(number)).expect("no kind is zero")
    }

    pub fn of(entity: Entity) -> RefTarget {
        match (entity.to_bits() >> 32, entity.to_bits() as u32) {
            (_, u32::MAX) => RefTarget::Dead,
            (1, number) => RefTarget::Inside(number as usize),
            (2, number) => RefTarget::Outside(number as usize),
            (_, number) => RefTarget::Dangling(number as usize),
        }
    }
}

/// The paths that lead out of a level, to entities that the world must have.
#[derive(Default)]
pub(super) struct ExternalPaths(RefCell<Vec<String>>);

impl ExternalPaths {
    pub fn ref_target(&self, path: &str) -> RefTarget {
        let mut paths = self.0.borrow_mut();
        let known = paths.iter().position(|known| known == path);
        RefTarget::Outside(known.unwrap_or_else(|| {
            paths.push(path.to_owned());
            paths.len() - 1
        }))
    }

    pub fn path(&self, number: usize) -> String {
        self.0.borrow()[number].clone()
    }
}

pub(super) struct ExpandedLevel<'t> {
    pub sections: Sections<'t>,
    pub plan: Plan<'t>,
    pub templates: Templates<'t>,
    pub resource_types: Catalog<ResourceType>,
    pub resources: Vec<(StoredType, Node<'t>)>,
    /// The number that references to each entity use: its index, unless the caller changes it.
    pub numbers: Vec<usize>,
    /// Whether the level has spaces inside its braces.
    pub is_padded: bool,
    folder: AssetPath,
}

impl<'t> ExpandedLevel<'t> {
    /// `extras` are entity objects that are planned after the level's own, and cannot be referred to.
    pub fn of(
        level: &'t Level,
        world: &World,
        stored: &'t Prefabs,
        extras: &[Node<'t>],
    ) -> Result<Self> {
        let sections = level.sections();
        let mut templates = Templates::new(Catalog::of(world), &sections, stored);
        let mut plan = Plan::with_objects();
        AssetPath::read_in(level.folder(), || {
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

    pub fn len(&self) -> usize {
        self.plan.entities.len()
    }

    /// Whether an object is among the level's entities, and not in a prefab.
    pub fn is_own(&self, object: Node) -> bool {
        (self.sections.entities).is_some_and(|entities| object.is_within(entities))
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.plan.entities[index].parent.map(|it| it as usize)
    }

    pub fn name(&self, index: usize) -> Option<String> {
        let name = self.plan.entities[index].name;
        name.map(|name| name.text().into_owned())
    }

    /// The children of each entity, and with `None` those at the top.
    pub fn children_by_parent(&self) -> HashMap<Option<usize>, Vec<usize>> {
        let mut children_by_parent = HashMap::<_, Vec<_>>::new();
        for index in 0..self.len() {
            children_by_parent
                .entry(self.parent(index))
                .or_default()
                .push(index);
        }
        children_by_parent
    }

    /// The components of an entity, or with `None` the resources, each with its layers.
    pub fn data(&self, holder: Option<usize>) -> Vec<(StoredType, &[Node<'t>])> {
        let Some(index) = holder else {
            let resources = self.resources.iter();
            return Vec::from_iter(resources.map(|(it, node)| (*it, std::slice::from_ref(node))));
        };
        let components = self.plan.components(index);
        let stored_type = |kind| StoredType::Component(self.templates.catalog.get(kind));
        Vec::from_iter(components.map(|(kind, layers)| (stored_type(kind), layers)))
    }

    /// The layers of one component or resource. Empty if the holder lacks it.
    pub fn layers(&self, holder: Option<usize>, stored_type: StoredType) -> &[Node<'t>] {
        let found = self.data(holder).into_iter().find(|it| it.0 == stored_type);
        found.map_or(&[], |(_, layers)| layers)
    }

    /// What these entity objects and their children write for each component.
    pub fn values_within(
        &self,
        objects: impl Iterator<Item = Node<'t>>,
    ) -> Vec<(StoredType, Node<'t>)> {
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
    ) -> Reader<'a> {
        Reader {
            plan: &self.plan,
            numbers: &self.numbers,
            folder: self.folder,
            external_paths,
            from: holder.map(|index| index as u32),
            dangling: None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    plan: &'a Plan<'a>,
    numbers: &'a [usize],
    folder: AssetPath,
    external_paths: &'a ExternalPaths,
    from: Place,
    /// `Some` if unresolved paths are allowed, with their count so far.
    dangling: Option<Cell<usize>>,
}

impl Reader<'_> {
    pub fn read<'t>(
        &self,
        stored_type: StoredType,
        layers: &[Node<'t>],
    ) -> Result<Value, Fault<'t>> {
        let value = AssetPath::read_in(self.folder, || stored_type.read(layers, self));
        value.map_err(|fault| match self.from {
            Some(_) => fault.within(&format!("on `{}`", self.plan.path(self.from))),
            None => fault.within("among the resources"),
        })
    }

    /// A reader that accepts unresolved entity paths.
    pub fn lenient(&self) -> Self {
        Reader {
            dangling: Some(Cell::new(0)),
            ..self.clone()
        }
    }
}

impl PathResolver for Reader<'_> {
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
