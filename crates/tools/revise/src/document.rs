//! Assembles the text of an edited level from its sections, keeping the text around them.

use quadrille_formats::json::{INDENT, JsonKind, JsonLayout, reindent};
use quadrille_level::{Level, json_of};

use crate::paths::prefabs_with_updated_paths;
use crate::structure::Structure;

pub(crate) fn write(level: &Level, structure: &mut Structure) -> String {
    let root = json_of(level);
    let sections = &structure.model.base.sections;
    let is_bare = sections.entities == Some(root);
    let mut body = root.source().to_owned();
    if is_bare {
        body = entities(structure, &body, root.indent());
        if structure.texts.has(None) || structure.childless.1 {
            body = with_sections(in_sections(body, root.indent()), structure);
        }
    } else {
        let mut top = JsonLayout::of(&body, root.indent());
        if sections.entities.is_some() || !structure.children_of(None).is_empty() {
            let entry = section(&mut top, "entities", "[]");
            top.entries[entry].value = {
                let entry = &top.entries[entry];
                entities(structure, &entry.value, &entry.indent)
            };
        }
        body = with_sections(top, structure);
    }
    with_body(level, &body)
}

/// A level that has sections, made of one that is only an entity or an array of them.
pub(crate) fn in_sections(entities: String, indent: &str) -> JsonLayout {
    let list = match entities.starts_with('[') {
        true => entities,
        false => in_array(&entities, indent),
    };
    let list = reindent(&list, indent, INDENT);
    JsonLayout::of(&format!("{{\n{INDENT}\"entities\": {list}\n}}"), "")
}

fn in_array(object: &str, indent: &str) -> String {
    let object = reindent(object, indent, &format!("{indent}{INDENT}"));
    format!("[\n{indent}{INDENT}{object}\n{indent}]")
}

/// `text` is the array of entities, or the one entity that is the whole level.
fn entities(structure: &mut Structure, text: &str, indent: &str) -> String {
    let (model, siblings) = (structure.model, structure.children_of(None));
    let written = Vec::from_iter(model.base.sections.entities());
    if siblings.len() == written.len() && !structure.is_any_child_touched(None) {
        return text.to_owned();
    }
    let alone = (model.base.sections.entities).filter(|it| it.kind() == JsonKind::Object);
    let mut list = match (alone, siblings) {
        (Some(own), &[item]) if model.items[item].moved.is_none() => {
            let object = structure.in_place(item, own, text, indent);
            // An empty object would be a level with no entities.
            return match JsonLayout::of(&object, indent).entries.is_empty() {
                true => in_array(&object, indent),
                false => object,
            };
        }
        (Some(_), _) => JsonLayout::of(&in_array(text, indent), indent),
        (None, _) => JsonLayout::of(text, indent),
    };
    structure.fill_top(&mut list, &written);
    list.text()
}

/// Writes the resources and the prefabs.
fn with_sections(mut top: JsonLayout, structure: &Structure) -> String {
    let base = structure.model.base;
    if structure.texts.has(None) {
        let place = section(&mut top, "resources", "{}");
        let entry = &mut top.entries[place];
        let mut resources = JsonLayout::of(&entry.value, &entry.indent);
        resources.make_multiline();
        structure.texts.write_into(None, &mut resources, base);
        entry.value = resources.text();
    }
    if let Some(prefabs) = prefabs_with_updated_paths(structure.model) {
        let place = section(&mut top, "prefabs", "{}");
        top.entries[place].value = prefabs;
    }
    let (name, is_used) = &structure.childless;
    if *is_used && !base.sections.prefabs().any(|(key, _)| key.text() == *name) {
        let place = section(&mut top, "prefabs", "{}");
        let entry = &mut top.entries[place];
        let mut prefabs = JsonLayout::of(&entry.value, &entry.indent);
        prefabs.make_multiline();
        prefabs.add(name, r#"{ "children": null }"#);
        entry.value = prefabs.text();
    }
    top.text()
}

/// The place of a section, which is added before the entities if the level lacks it.
pub(crate) fn section(top: &mut JsonLayout, name: &str, empty: &str) -> usize {
    top.position(|key| key == name).unwrap_or_else(|| {
        let place = top.position(|key| key == "entities");
        let place = place.unwrap_or(top.entries.len());
        top.make_multiline();
        top.insert(place, Some(name), empty);
        place
    })
}

/// The level's text with its outermost JSON value replaced by `body`, keeping the comments around that.
pub(crate) fn with_body(level: &Level, body: &str) -> String {
    let (text, root) = (level.text(), json_of(level));
    let end = root.start() + root.source().len();
    [&text[..root.start()], body, &text[end..]].concat()
}
