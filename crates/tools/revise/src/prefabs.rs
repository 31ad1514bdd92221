//! Lifts a prefab out of a level's text as a level of one entity, and puts one back.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Error, Result, World};
use quadrille_formats::json::{JsonLayout, JsonNode, json_string, reindent};
use quadrille_formats::spelling::quoted;
use quadrille_level::{ExpandedLevel, Level, Prefabs, StoredType, json_of, sections_of};

use crate::document::{in_sections, section, with_body};

fn unindented(node: JsonNode) -> String {
    reindent(node.source(), node.indent(), "")
}

fn level_of_one(name: &str, body: &str, owner: &Level) -> Result<Level> {
    let level = Level::parse(&format!("the prefab {}", quoted(name)), format!("[{body}]"))?;
    Ok(level.in_folder(owner.folder()))
}

/// A level whose one entity is this prefab of `owner`, if that has it.
pub fn prefab_alone(owner: &Level, name: &str) -> Option<Result<Level>> {
    let (_, body) = sections_of(owner)
        .prefabs()
        .find(|it| it.0.text() == name)?;
    Some(level_of_one(name, &unindented(body), owner))
}

/// `owner` with the one entity of `alone` as its prefab of this name, or with `None` without that prefab.
/// It also gains the prefabs that `alone` has.
pub fn with_prefab(owner: &Level, name: &str, alone: Option<&Level>) -> Result<Level> {
    let (root, sections) = (json_of(owner), alone.map(sections_of).unwrap_or_default());
    let mut top = match sections_of(owner).entities == Some(root) {
        true => in_sections(root.source().to_owned(), root.indent()),
        false => JsonLayout::of(root.source(), root.indent()),
    };
    let place = section(&mut top, "prefabs", "{}");
    let mut prefabs = JsonLayout::of(&top.entries[place].value, &top.entries[place].indent);
    prefabs.make_multiline();
    if alone.is_none() {
        prefabs.retain(|_, entry| entry.key() != name);
    }
    let own = sections.entities().next().map(|body| (name.into(), body));
    for (name, body) in sections.prefabs().map(|it| (it.0.text(), it.1)).chain(own) {
        let body = unindented(body);
        match prefabs
            .position(|key| key == name)
            .map(|place| &mut prefabs.entries[place])
        {
            Some(entry) if reindent(&entry.value, &entry.indent, "") == body => {}
            Some(entry) => entry.value = reindent(&body, "", &entry.indent),
            None => prefabs.insert(prefabs.entries.len(), Some(&name), &body),
        }
    }
    top.entries[place].value = prefabs.text();
    owner.with_text(with_body(owner, &top.text()))
}

/// Makes the entity at `place` a copy of a new prefab, with only its name and its position for its own.
/// Returns the level, which does not have that prefab yet, and the prefab alone.
pub fn split_off_prefab(
    level: &Level,
    stored: &Prefabs,
    world: &World,
    place: usize,
    name: &str,
) -> Result<[Level; 2]> {
    let expanded = ExpandedLevel::of(level, world, stored, &[])?;
    let object = match *expanded.objects(place) {
        [only] if expanded.is_own(only) => only,
        _ => return Err(Error::new("it is a part of another prefab's copy")),
    };
    let position = StoredType::component_named(world, "quadrille:position").ok();
    let is_position = |key: &str| {
        position.is_some_and(|it: ComponentType| expanded.means(key, StoredType::Component(it)))
    };
    let (mut body, mut own) = (
        JsonLayout::of(&unindented(object), ""),
        vec![format!("\"is\": {}", json_string(name))],
    );
    body.retain(|_, entry| {
        let text = format!("{}: {}", json_string(&entry.key()), entry.value);
        match entry.key() {
            key if key.eq_ignore_ascii_case("name") => own.insert(0, text),
            key if is_position(&key) => own.push(text),
            _ => return true,
        }
        false
    });
    let (text, start) = (level.text(), object.start());
    let (before, after) = (&text[..start], &text[start + object.source().len()..]);
    let level = level.with_text(format!("{before}{{ {} }}{after}", own.join(", ")))?;
    let alone = level_of_one(name, &body.text(), &level)?;
    Ok([level, alone])
}
