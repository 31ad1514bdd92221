//! A level with its prefabs expanded and no world to go into, whose values are read on demand.
//!
//! A reference in such a value is a stand-in: a handle that only says what the path led to.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};

use super::catalog::Catalog;
use super::datum::Datum;
use super::plan::{Found, Place, Plan};
use super::prefabs::Prefabs;
use super::read::{References, dead_reference};
use super::template::Templates;
use super::{Level, Sections, spawn};
use crate::AssetPath;
use crate::json::{Fault, Node};

/// What a reference leads to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standin {
    /// An entity of the level, by the number that the reader of the outline gave it.
    Inside(usize),
    /// One of the [`Outsiders`].
    Outside(usize),
    /// A path that leads nowhere.
    Dangling(usize),
    Dead,
}

impl Standin {
    pub fn entity(self) -> Entity {
        let (kind, number) = match self {
            Standin::Inside(number) => (1, number as u32),
            Standin::Outside(number) => (2, number as u32),
            Standin::Dangling(number) => (3, number as u32),
            Standin::Dead => (1, u32::MAX),
        };
        Entity::from_bits(kind << 32 | u64::from(number)).expect("no kind is zero")
    }

    pub fn of(entity: Entity) -> Standin {
        match (entity.to_bits() >> 32, entity.to_bits() as u32) {
            (_, u32::MAX) => Standin::Dead,
            (1, number) => Standin::Inside(number as usize),
            (2, number) => Standin::Outside(number as usize),
            (_, number) => Standin::Dangling(number as usize),
        }
    }
}

/// The paths that lead out of a level, to entities that the world must have.
#[derive(Default)]
pub(super) struct Outsiders(RefCell<Vec<String>>);

impl Outsiders {
    pub fn standin(&self, path: &str) -> Standin {
        let mut paths = self.0.borrow_mut();
        let known = paths.iter().position(|known| known == path);
        Standin::Outside(known.unwrap_or_else(|| {
            paths.push(path.to_owned());
            paths.len() - 1
        }))
    }

    pub fn path(&self, number: usize) -> String {
        self.0.borrow()[number].clone()
    }
}

pub(super) struct Outline<'t> {
    pub sections: Sections<'t>,
    pub plan: Plan<'t>,
    pub templates: Templates<'t>,
    pub resource_types: Catalog<ResourceType>,
    pub resources: Vec<(Datum, Node<'t>)>,
    /// The number of each entity's stand-in: its index, unless this is changed.
    pub numbers: Vec<usize>,
    /// Whether the level has spaces inside its braces.
    pub is_padded: bool,
    folder: AssetPath,
}

impl<'t> Outline<'t> {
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
            plan.add_aside(&templates.entity(extra, 0)?);
        }
        let mut resource_types = Catalog::<ResourceType>::of(world);
        let mut resources = Vec::new();
        for (key, value) in sections.resources() {
            let index = resource_types.find(key, false)?;
            let datum = Datum::Resource(resource_types.get(index));
            if resources.iter().any(|&(earlier, _)| earlier == datum) {
                return Err(key.repeated("resource").into());
            }
            value.check_all_keys()?;
            resources.push((datum, value));
        }
        Ok(Outline {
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
    pub fn families(&self) -> HashMap<Option<usize>, Vec<usize>> {
        let mut families = HashMap::<_, Vec<_>>::new();
        for index in 0..self.len() {
            families.entry(self.parent(index)).or_default().push(index);
        }
        families
    }

    /// The components of an entity, or with `None` the resources, each with its layers.
    pub fn data(&self, holder: Option<usize>) -> Vec<(Datum, &[Node<'t>])> {
        let Some(index) = holder else {
            let resources = self.resources.iter();
            return Vec::from_iter(resources.map(|(it, node)| (*it, std::slice::from_ref(node))));
        };
        let components = self.plan.components(index);
        let datum = |kind| Datum::Component(self.templates.catalog.get(kind));
        Vec::from_iter(components.map(|(kind, layers)| (datum(kind), layers)))
    }

    /// None if the holder lacks it.
    pub fn layers(&self, holder: Option<usize>, datum: Datum) -> &[Node<'t>] {
        let found = self.data(holder).into_iter().find(|it| it.0 == datum);
        found.map_or(&[], |(_, layers)| layers)
    }

    /// What these entity objects and their children write for each component.
    pub fn values_within(&self, objects: impl Iterator<Item = Node<'t>>) -> Vec<(Datum, Node<'t>)> {
        let (mut objects, mut values) = (Vec::from_iter(objects), Vec::new());
        while let Some(object) = objects.pop() {
            for (key, value) in object.entries() {
                if key.text().eq_ignore_ascii_case("children") {
                    objects.extend(value.items());
                } else if let Some(datum) = self.component_called(&key.text()).map(Datum::Component)
                {
                    values.push((datum, datum.layer(value)));
                }
            }
        }
        values
    }

    /// Whether `key` means this type.
    pub fn means(&self, key: &str, datum: Datum) -> bool {
        match datum {
            Datum::Component(kind) => self.component_called(key) == Some(kind),
            Datum::Resource(kind) => self.resource_types.called(key) == Some(kind),
        }
    }

    fn component_called(&self, key: &str) -> Option<ComponentType> {
        self.templates.catalog.called(key)
    }

    pub fn spelling(&self, datum: Datum) -> &'static str {
        match datum {
            Datum::Component(kind) => self.templates.catalog.spelling(kind),
            Datum::Resource(kind) => self.resource_types.spelling(kind),
        }
    }

    /// Reads the values of one entity, or with `None` the resources.
    pub fn reader<'a>(&'a self, holder: Option<usize>, outsiders: &'a Outsiders) -> Reader<'a> {
        Reader {
            plan: &self.plan,
            numbers: &self.numbers,
            folder: self.folder,
            outsiders,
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
    outsiders: &'a Outsiders,
    from: Place,
    /// If a path may lead nowhere, how many have.
    dangling: Option<Cell<usize>>,
}

impl Reader<'_> {
    pub fn read<'t>(&self, datum: Datum, layers: &[Node<'t>]) -> Result<Value, Fault<'t>> {
        let value = AssetPath::read_in(self.folder, || datum.read(layers, self));
        value.map_err(|fault| match self.from {
            Some(_) => fault.within(&format!("on `{}`", self.plan.path(self.from))),
            None => fault.within("among the resources"),
        })
    }

    /// One that takes a path that leads nowhere.
    pub fn lenient(&self) -> Self {
        Reader {
            dangling: Some(Cell::new(0)),
            ..self.clone()
        }
    }
}

impl References for Reader<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        if let Some(dead) = dead_reference(path) {
            return Some(dead);
        }
        let standin = match self.plan.walk(self.from, path) {
            Ok(Found::Inside(index)) => Standin::Inside(self.numbers[index as usize]),
            Ok(Found::Outside(rest)) => self.outsiders.standin(&format!("/{rest}")),
            Err(_) => {
                let count = self.dangling.as_ref()?;
                Standin::Dangling(count.replace(count.get() + 1))
            }
        };
        Some(standin.entity().to_bits())
    }

    fn hint(&self, path: &str) -> String {
        let wrong = self.plan.walk(self.from, path).err();
        wrong.map_or_else(String::new, |(place, step)| self.plan.hint(place, step))
    }
}
