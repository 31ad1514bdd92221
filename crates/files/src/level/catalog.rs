//! Resolves the type names written in a level to component and resource types, and finds the
//! shortest name to write for a type.

use std::collections::HashMap;

use quadrille_ecs::World;
use quadrille_ecs::reflect::{AnyComponent, AnyResource, ComponentType, ResourceType};
use quadrille_ecs::value::{Value, to_value};
use serde::Deserializer;

use super::SECTIONS;
use super::prefabs::Prefabs;
use crate::json::{Fault, Node, Tree};

const BUILT_IN: &str = "quadrille:";
/// The keys of an entity object that are not components.
pub(super) const ENTITY_KEYS: [&str; 3] = ["name", "is", "children"];

/// A type that a level can hold: implemented for component types and resource types.
pub(super) trait LevelType: Copy {
    type Any;
    const NOUN: &str;
    /// The other keys that may stand where this kind of type is written.
    const OTHER_KEYS: &[&str];
    /// The kind of type that may be written in this one's place by mistake.
    type Other: LevelType;
    /// Where in a level this kind of type is written.
    const PLACE: &str;

    fn all(world: &World) -> Vec<Self>;
    fn name(self) -> &'static str;
    fn rust_name(self) -> &'static str;
    fn is_transient(self) -> bool;
    fn schema(self) -> quadrille_ecs::schema::SchemaFn;
    fn deserialize<'de, D: Deserializer<'de>>(self, from: D) -> Result<Self::Any, D::Error>;
    fn capture(value: &Self::Any) -> Option<Value>;
}

macro_rules! impl_level_type {
    ($type:ty, $any:ty, $noun:literal, $other_keys:expr, $all:expr, $other:ty, $place:literal) => {
        impl LevelType for $type {
            type Any = $any;
            const NOUN: &str = $noun;
            const OTHER_KEYS: &[&str] = $other_keys;
            type Other = $other;
            const PLACE: &str = $place;

            fn all(world: &World) -> Vec<Self> {
                $all(world)
            }
            fn name(self) -> &'static str {
                <$type>::name(self)
            }
            fn rust_name(self) -> &'static str {
                <$type>::rust_name(self)
            }
            fn is_transient(self) -> bool {
                <$type>::is_transient(self)
            }
            fn schema(self) -> quadrille_ecs::schema::SchemaFn {
                <$type>::schema_fn(self)
            }
            fn deserialize<'de, D: Deserializer<'de>>(self, from: D) -> Result<$any, D::Error> {
                <$type>::deserialize(self, from)
            }
            fn capture(value: &$any) -> Option<Value> {
                to_value(&value.value()?).ok()
            }
        }
    };
}

impl_level_type!(
    ComponentType,
    AnyComponent,
    "component",
    &ENTITY_KEYS,
    World::component_types,
    ResourceType,
    "on an entity"
);
impl_level_type!(
    ResourceType,
    AnyResource,
    "resource",
    &[],
    level_resources,
    ComponentType,
    "under `resources`, at the top of the level"
);

/// Prefabs are kept in a resource, but a level has a section for them. A built-in whose name starts
/// with `_` is a subsystem's working state, which means nothing without the ids that a save keeps.
pub(super) fn is_level_resource(kind: ResourceType) -> bool {
    kind != ResourceType::of::<Prefabs>() && !kind.name().starts_with("quadrille:_")
}

fn level_resources(world: &World) -> Vec<ResourceType> {
    let mut types = world.resource_types();
    types.retain(|&kind| is_level_resource(kind));
    types
}

/// Whether two names differ only as `max_speed`, `MaxSpeed` and `MAX_SPEED` do.
pub(super) fn names_match_loosely(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|&c| c != '_')
            .flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// Which of `types` `name` could mean. The game's own come first, so a new built-in never changes
/// what an old level means.
pub(super) fn candidates<T: LevelType>(types: &[T], name: &str) -> Vec<usize> {
    let (name, groups): (_, &[bool]) = match name.split_at_checked(BUILT_IN.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(BUILT_IN) => (rest, &[true]),
        _ => (name, &[false, true]),
    };
    let matching = |built_in: bool, same: fn(&str, &str) -> bool| -> Vec<usize> {
        let fits = |&index: &usize| match types[index].name() {
            known if known.starts_with(BUILT_IN) => {
                built_in && same(&known[BUILT_IN.len()..], name)
            }
            known => !built_in && same(known, name),
        };
        (0..types.len()).filter(fits).collect()
    };
    let tests = [|a: &str, b: &str| a == b, names_match_loosely];
    let mut found = groups
        .iter()
        .flat_map(|&group| tests.map(|same| (group, same)));
    found
        .find_map(|(group, same)| Some(matching(group, same)).filter(|found| !found.is_empty()))
        .unwrap_or_default()
}

/// The types that a world knows.
pub(super) struct Catalog<T: LevelType> {
    types: Vec<T>,
    others: Vec<T::Other>,
    /// The index for each name that has been resolved, so that each is searched for once.
    name_cache: HashMap<String, usize>,
}

impl<T: LevelType> Catalog<T> {
    pub fn of(world: &World) -> Self {
        Catalog {
            types: T::all(world),
            others: T::Other::all(world),
            name_cache: HashMap::new(),
        }
    }

    pub fn get(&self, index: usize) -> T {
        self.types[index]
    }

    /// The index of the type that `key` names. `is_whole_file` says that the entity is the file's
    /// top-level object, where an unknown key may be a misspelt section.
    pub fn find<'t>(&mut self, key: Node<'t>, is_whole_file: bool) -> Result<usize, Fault<'t>> {
        let name = key.text();
        if let Some(&index) = self.name_cache.get(&*name) {
            return Ok(index);
        }
        let subject = || format!("{} `{}`", T::NOUN, key.shown());
        match candidates(&self.types, &name)[..] {
            [] => Err(self.unknown(key, is_whole_file)),
            [index] if self.types[index].is_transient() => {
                Err(key.fault(format!("a level cannot hold the transient {}", subject())))
            }
            [index] => {
                self.name_cache.insert(name.into_owned(), index);
                Ok(index)
            }
            [a, b, ..] => Err(key.fault(format!(
                "ambiguous {}\n  help: give `{}` or `{}` another `name = \"…\"`",
                subject(),
                self.types[a].rust_name(),
                self.types[b].rust_name(),
            ))),
        }
    }

    /// Like [`find`](Self::find), but returns `None` in place of an error.
    pub fn lookup(&self, name: &str) -> Option<T> {
        let known = self.name_cache.get(name).copied();
        let index = known.or_else(|| candidates(&self.types, name).first().copied())?;
        Some(self.types[index])
    }

    /// Whether a key of a saved prefab names a type that the program no longer has. A generic one may
    /// only be new to this world.
    pub fn is_removed_type(&self, key: &str) -> bool {
        let is_other_key = T::OTHER_KEYS.iter().any(|it| it.eq_ignore_ascii_case(key));
        !is_other_key && !key.contains('<') && self.lookup(key).is_none()
    }

    /// [`find`](Self::find), for a name that is in no file.
    pub fn named(mut self, name: &str) -> quadrille_ecs::Result<T> {
        let key = Tree::parse(String::new(), serde_json::to_string(name)?, 1)?;
        let found = self.find(key.root(), false);
        let index = found.map_err(|fault| quadrille_ecs::Error::new(fault.message))?;
        Ok(self.types[index])
    }

    /// The types that a level can hold, each with its [`short_name`](Self::short_name).
    pub fn with_short_names(&self) -> Vec<(&'static str, T)> {
        let is_meant = |&(name, kind): &(&str, T)| {
            !kind.is_transient() && candidates(&self.types, name).len() == 1
        };
        let all = self.types.iter().map(|&kind| (self.short_name(kind), kind));
        let mut all = Vec::from_iter(all.filter(is_meant));
        all.sort_by_key(|it| it.0);
        all
    }

    fn unknown<'t>(&self, key: Node<'t>, is_whole_file: bool) -> Fault<'t> {
        if !candidates(&self.others, &key.text()).is_empty() {
            let (name, noun, place) = (key.shown(), T::Other::NOUN, T::Other::PLACE);
            let wanted = T::NOUN;
            return key.fault(format!(
                "unknown {wanted} `{name}`\n  help: it is a {noun}, so write it {place}"
            ));
        }
        let qualified = key.text().contains(':');
        let types = self.types.iter().filter(|kind| !kind.is_transient());
        let names = types.map(|&kind| {
            if qualified {
                kind.name()
            } else {
                self.short_name(kind)
            }
        });
        let sections = SECTIONS.iter().filter(|_| is_whole_file);
        let keys = T::OTHER_KEYS.iter().chain(sections).copied();
        key.unknown(T::NOUN, names.chain(keys))
    }

    /// The shortest name that means `kind`.
    pub fn short_name(&self, kind: T) -> &'static str {
        let name = kind.name();
        let means_it = |short| matches!(candidates(&self.types, short)[..], [i] if self.types[i].name() == name);
        name.strip_prefix(BUILT_IN)
            .filter(|&short| means_it(short))
            .unwrap_or(name)
    }
}
