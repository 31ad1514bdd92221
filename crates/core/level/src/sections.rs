//! The top level of a level file: its version, resources, prefabs and entities.

use quadrille_formats::json::{Fault, JsonKind, JsonNode};

/// How deep arrays and objects may nest, and prefabs within prefabs.
pub const MAX_DEPTH: usize = 128;
pub(crate) const VERSION: u32 = 1;
pub(crate) const SECTIONS: [&str; 4] = ["version", "resources", "prefabs", "entities"];
/// The key by which a text editor finds a level's schema. It means nothing here.
const SCHEMA: &str = "$schema";

/// Whether an editor has marked a key, to set aside an entry that has a fault. The mark is a character
/// of Unicode's last private plane, and is never written to a file.
pub fn is_set_aside(key: JsonNode) -> bool {
    key.raw()
        .trim_start_matches('"')
        .starts_with(|first| first >= FIRST_MARK)
}

/// The first of the marks of [`is_set_aside`].
pub const FIRST_MARK: char = '\u{100000}';

/// The parts of a level, as [`sections_of`](crate::sections_of) gives them.
#[derive(Default)]
pub struct Sections<'t> {
    /// The object of resources by name.
    pub resources: Option<JsonNode<'t>>,
    /// The object of prefabs by name.
    pub prefabs: Option<JsonNode<'t>>,
    /// An array of entities, or the one entity that is the whole file.
    pub entities: Option<JsonNode<'t>>,
}

impl<'t> Sections<'t> {
    pub(crate) fn of(root: JsonNode<'t>) -> Result<Self, Fault<'t>> {
        let mut sections = Sections::default();
        if root.kind() != JsonKind::Array {
            root.require(JsonKind::Object, "a level: an object or an array")?;
        }
        if let Some(mark) = root.get("quadrille_save") {
            return Err(mark.fault("this is a save, not a level\n  help: open it with `--load`"));
        }
        let is_empty = root.items().next().is_none();
        let has_sections = || (SECTIONS.iter().chain([&SCHEMA])).any(|key| root.get(key).is_some());
        if root.kind() == JsonKind::Array || !(is_empty || has_sections()) {
            sections.entities = Some(root);
            return Ok(sections);
        }
        // First, since a newer version may have keys that this one does not know.
        root.get("version").map_or(Ok(()), check_version)?;
        root.check_keys()?;
        for (key, value) in root.entries() {
            let object = |what| {
                value
                    .require(JsonKind::Object, what)
                    .and(value.check_keys())
            };
            match &*key.text() {
                "version" => {}
                SCHEMA => drop(value.require(JsonKind::String, "the path of a schema")?),
                "resources" => {
                    object("an object of resources by name")?;
                    sections.resources = Some(value);
                }
                "prefabs" => {
                    object("an object of prefabs by name")?;
                    sections.prefabs = Some(value);
                }
                "entities" => {
                    sections.entities =
                        Some(value.require(JsonKind::Array, "an array of entities")?);
                }
                _ => return Err(key.unknown("top-level key", SECTIONS)),
            }
        }
        Ok(sections)
    }

    /// Each resource's name and value.
    pub fn resources(&self) -> impl Iterator<Item = (JsonNode<'t>, JsonNode<'t>)> + use<'t> {
        let all = self.resources.into_iter().flat_map(JsonNode::entries);
        all.filter(|it| !is_set_aside(it.0))
    }

    /// Each prefab's name and entity object.
    pub fn prefabs(&self) -> impl Iterator<Item = (JsonNode<'t>, JsonNode<'t>)> + use<'t> {
        let all = self.prefabs.into_iter().flat_map(JsonNode::entries);
        all.filter(|it| !is_set_aside(it.0))
    }

    /// The prefabs' names, in the order written.
    pub fn prefab_names(&self) -> impl Iterator<Item = String> + use<'t> {
        self.prefabs().map(|(name, _)| name.text().into_owned())
    }

    /// The object of each entity at the top of the level.
    pub fn entities(&self) -> impl Iterator<Item = JsonNode<'t>> + use<'t> {
        let list = self.entities.filter(|node| node.kind() == JsonKind::Array);
        let single = self.entities.filter(|_| list.is_none());
        list.into_iter().flat_map(JsonNode::items).chain(single)
    }
}

fn check_version(version: JsonNode) -> Result<(), Fault> {
    match version.raw().parse::<f64>() {
        Ok(number) if number == f64::from(VERSION) => Ok(()),
        Ok(number) if number > f64::from(VERSION) => Err(version.fault(format!(
            "the level is version {}, and this program reads version {VERSION}\n  \
             help: open it with a newer release",
            version.shown()
        ))),
        _ => Err(version.expected(&format!("version {VERSION}"))),
    }
}
