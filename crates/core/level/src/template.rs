//! Checks an entity object and links it to the prefabs that it names, without expanding them.
//!
//! Each prefab is checked and measured once, so a cycle or an explosion is refused in time
//! linear in the file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use quadrille_ecs::Name;
use quadrille_ecs::reflect::ComponentType;
use quadrille_formats::json::{Fault, JsonKind, JsonNode};
use quadrille_formats::spelling::shown;
use quadrille_formats::text::MAX_BYTES;

use crate::catalog::{Catalog, ENTITY_KEYS, is_short_for_plugin_type};
use crate::prefabs::{Prefabs, Rewrites};
use crate::read;
use crate::sections::{MAX_DEPTH, Sections, is_set_aside};

/// How many entities prefabs may add to one level as children.
const MAX_ADDED_ENTITIES: u64 = 1_000_000;
/// What naming a prefab counts for beyond its text, so that empty ones are not free.
const BYTES_PER_USE: u64 = 32;

/// An entity object or a prefab, as written.
#[derive(Default)]
pub(crate) struct Template<'t> {
    pub object: Option<JsonNode<'t>>,
    /// Its own or its prefabs': a string, or `null` to have none.
    pub name: Option<JsonNode<'t>>,
    /// What it has under `is`.
    pub class: Option<JsonNode<'t>>,
    pub bases: Vec<Rc<Template<'t>>>,
    /// Each component's index in the catalog, with its value or `None` to remove it.
    pub values: Vec<(usize, Option<JsonNode<'t>>)>,
    pub children: Vec<Template<'t>>,
    /// `"children": null`
    pub drops_children: bool,
    /// What writing out its prefabs would add. For a prefab, its own text too.
    pub expansion: Expansion,
    /// The longest chain of prefabs and children below it.
    height: usize,
}

/// How many entities and bytes expanding prefabs adds, which is limited.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expansion {
    entities: u64,
    bytes: u64,
}

impl Expansion {
    /// Adds `more`, and reports an error at `at` if that passes a limit.
    pub fn add<'t>(&mut self, more: Expansion, at: JsonNode<'t>) -> Result<(), Fault<'t>> {
        self.entities += more.entities;
        self.bytes += more.bytes;
        let limit = if self.entities > MAX_ADDED_ENTITIES {
            format!("{MAX_ADDED_ENTITIES} entities")
        } else if self.bytes > MAX_BYTES {
            format!("{} MB", MAX_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(at.fault(format!("prefabs expand past the limit of {limit}")))
    }
}

/// One step of an entity's path: its name, or else its place among its siblings.
pub(crate) fn segment(name: Option<JsonNode>, position: usize) -> String {
    name.map_or_else(|| format!("#{position}"), JsonNode::shown)
}

/// A frame of the checker's stack. Frames are left in place after an error, to describe where it
/// was.
enum Step<'t> {
    Prefab(Cow<'t, str>),
    Entity(Option<JsonNode<'t>>, usize),
}

pub(crate) struct Templates<'t> {
    pub catalog: Catalog<ComponentType>,
    pub rewrites: Rewrites<'t>,
    /// The level's prefabs, which hide the world's.
    own: HashMap<Cow<'t, str>, JsonNode<'t>>,
    stored: &'t Prefabs,
    checked: HashMap<Cow<'t, str>, Rc<Template<'t>>>,
    stack: Vec<Step<'t>>,
    /// The entity that is the whole file, if one is.
    whole_file_entity: Option<JsonNode<'t>>,
}

/// What an entity object is part of.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Level,
    NewPrefab,
    StoredPrefab,
}

impl<'t> Templates<'t> {
    pub fn new(catalog: Catalog<ComponentType>, level: &Sections<'t>, stored: &'t Prefabs) -> Self {
        Templates {
            catalog,
            rewrites: Rewrites::default(),
            own: level
                .prefabs()
                .map(|(name, body)| (name.text(), body))
                .collect(),
            stored,
            checked: HashMap::new(),
            stack: Vec::new(),
            whole_file_entity: level.entities,
        }
    }

    pub fn has_prefabs(&self) -> bool {
        !self.own.is_empty() || self.stored.names().next().is_some()
    }

    /// The prefab of this name, as it is written.
    pub fn body(&self, name: &str) -> Option<JsonNode<'t>> {
        self.own.get(name).copied().or(self.stored.get(name))
    }

    /// Checks the entity that has this place among a level's top ones.
    pub fn entity(
        &mut self,
        node: JsonNode<'t>,
        position: usize,
    ) -> Result<Template<'t>, Fault<'t>> {
        let checked = self.member(node, position, Source::Level);
        checked.map_err(|fault| fault.within(&self.describe_location()))
    }

    /// Checks a prefab, even an unused one. An error in finding it is reported at `at`.
    pub fn prefab(
        &mut self,
        name: Cow<'t, str>,
        at: JsonNode<'t>,
    ) -> Result<Rc<Template<'t>>, Fault<'t>> {
        let checked = self.link(name, at);
        checked.map_err(|fault| fault.within(&self.describe_location()))
    }

    fn describe_location(&self) -> String {
        let mut path = Vec::new();
        for step in self.stack.iter().rev() {
            match step {
                Step::Entity(name, position) => path.insert(0, segment(*name, *position)),
                Step::Prefab(name) if path.is_empty() => {
                    return format!("in prefab `{}`", shown(name));
                }
                Step::Prefab(name) => {
                    return format!("on `{}` in prefab `{}`", path.join("/"), shown(name));
                }
            }
        }
        format!("on `/{}`", path.join("/"))
    }

    fn link(
        &mut self,
        name: Cow<'t, str>,
        at: JsonNode<'t>,
    ) -> Result<Rc<Template<'t>>, Fault<'t>> {
        if let Some(prefab) = self.checked.get(&name) {
            return Ok(prefab.clone());
        }
        let (body, source) = match (self.own.get(&name), self.stored.get(&name)) {
            (Some(&body), _) => (body, Source::NewPrefab),
            (_, Some(body)) => (body, Source::StoredPrefab),
            _ => {
                let own = self.own.keys().map(|name| &**name);
                return Err(at.unknown("prefab", own.chain(self.stored.names())));
            }
        };
        self.check_no_cycle(&name, at)?;
        self.stack.push(Step::Prefab(name.clone()));
        let mut prefab = self.object(body, source)?;
        let bytes = body.compact_size() + BYTES_PER_USE;
        prefab
            .expansion
            .add(Expansion { entities: 0, bytes }, body)?;
        self.stack.pop();
        Ok(self.checked.entry(name).or_insert(Rc::new(prefab)).clone())
    }

    fn check_no_cycle(&self, name: &str, at: JsonNode<'t>) -> Result<(), Fault<'t>> {
        let open = self.stack.iter().filter_map(|step| match step {
            Step::Prefab(open) => Some(&**open),
            Step::Entity(..) => None,
        });
        let cycle = open.skip_while(|&open| open != name).chain([name]);
        let cycle: Vec<String> = cycle.map(|name| format!("`{}`", shown(name))).collect();
        match cycle.len() {
            1 => Ok(()),
            _ => Err(at.fault(format!("a cycle of prefabs, {},", cycle.join(" → ")))),
        }
    }

    fn member(
        &mut self,
        node: JsonNode<'t>,
        position: usize,
        source: Source,
    ) -> Result<Template<'t>, Fault<'t>> {
        let is_name = |&(key, value): &(JsonNode, JsonNode)| {
            value.kind() == JsonKind::String && key.text().eq_ignore_ascii_case("name")
        };
        let name = node.entries().find(is_name).map(|(_, name)| name);
        let name = name
            .filter(|name| node.kind() == JsonKind::Object && Name::check(&name.text()).is_ok());
        self.stack.push(Step::Entity(name, position));
        let template = self.object(node, source)?;
        self.stack.pop();
        Ok(template)
    }

    fn object(&mut self, node: JsonNode<'t>, source: Source) -> Result<Template<'t>, Fault<'t>> {
        node.require(JsonKind::Object, "an object of components")?;
        let too_deep = || node.fault(format!("prefabs nest deeper than the limit of {MAX_DEPTH}"));
        // On the way down this bounds the stack. `height` also counts prefabs checked earlier.
        if self.stack.len() > MAX_DEPTH + 1 {
            return Err(too_deep());
        }
        let mut template = Template {
            object: Some(node),
            ..Template::default()
        };
        let mut seen = [false; ENTITY_KEYS.len()];
        for (key, value) in node.entries().filter(|it| !is_set_aside(it.0)) {
            let text = key.text();
            let Some(which) = ENTITY_KEYS
                .iter()
                .position(|key| key.eq_ignore_ascii_case(&text))
            else {
                self.component(&mut template, node, (key, value), source)?;
                continue;
            };
            if std::mem::replace(&mut seen[which], true) {
                return Err(key.repeated("key"));
            }
            match ENTITY_KEYS[which] {
                "name" => template.name = Some(checked_name(value)?),
                "is" => self.bases(&mut template, value)?,
                _ => self.children(&mut template, value, source)?,
            }
        }
        if template.height > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut inherited = template.bases.iter().rev().filter_map(|base| base.name);
        template.name = template.name.or(inherited.next());
        Ok(template)
    }

    fn component(
        &mut self,
        template: &mut Template<'t>,
        object: JsonNode<'t>,
        (key, value): (JsonNode<'t>, JsonNode<'t>),
        source: Source,
    ) -> Result<(), Fault<'t>> {
        let found = self
            .catalog
            .find(key, self.whole_file_entity == Some(object));
        let name = found.as_ref().ok().map(|&it| self.catalog.get(it).name());
        let is_short = |name: &&str| is_short_for_plugin_type(&key.text(), name);
        // The load has warned of a type that is gone.
        if source == Source::StoredPrefab
            && name.as_ref().is_none_or(is_short)
            && self.catalog.is_removed_type(&key.text())
        {
            return Ok(());
        }
        if source == Source::NewPrefab
            && let Some(name) = name.filter(is_short)
        {
            self.rewrites.full_names.insert(key, name);
        }
        let index = found?;
        if template.values.iter().any(|&(earlier, _)| earlier == index) {
            return Err(key.repeated("component"));
        }
        let kind = self.catalog.get(index);
        let value = match value.kind() {
            JsonKind::Null => None,
            JsonKind::Bool(false) if kind.is_tag() => None,
            _ => Some(read::inside_some(value).unwrap_or(value)),
        };
        if let Some(value) = value {
            read::check_keys(kind, value)?;
            // Nothing else would see a mistake in a value that is overridden or never used.
            if source == Source::NewPrefab {
                read::check_part(kind, value)?;
                self.rewrites.files.extend(read::files_in(kind, value));
            }
        }
        template.values.push((index, value));
        Ok(())
    }

    fn bases(&mut self, template: &mut Template<'t>, list: JsonNode<'t>) -> Result<(), Fault<'t>> {
        template.class = Some(list);
        let one = (list.kind() != JsonKind::Array).then_some(list);
        for name in one.into_iter().chain(list.items()) {
            name.require(JsonKind::String, "the name of a prefab")?;
            let base = self.link(name.text(), name)?;
            template.expansion.add(base.expansion, name)?;
            template.height = template.height.max(base.height + 1);
            template.bases.push(base);
        }
        Ok(())
    }

    fn children(
        &mut self,
        template: &mut Template<'t>,
        list: JsonNode<'t>,
        source: Source,
    ) -> Result<(), Fault<'t>> {
        if list.kind() == JsonKind::Null {
            template.drops_children = true;
            return Ok(());
        }
        let mut names = HashSet::new();
        for (position, node) in list
            .require(JsonKind::Array, "an array of children")?
            .items()
            .enumerate()
        {
            let child = self.member(node, position, source)?;
            if let Some(name) = child.final_name().filter(|name| !names.insert(name.text())) {
                return Err(node.fault(format!("two children named `{}`", name.shown())));
            }
            let mut expansion = child.expansion;
            expansion.entities += u64::from(source != Source::Level);
            template.expansion.add(expansion, node)?;
            template.height = template.height.max(child.height + 1);
            template.children.push(child);
        }
        Ok(())
    }
}

impl<'t> Template<'t> {
    /// A copy of a prefab that does not take its name.
    pub fn unnamed(prefab: Rc<Template<'t>>) -> Self {
        Template {
            bases: vec![prefab],
            ..Template::default()
        }
    }

    /// The entity's name, if it has one.
    pub fn final_name(&self) -> Option<JsonNode<'t>> {
        self.name.filter(|name| name.kind() == JsonKind::String)
    }
}

fn checked_name(name: JsonNode) -> Result<JsonNode, Fault> {
    if name.kind() != JsonKind::Null {
        let text = name
            .require(JsonKind::String, "a name in double quotes")?
            .text();
        Name::check(&text).map_err(|why| name.fault(why.to_string()))?;
    }
    Ok(name)
}
