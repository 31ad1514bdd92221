//! Stores the prefabs that a world's levels have defined.
//!
//! A prefab is kept as text, which outlives its level. So its paths are rewritten to start at the
//! game's folder, and plug-ins' types are given their full names.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::{HasSchema, Schema};
use quadrille_ecs::{Result, World, resource};
use quadrille_formats::asset_path::{self, AssetPath, GAME_PREFIX};
use quadrille_formats::json::{JsonKind, JsonNode, JsonTree};
use quadrille_formats::spelling::shown;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::sections::MAX_DEPTH;

/// Prefabs by name. A world keeps those of its levels in this resource. Clones share the text.
///
/// Each is saved as JSON with no comments or spaces, so a checksum does not depend on how the level
/// was laid out, or where it was read from.
#[resource(name = "quadrille:prefabs", read_only, manual_serde)]
#[derive(Default)]
pub struct Prefabs(
    Arc<BTreeMap<String, Arc<JsonTree>>>,
    pub(crate) Arc<TopTypes>,
);

/// The components of the top entity of each prefab that a system has spawned.
type TopTypes = Mutex<BTreeMap<String, Arc<[ComponentType]>>>;

impl PartialEq for Prefabs {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.texts().eq(other.texts())
    }
}

impl Prefabs {
    /// The world's current prefabs.
    pub fn of(world: &World) -> Prefabs {
        world.resource::<Prefabs>().cloned().unwrap_or_default()
    }

    /// These, and those of `others` that have other names.
    pub fn or(&self, others: &Prefabs) -> Prefabs {
        let all = others.0.iter().chain(&*self.0);
        let all = all.map(|(name, tree)| (name.clone(), Arc::clone(tree)));
        Prefabs(Arc::new(all.collect()), Arc::default())
    }

    /// Takes the prefab of this name from `others`, if they have one.
    pub fn take_from(&mut self, others: &Prefabs, name: &str) {
        if let Some(tree) = others.0.get(name) {
            self.set(name.to_owned(), Arc::clone(tree));
        }
    }

    /// All but those of these names.
    pub fn without(mut self, names: &BTreeSet<String>) -> Prefabs {
        if !names.is_empty() {
            Arc::make_mut(&mut self.0).retain(|name, _| !names.contains(name));
            self.1 = Arc::default();
        }
        self
    }

    /// A prefab's JSON.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|tree| tree.text())
    }

    pub(crate) fn get(&self, name: &str) -> Option<JsonNode<'_>> {
        self.0.get(name).map(|tree| tree.root())
    }

    /// Their names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files that the prefab of this name has the paths of.
    pub fn files(&self, name: &str) -> impl Iterator<Item = AssetPath> {
        (self.get(name).into_iter().flat_map(JsonNode::subtree)).filter_map(stored_path)
    }

    /// Each prefab's name and JSON.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, tree)| (name.as_str(), tree.text()))
    }

    /// These prefabs and a level's, which replace any of the same name.
    pub(crate) fn with<'t>(
        &self,
        level: impl Iterator<Item = (JsonNode<'t>, JsonNode<'t>)>,
        rewrites: &Rewrites<'t>,
    ) -> Result<Prefabs> {
        let mut all = self.clone();
        for (name, body) in level {
            all.insert(name.text().into_owned(), stored_text(body, rewrites))?;
        }
        Ok(all)
    }

    pub(crate) fn insert(&mut self, name: String, text: String) -> Result {
        let tree = JsonTree::parse(format!("prefab `{}`", shown(&name)), text, MAX_DEPTH)?;
        self.set(name, Arc::new(tree));
        Ok(())
    }

    fn set(&mut self, name: String, tree: Arc<JsonTree>) {
        Arc::make_mut(&mut self.0).insert(name, tree);
        self.1 = Arc::default();
    }
}

impl Serialize for Prefabs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.texts())
    }
}

impl<'de> Deserialize<'de> for Prefabs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut prefabs = Prefabs::default();
        for (name, text) in BTreeMap::deserialize(deserializer)? {
            prefabs.insert(name, text).map_err(de::Error::custom)?;
        }
        Ok(prefabs)
    }
}

impl HasSchema for Prefabs {
    fn schema() -> Schema {
        BTreeMap::<String, String>::schema()
    }
}

/// The names of the prefabs that the world has, in order.
pub fn prefab_names(world: &World) -> Vec<String> {
    Prefabs::of(world).names().map(str::to_owned).collect()
}

/// The file that a string in a stored prefab names, if it names one.
fn stored_path(node: JsonNode) -> Option<AssetPath> {
    let is_path = node.kind() == JsonKind::String && node.text().starts_with(GAME_PREFIX);
    is_path.then(|| AssetPath::new(&node.text()))
}

/// The strings in a level's prefabs that are stored in another form.
#[derive(Default)]
pub(crate) struct Rewrites<'t> {
    /// The paths of files.
    pub files: HashSet<JsonNode<'t>>,
    /// The keys that are short for a plug-in's type, each with the full name.
    pub full_names: HashMap<JsonNode<'t>, &'static str>,
}

/// A level's prefab as the world keeps it.
pub(crate) fn stored_text<'t>(body: JsonNode<'t>, rewrites: &Rewrites<'t>) -> String {
    let mut text = String::new();
    body.push_compact_with(&mut text, &|node| {
        if rewrites.files.contains(&node) {
            let path = asset_path::resolve(asset_path::reading_folder(), &node.text())?;
            return Some(format!("{GAME_PREFIX}{path}"));
        }
        rewrites.full_names.get(&node).map(|&name| name.to_owned())
    });
    text
}

/// A stored prefab's JSON as a dump writes it.
pub(crate) fn dumped_text(body: JsonNode) -> String {
    let mut text = String::new();
    body.push_compact_with(&mut text, &|node| {
        let path = stored_path(node)?;
        Some(asset_path::text_to_write(path).unwrap_or_else(|| path.to_string()))
    });
    text
}
