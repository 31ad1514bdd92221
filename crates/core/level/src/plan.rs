//! The flat list of entities that a level will spawn, with prefabs expanded, and the lookup of
//! entity paths in it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use quadrille_ecs::{Entity, World};
use quadrille_formats::json::{Fault, JsonNode};
use quadrille_formats::spelling::{hint, shown};

use crate::missing_paths;
use crate::read::{self, PathResolver};
use crate::template::{Template, segment};

/// An index into [`Plan::entities`], or `None` for the top of the level.
pub(crate) type Place = Option<u32>;

pub(crate) struct Planned<'t> {
    pub parent: Place,
    pub name: Option<JsonNode<'t>>,
    /// What it has under `is`.
    class: Option<JsonNode<'t>>,
    /// Its place among its siblings.
    position: u32,
    /// Where its part of `Plan::kinds` and `Plan::layers` ends.
    end: u32,
}

#[derive(Default)]
pub(crate) struct Plan<'t> {
    /// Each parent comes before its children.
    pub entities: Vec<Planned<'t>>,
    /// For each of `layers`, the component's index in the catalog.
    kinds: Vec<u32>,
    /// The values written for each component of each entity, the overriding ones last.
    layers: Vec<JsonNode<'t>>,
    by_name: HashMap<(Place, Cow<'t, str>), u32>,
    by_position: OnceCell<HashMap<(Place, u32), u32>>,
    /// If they are wanted, the objects that were merged into each entity.
    objects: Option<Vec<Vec<JsonNode<'t>>>>,
}

/// Where a path leads.
pub(crate) enum PathTarget<'p> {
    Inside(u32),
    /// To this path from the top, among the entities that the world has already.
    Outside(&'p str),
}

/// Lists a template after its prefabs, in the order in which they override each other.
fn flatten<'a, 't>(template: &'a Template<'t>, into: &mut Vec<&'a Template<'t>>) {
    template.bases.iter().for_each(|base| flatten(base, into));
    into.push(template);
}

/// What makes two children the same one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'t> {
    Name(Cow<'t, str>),
    /// An unnamed child of a prefab that is reached by two routes.
    Written(*const Template<'t>),
}

impl<'t> Plan<'t> {
    pub fn with_objects() -> Self {
        Plan {
            objects: Some(Vec::new()),
            ..Plan::default()
        }
    }

    /// The JSON objects that were merged into an entity, the overriding ones last. The prefabs that
    /// it names are not included, but its entries among the `children` of prefabs are.
    pub fn objects(&self, index: usize) -> &[JsonNode<'t>] {
        self.objects.as_ref().map_or(&[], |all| &all[index])
    }

    /// Adds an entity at the top that no path from the top leads to.
    pub fn add_unreachable(&mut self, template: &Template<'t>) {
        let key = template.final_name().map(|name| (None, name.text()));
        let hidden = key.as_ref().and_then(|key| self.by_name.remove_entry(key));
        self.add_merged(&[template], None, usize::MAX);
        key.inspect(|key| _ = self.by_name.remove(key));
        self.by_name.extend(hidden);
    }

    /// Adds an entity at the top of the level, with all that is under it.
    pub fn add(
        &mut self,
        template: &Template<'t>,
        position: usize,
        at: JsonNode<'t>,
    ) -> Result<(), Fault<'t>> {
        if let Some(name) = template.final_name()
            && self.by_name.contains_key(&(None, name.text()))
        {
            return Err(at.fault(format!("two entities named `/{}`", name.shown())));
        }
        self.add_merged(&[template], None, position);
        Ok(())
    }

    fn add_merged(&mut self, merged: &[&Template<'t>], parent: Place, position: usize) {
        let mut stack = Vec::new();
        merged
            .iter()
            .for_each(|template| flatten(template, &mut stack));
        self.add_values(&stack);
        let index = self.entities.len() as u32;
        if let Some(objects) = &mut self.objects {
            objects.push(merged.iter().filter_map(|it| it.object).collect());
        }
        let name = merged[0].final_name();
        if let Some(name) = name {
            self.by_name.insert((parent, name.text()), index);
        }
        let (position, end) = (position as u32, self.layers.len() as u32);
        self.entities.push(Planned {
            parent,
            name,
            class: merged.iter().rev().find_map(|template| template.class),
            position,
            end,
        });

        let kept = stack
            .iter()
            .rposition(|layer| layer.drops_children)
            .unwrap_or(0);
        let mut children: Vec<Vec<&Template>> = Vec::new();
        let mut known = HashMap::new();
        for child in stack[kept..].iter().flat_map(|layer| &layer.children) {
            let name = child.final_name().map(|name| Identity::Name(name.text()));
            let position = *known
                .entry(name.unwrap_or(Identity::Written(child)))
                .or_insert(children.len());
            match children.get_mut(position) {
                Some(merged) => merged.push(child),
                None => children.push(vec![child]),
            }
        }
        for (position, merged) in children.iter().enumerate() {
            self.add_merged(merged, Some(index), position);
        }
    }

    fn add_values(&mut self, stack: &[&Template<'t>]) {
        let mut values: Vec<_> = stack
            .iter()
            .flat_map(|layer| &layer.values)
            .zip(0..)
            .collect();
        values.sort_by_key(|&(&(kind, _), _)| kind);
        let mut components: Vec<_> = values.chunk_by(|(a, _), (b, _)| a.0 == b.0).collect();
        // Of two components that exclude each other, the one written last must stay.
        components.sort_by_key(|written| written.last().map(|&(_, order): &(_, u32)| order));
        for written in components {
            let since_removal = written.rsplit(|((_, value), _)| value.is_none()).next();
            for &(&(kind, value), _) in since_removal.unwrap_or_default() {
                self.kinds.push(kind as u32);
                self.layers.extend(value);
            }
        }
    }

    /// An entity's components, each as its index in the catalog and its layers.
    pub fn components(&self, index: usize) -> impl Iterator<Item = (usize, &[JsonNode<'t>])> {
        let start = index
            .checked_sub(1)
            .map_or(0, |last| self.entities[last].end) as usize;
        let end = self.entities[index].end as usize;
        let mut layers = &self.layers[start..end];
        self.kinds[start..end]
            .chunk_by(|a, b| a == b)
            .map(move |kinds| {
                let (own, rest) = layers.split_at(kinds.len());
                layers = rest;
                (kinds[0] as usize, own)
            })
    }

    /// The prefabs that an entity names, as they are written.
    pub fn class(&self, index: usize) -> String {
        (self.entities[index].class).map_or_else(String::new, JsonNode::compact)
    }

    /// Gives the entity that was spawned for each place its class.
    pub fn with_classes(&self, entities: Vec<Entity>) -> Vec<(Entity, String)> {
        let classes = (0..entities.len()).map(|index| self.class(index));
        entities.into_iter().zip(classes).collect()
    }

    /// The path for a message.
    pub fn path(&self, place: Place) -> String {
        let Some(index) = place else {
            return String::new();
        };
        let entity = &self.entities[index as usize];
        let last = segment(entity.name, entity.position as usize);
        format!("{}/{last}", self.path(entity.parent))
    }

    fn child(&self, parent: Place, segment: &str) -> Option<u32> {
        let Some(position) = segment.strip_prefix('#') else {
            return self.by_name.get(&(parent, segment.into())).copied();
        };
        let places = || {
            self.entities
                .iter()
                .map(|entity| (entity.parent, entity.position))
        };
        let by_position = self.by_position.get_or_init(|| places().zip(0..).collect());
        by_position.get(&(parent, position.parse().ok()?)).copied()
    }

    /// Where `path` leads, or else the place and the segment at which it goes wrong.
    pub fn walk<'p>(&self, from: Place, path: &'p str) -> Result<PathTarget<'p>, (Place, &'p str)> {
        let mut place = from.filter(|_| !path.starts_with('/'));
        let mut rest = path.strip_prefix('/').unwrap_or(path);
        loop {
            let (segment, after) = rest
                .split_once('/')
                .map_or((rest, None), |(a, b)| (a, Some(b)));
            place = match (segment, place) {
                (".", _) => place,
                ("..", Some(index)) => self.entities[index as usize].parent,
                ("" | "..", _) => return Err((place, segment)),
                _ => match self.child(place, segment) {
                    Some(child) => Some(child),
                    None if place.is_none() && !segment.starts_with('#') => {
                        return Ok(PathTarget::Outside(rest));
                    }
                    None => return Err((place, segment)),
                },
            };
            match after {
                Some(after) => rest = after,
                None => return place.map(PathTarget::Inside).ok_or((None, "")),
            }
        }
    }

    /// The help line for the error that `place` has no child `segment`.
    pub fn hint(&self, place: Place, segment: &str) -> String {
        let named = |entity: &&Planned| entity.name.is_some_and(|name| name.text() == segment);
        if let Some(elsewhere) = self.entities.iter().find(named) {
            let parent = self.path(elsewhere.parent);
            return format!("\n  help: did you mean `{parent}/{}`?", shown(segment));
        }
        let siblings = self.by_name.keys().filter(|(parent, _)| *parent == place);
        hint(segment, siblings.map(|(_, name)| &**name))
    }
}

/// Resolves the references that are written on one entity, or in a resource.
pub(crate) struct PlanResolver<'a> {
    pub plan: &'a Plan<'a>,
    /// The id of each planned entity.
    pub ids: &'a [Entity],
    pub world: &'a World,
    pub from: Place,
}

impl PlanResolver<'_> {
    fn walk<'p>(&self, path: &'p str) -> Result<Entity, (Place, &'p str)> {
        match self.plan.walk(self.from, path)? {
            PathTarget::Inside(index) => Ok(self.ids[index as usize]),
            PathTarget::Outside(rest) => {
                let first = rest.split('/').next().unwrap_or(rest);
                missing_paths::find_outside(self.world, &format!("/{rest}")).ok_or((None, first))
            }
        }
    }
}

impl PathResolver for PlanResolver<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        read::dead_reference(path).or_else(|| self.walk(path).ok().map(Entity::to_bits))
    }

    fn hint(&self, path: &str) -> String {
        let wrong = self.walk(path).err();
        wrong.map_or_else(String::new, |(place, segment)| {
            self.plan.hint(place, segment)
        })
    }
}
