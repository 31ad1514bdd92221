//! Resolves the type names written in a level to component and resource types, and finds the
//! name to write for a type.
//!
//! A full name may start with a namespace: `quadrille:position` is built in, `weather:wind` is a
//! plug-in's, and `health` is the game's own. A level may leave the namespace out.

use std::collections::HashMap;

use quadrille_ecs::World;
use quadrille_ecs::reflect::{AnyComponent, AnyResource, ComponentType, ResourceType};
use quadrille_ecs::value::{Value, to_value};
use quadrille_formats::json::{Fault, JsonNode, JsonTree, json_string};
use quadrille_formats::spelling::quoted;
use serde::Deserializer;

use crate::left_out::LeftOut;
use crate::prefabs::Prefabs;
use crate::sections::SECTIONS;
use crate::type_names::{TypeOwner, split_namespace};

const BUILT_IN: &str = "quadrille:";
/// The keys of an entity object that are not components.
pub(crate) const ENTITY_KEYS: [&str; 3] = ["name", "is", "children"];

/// A type that a level can hold: implemented for component types and resource types.
pub(crate) trait LevelType: Copy {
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
pub(crate) fn is_level_resource(kind: ResourceType) -> bool {
    kind != ResourceType::of::<Prefabs>() && !kind.name().starts_with("quadrille:_")
}

fn level_resources(world: &World) -> Vec<ResourceType> {
    let mut types = world.resource_types();
    types.retain(|&kind| is_level_resource(kind));
    types
}

/// Whether two names differ only as `max_speed`, `MaxSpeed` and `MAX_SPEED` do.
pub(crate) fn names_match_loosely(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|&c| c != '_')
            .flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

fn without_namespace(name: &str) -> Option<&str> {
    split_namespace(name).map(|(_, short)| short)
}

/// Whether `key`, which has found the type called `name`, leaves out a plug-in's namespace.
pub(crate) fn is_short_for_plugin_type(key: &str, name: &str) -> bool {
    TypeOwner::of(name) == TypeOwner::Plugin && without_namespace(key).is_none()
}

/// Which of `types` `name` could mean. The game's own come first, then the built-in ones, then those
/// of plug-ins, so a new release or plug-in never takes a name from the game.
pub(crate) fn candidates<T: LevelType>(types: &[T], name: &str) -> Vec<usize> {
    /// Gives the part of a type's full name to compare, or `None` to pass the type over.
    type Group = fn(&str) -> Option<&str>;
    const IN_FULL: Group = |known| (!known.starts_with(BUILT_IN)).then_some(known);
    const BUILT_INS: Group = |known| known.strip_prefix(BUILT_IN);
    const PLUGINS: Group = |known| IN_FULL(known).and_then(without_namespace);

    let (name, groups): (_, &[Group]) = match name.split_at_checked(BUILT_IN.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(BUILT_IN) => (rest, &[BUILT_INS]),
        _ if without_namespace(name).is_some() => (name, &[IN_FULL, BUILT_INS]),
        _ => (name, &[IN_FULL, BUILT_INS, PLUGINS]),
    };
    let matching = |group: Group, same: fn(&str, &str) -> bool| -> Vec<usize> {
        let fits = |&index: &usize| group(types[index].name()).is_some_and(|it| same(it, name));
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
pub(crate) struct Catalog<T: LevelType> {
    types: Vec<T>,
    others: Vec<T::Other>,
    left_out: LeftOut,
    /// The index for each name that has been resolved, so that each is searched for once.
    name_cache: HashMap<String, usize>,
}

impl<T: LevelType> Catalog<T> {
    pub fn of(world: &World) -> Self {
        Catalog {
            types: T::all(world),
            others: T::Other::all(world),
            left_out: world.find_resource().cloned().unwrap_or_default(),
            name_cache: HashMap::new(),
        }
    }

    pub fn get(&self, index: usize) -> T {
        self.types[index]
    }

    /// The index of the type that `key` names. `is_whole_file` says that the entity is the file's
    /// top-level object, where an unknown key may be a misspelt section.
    pub fn find<'t>(&mut self, key: JsonNode<'t>, is_whole_file: bool) -> Result<usize, Fault<'t>> {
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
            ref all @ [a, b, ..]
                if is_short_for_plugin_type(&name, self.types[a].name())
                    && self.types[a].name() != self.types[b].name() =>
            {
                let mut names = Vec::from_iter(all.iter().map(|&it| quoted(self.types[it].name())));
                names.sort();
                let (subject, names) = (subject(), names.join(" or "));
                Err(key.fault(format!("ambiguous {subject}\n  help: write {names}")))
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

    /// [`lookup`](Self::lookup), for a key of a stored prefab. Those name plug-ins' types in full, so a
    /// short name there meant some other type.
    pub fn lookup_stored(&self, key: &str) -> Option<T> {
        self.lookup(key)
            .filter(|kind| !is_short_for_plugin_type(key, kind.name()))
    }

    /// Whether a key of a saved prefab names a type that the program no longer has. A generic one may
    /// only be new to this world.
    pub fn is_removed_type(&self, key: &str) -> bool {
        let is_other_key = T::OTHER_KEYS.iter().any(|it| it.eq_ignore_ascii_case(key));
        !is_other_key && !key.contains('<') && self.lookup_stored(key).is_none()
    }

    /// [`find`](Self::find), for a name that is in no file.
    pub fn named(mut self, name: &str) -> quadrille_ecs::Result<T> {
        let key = JsonTree::parse(String::new(), json_string(name), 1)?;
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

    fn unknown<'t>(&self, key: JsonNode<'t>, is_whole_file: bool) -> Fault<'t> {
        if !candidates(&self.others, &key.text()).is_empty() {
            let (name, noun, place) = (key.shown(), T::Other::NOUN, T::Other::PLACE);
            let wanted = T::NOUN;
            return key.fault(format!(
                "unknown {wanted} `{name}`\n  help: it is a {noun}, so write it {place}"
            ));
        }
        let is_it =
            |name: &&str| names_match_loosely(name, key.text().trim_start_matches(BUILT_IN));
        if let Some((_, help)) = self.left_out.0.iter().find(|it| it.0.iter().any(is_it)) {
            let (noun, name) = (T::NOUN, key.shown());
            return key.fault(format!("unknown {noun} `{name}`\n  help: {help}"));
        }
        let qualified = key.text().contains(':');
        let types = self.types.iter().filter(|kind| !kind.is_transient());
        let names = types.map(|&kind| {
            let name = kind.name();
            let short =
                without_namespace(name).filter(|short| !qualified && self.means_only(short, kind));
            short.unwrap_or(name)
        });
        let sections = SECTIONS.iter().filter(|_| is_whole_file);
        let keys = T::OTHER_KEYS.iter().chain(sections).copied();
        key.unknown(T::NOUN, names.chain(keys))
    }

    pub fn means_only(&self, name: &str, kind: T) -> bool {
        matches!(candidates(&self.types, name)[..], [it] if self.types[it].name() == kind.name())
    }

    /// The name to write for `kind`. Only a built-in loses its namespace, since another plug-in could
    /// come to share a plug-in's short name.
    pub fn short_name(&self, kind: T) -> &'static str {
        let short = kind.name().strip_prefix(BUILT_IN);
        short
            .filter(|short| self.means_only(short, kind))
            .unwrap_or(kind.name())
    }
}
