//! Opens a level that has faults, by setting aside each entry that has one.
//!
//! An entry is set aside by a mark before its key, which the loader then skips. Edits leave it as it is
//! written, and the marks come off before the text is saved.

use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::{JsonKind, JsonLayout, JsonNode, JsonTree, json_string};
use quadrille_level::syntax::{FIRST_MARK, MAX_DEPTH, is_set_aside};
use quadrille_level::{ExpandedLevel, Level, Prefabs, StoredType, json_of, sections_of};

/// Each fault costs a reading of the level.
const MOST_FAULTS: u32 = 500;

/// The entries that were set aside for one fault. There are several for a component that is unknown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetAside {
    /// What their keys start with.
    pub mark: char,
    /// The error that the first of them gave.
    pub message: String,
    /// Their key, as it is written.
    pub key: String,
    /// The value as it is written, if there is only one.
    pub value: Option<String>,
    /// The entities that they are written on.
    pub entities: Vec<Entity>,
}

/// Spawns as much of a level as has no fault, and returns its text with the rest set aside.
///
/// # Errors
///
/// For a fault that is in no entry, such as a number among the entities, and past 500 faults.
pub fn spawn_leniently(level: &Level, world: &mut World) -> Result<(Level, Vec<SetAside>)> {
    let (mut level, mut faults) = (without_marks(level)?, Vec::<SetAside>::new());
    let spawned = loop {
        let error = match level.spawn(world) {
            Ok(spawned) => break spawned,
            Err(error) if faults.len() as u32 == MOST_FAULTS => return Err(error),
            Err(error) => error,
        };
        let Some((keys, message)) = blame(&level, world, &error) else {
            return Err(error);
        };
        let (object, key, value) = keys[0];
        let is_twin = object
            .entries()
            .filter(|it| it.0.text() == key.text())
            .count()
            > 1;
        let mark =
            char::from_u32(u32::from(FIRST_MARK) + 2 * faults.len() as u32 + u32::from(is_twin));
        let mark = mark.expect("the plane has room for the marks");
        faults.push(SetAside {
            mark,
            message,
            key: key.text().into_owned(),
            value: (keys.len() == 1).then(|| value.source().to_owned()),
            entities: Vec::new(),
        });
        let starts = keys
            .iter()
            .map(|it| (it.1.start() + 1, 0, mark.to_string()));
        level = spliced(&level, starts.collect())?;
    };
    find_entities(&mut faults, &level, world, &spawned)?;
    Ok((level, faults))
}

/// Notes which of the entities that a level has just spawned each fault is written on.
pub fn find_entities(
    faults: &mut [SetAside],
    level: &Level,
    world: &World,
    spawned: &[Entity],
) -> Result {
    faults.iter_mut().for_each(|it| it.entities.clear());
    if !faults.is_empty() {
        let prefabs = Prefabs::of(world);
        let expanded = ExpandedLevel::of(level, world, &prefabs, &[])?;
        for (place, &entity) in spawned.iter().enumerate() {
            for (key, _) in expanded.objects(place).iter().flat_map(|it| it.entries()) {
                let fault = faults.iter_mut().find(|it| key.text().starts_with(it.mark));
                fault.into_iter().for_each(|it| it.entities.push(entity));
            }
        }
    }
    Ok(())
}

/// An object, and a key and a value in it.
type Entry<'t> = (JsonNode<'t>, JsonNode<'t>, JsonNode<'t>);

fn entries_of(object: JsonNode<'_>) -> impl Iterator<Item = Entry<'_>> {
    let object = Some(object).filter(|it| it.kind() == JsonKind::Object);
    object.into_iter().flat_map(|object| {
        object
            .entries()
            .map(move |(key, value)| (object, key, value))
    })
}

fn live_entries(object: JsonNode<'_>) -> impl Iterator<Item = Entry<'_>> {
    entries_of(object).filter(|it| !is_set_aside(it.1))
}

fn is_key(entry: &Entry, name: &str) -> bool {
    entry.1.text().eq_ignore_ascii_case(name)
}

/// The entries to set aside for an error, and its message with a column that counts no marks.
fn blame<'t>(level: &'t Level, world: &World, error: &Error) -> Option<(Vec<Entry<'t>>, String)> {
    let (message, text, sections) = (error.to_string(), level.text(), sections_of(level));
    let position = || {
        let mut parts = message
            .strip_prefix(level.name())?
            .strip_prefix(':')?
            .splitn(3, ':');
        let mut number = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
        Some((number()?, number()?, parts.next()?))
    };
    let Some((line, column, cause)) = position() else {
        return Some((vec![use_of_prefab(level, world, &message)?], message));
    };
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let before = || text[start..].chars().take(column);
    let at = start + before().map(char::len_utf8).sum::<usize>();
    let column = before().filter(|&it| it < FIRST_MARK).count();
    let message = format!("{}:{}:{}:{cause}", level.name(), line + 1, column + 1);

    let all = [sections.resources, sections.prefabs, sections.entities]
        .into_iter()
        .flatten();
    let section = all
        .filter(|it| it.start() <= at)
        .max_by_key(|it| it.start())?;
    let entry = || {
        live_entries(section)
            .take_while(|it| it.1.start() <= at)
            .last()
    };
    if Some(section) == sections.resources {
        return Some((vec![entry()?], message));
    }
    let found = match Some(section) == sections.prefabs {
        true => entry().map(|it| within_entity(it.2, at).unwrap_or(it)),
        false => within_entity(
            sections
                .entities()
                .take_while(|it| it.start() <= at)
                .last()?,
            at,
        ),
    }?;
    let is_structure = ["name", "is", "children"]
        .iter()
        .any(|name| is_key(&found, name));
    if found.0 == section && Some(section) == sections.prefabs
        || is_structure
        || StoredType::component_named(world, &found.1.text()).is_ok()
    {
        return Some((vec![found], message));
    }
    let mut objects = Vec::from_iter(sections.prefabs().map(|it| it.1).chain(sections.entities()));
    let mut same = vec![found];
    while let Some(object) = objects.pop() {
        for entry in live_entries(object) {
            match entry {
                _ if is_key(&entry, "children") && entry.2.kind() == JsonKind::Array => {
                    objects.extend(entry.2.items())
                }
                _ if entry.1 != found.1 && entry.1.text() == found.1.text() => same.push(entry),
                _ => {}
            }
        }
    }
    Some((same, message))
}

/// The innermost entry of an entity object that holds the byte `at`. A fault of the object itself is in
/// its name, or else in its prefab's.
fn within_entity(object: JsonNode<'_>, at: usize) -> Option<Entry<'_>> {
    let named = |name| live_entries(object).find(|it| is_key(it, name));
    let Some(entry) = live_entries(object)
        .take_while(|it| it.1.start() <= at)
        .last()
    else {
        return named("name")
            .or(named("is"))
            .filter(|_| object.start() == at);
    };
    let children =
        Some(entry.2).filter(|it| is_key(&entry, "children") && it.kind() == JsonKind::Array);
    let child = children.and_then(|it| it.items().take_while(|it| it.start() <= at).last());
    child
        .and_then(|child| within_entity(child, at))
        .or(Some(entry))
}

/// For a fault in another level's prefab, the `is` by which the entity in the message has it.
fn use_of_prefab<'t>(level: &'t Level, world: &World, message: &str) -> Option<Entry<'t>> {
    let (path, prefabs) = (
        message.rsplit_once(" on `")?.1.split('`').next()?,
        Prefabs::of(world),
    );
    let expanded = ExpandedLevel::of(level, world, &prefabs, &[]).ok()?;
    let places = std::iter::successors(expanded.entity_at(path), |&place| expanded.parent(place));
    let objects = places.flat_map(|place| expanded.objects(place).iter().rev());
    let at = objects
        .filter(|&&it| expanded.is_own(it))
        .flat_map(|&it| live_entries(it))
        .find(|it| is_key(it, "is"))?
        .1
        .start();
    within_entity(
        sections_of(level)
            .entities()
            .take_while(|it| it.start() <= at)
            .last()?,
        at,
    )
}

/// The level with each of these ranges, by its start and its length, replaced.
fn spliced(level: &Level, mut changes: Vec<(usize, usize, String)>) -> Result<Level> {
    changes.sort_by_key(|it| it.0);
    let (mut text, mut done) = (String::new(), 0);
    for (start, length, new) in changes {
        text.extend([&level.text()[done..start], &new]);
        done = start + length;
    }
    level.with_text(text + &level.text()[done..])
}

fn marked(level: &Level) -> impl Iterator<Item = (Entry<'_>, char)> {
    let entries = json_of(level)
        .subtree()
        .flat_map(entries_of)
        .filter(|it| is_set_aside(it.1));
    entries.filter_map(|entry| Some((entry, entry.1.text().chars().next()?)))
}

fn without_entries(mut level: Level, is_unwanted: impl Fn(Entry, char) -> bool) -> Result<Level> {
    loop {
        // An object within another waits for the next round.
        let (mut changes, mut done) = (Vec::new(), 0);
        for ((object, key, _), _) in marked(&level).filter(|it| is_unwanted(it.0, it.1)) {
            if object.start() >= done {
                let mut layout = JsonLayout::of(object.source(), object.indent());
                layout.retain(|_, entry| entry.key() != key.text());
                done = object.start() + object.source().len();
                changes.push((object.start(), object.source().len(), layout.text()));
            }
        }
        if changes.is_empty() {
            return Ok(level);
        }
        level = spliced(&level, changes)?;
    }
}

/// The level as it is saved. An entry that an edit has since given a good value is left out.
pub fn without_marks(level: &Level) -> Result<Level> {
    if !level.text().contains(|it| it >= FIRST_MARK) {
        return Ok(level.clone());
    }
    let level = without_entries(level.clone(), |(object, key, _), mark| {
        let was_twin = u32::from(mark) % 2 == 1;
        !was_twin && object.get(&key.text()[mark.len_utf8()..]).is_some()
    })?;
    let marks =
        marked(&level).map(|(entry, mark)| (entry.1.start() + 1, mark.len_utf8(), String::new()));
    spliced(&level, marks.collect())
}

/// The level with another key, and perhaps another value, for the entries that have this mark. With no
/// key they are removed.
pub fn mended(level: &Level, mark: char, key: Option<&str>, value: Option<&str>) -> Result<Level> {
    let Some(key) = key else {
        return without_entries(level.clone(), |_, it| it == mark);
    };
    let value = value
        .map(|text| JsonTree::parse("the value".into(), text.into(), MAX_DEPTH))
        .transpose()?;
    let mut changes = Vec::new();
    for ((_, old_key, old), _) in marked(level).filter(|it| it.1 == mark) {
        changes.push((old_key.start(), old_key.raw().len(), json_string(key)));
        changes.extend((value.iter()).map(|it| {
            (
                old.start(),
                old.source().len(),
                it.root().source().to_owned(),
            )
        }));
    }
    spliced(level, changes)
}
