//! Finds the values in which a level's text differs from the model, and the smallest text that
//! corrects each.
//!
//! Only a type knows what a text means, so each candidate is read back before it is accepted.

use std::collections::HashMap;

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::json::{JsonKind, JsonLayout, JsonNode, JsonTree, reindent};
use quadrille_level::fields::entry;
use quadrille_level::syntax::{DEAD, MAX_DEPTH, dead_reference, inside_some};
use quadrille_level::{ExpandedLevel, ExpandedReader, Level, RefTarget, StoredType, link_target};

use crate::cells::{self, tile_map_type};
use crate::model::Model;
use crate::patch::Patcher;
use crate::wrap::wrapped;

/// A value with more fields is written whole, as each that may be left out costs a reading.
const MAX_PRUNED: usize = 32;

/// The text to write under a type's name in each item's object, or for `None` among the resources.
/// Texts are unindented, and a text of `None` removes the key.
#[derive(Default)]
pub(crate) struct ValueTexts(HashMap<Option<usize>, Vec<(StoredType, Option<String>)>>);

impl ValueTexts {
    pub fn has(&self, holder: Option<usize>) -> bool {
        self.0.contains_key(&holder)
    }

    pub fn write_into(
        &self,
        holder: Option<usize>,
        object: &mut JsonLayout,
        names: &ExpandedLevel,
    ) {
        for (stored_type, text) in self.0.get(&holder).into_iter().flatten() {
            match (object.position(|key| names.means(key, *stored_type)), text) {
                (Some(place), Some(text)) => {
                    let entry = &mut object.entries[place];
                    entry.value = reindent(text, "", &entry.indent);
                }
                (Some(place), None) => object.remove(place),
                (None, Some(text)) => {
                    let key = names.short_name(*stored_type);
                    match object.position(|key| key.eq_ignore_ascii_case("children")) {
                        Some(place) => object.insert(place, Some(key), text),
                        None => object.add(key, text),
                    }
                }
                (None, None) => {}
            }
        }
    }
}

/// Adds a correction to `texts` for each value in which `expanded` differs from the model. Returns
/// whether there were any.
pub(crate) fn add_corrections(
    model: &Model,
    expanded: &ExpandedLevel,
    level: &Level,
    texts: &mut ValueTexts,
) -> Result<bool> {
    let mut is_corrected = false;
    let entities = model.order.iter().enumerate();
    let holders = entities.map(|(place, &item)| (Some(place), Some(item)));
    for (place, holder) in holders.chain([(None, None)]) {
        for (stored_type, value) in model.values(holder) {
            let job = ValueJob {
                model,
                holder,
                stored_type: *stored_type,
                folder: level.folder(),
                reader: expanded.reader(place, model.external_paths),
                layers: expanded.layers(place, *stored_type),
                own: own_value(expanded, place, *stored_type),
            };
            let blame = |error: Error| {
                let on = holder.map(|it| format!(" on `{}`", model.absolute_path(it)));
                let (file, name) = (level.name(), expanded.short_name(*stored_type));
                error.context(format!(
                    "{file}: cannot write `{name}`{}",
                    on.unwrap_or_default()
                ))
            };
            let wanted = value.as_ref().map(|value| job.wanted(value));
            let wanted = wanted.transpose().map_err(blame)?.flatten();
            if job.read(job.layers) != wanted || wanted.is_none() && !job.layers.is_empty() {
                let text = job.text_for(wanted.as_ref()).map_err(blame)?;
                let text = text.map(|text| wrapped(&text, job.own.map_or("", JsonNode::source)));
                let list = texts.0.entry(holder).or_default();
                match list.iter_mut().find(|it| it.0 == *stored_type) {
                    Some(earlier) => earlier.1 = text,
                    None => list.push((*stored_type, text)),
                }
                is_corrected = true;
            }
        }
    }
    Ok(is_corrected)
}

/// What the entity's own object has under the type's name, unless that removes it.
fn own_value<'t>(
    expanded: &ExpandedLevel<'t>,
    place: Option<usize>,
    stored_type: StoredType,
) -> Option<JsonNode<'t>> {
    let object = match place {
        Some(place) => *expanded.objects(place).last()?,
        None => expanded.sections.resources?,
    };
    let is_own = place.is_none() || expanded.is_own(object);
    let (_, value) =
        (object.entries()).find(|(key, _)| expanded.means(&key.text(), stored_type))?;
    (is_own && expanded.layers(place, stored_type).last() == Some(&stored_type.layer(value)))
        .then_some(value)
}

/// Works out the text for one component of one entity, or for one resource.
struct ValueJob<'a, 't> {
    model: &'a Model<'a, 'a>,
    holder: Option<usize>,
    stored_type: StoredType,
    folder: AssetPath,
    reader: ExpandedReader<'a>,
    layers: &'a [JsonNode<'t>],
    own: Option<JsonNode<'t>>,
}

impl<'t> ValueJob<'_, 't> {
    /// The model's value as a level can give it: a reference to what has gone is dead, and a link
    /// to it is dropped. A relation with no link is no component.
    fn wanted(&self, value: &Value) -> Result<Option<Value>> {
        let is_lost = |entity| match RefTarget::of(entity) {
            RefTarget::Inside(item) => !self.model.is_alive(item),
            ref_target => matches!(ref_target, RefTarget::Dangling(_)),
        };
        let mut value = value.clone();
        if let Value::Seq(links) = &mut value
            && self
                .stored_type
                .component()
                .is_some_and(ComponentType::is_relation)
        {
            let is_dead = |to| is_lost(to) || RefTarget::of(to) == RefTarget::Dead;
            links.retain(|link| !link_target(link).is_some_and(is_dead));
            if links.is_empty() {
                return Ok(None);
            }
        }
        let mut taken = Vec::new();
        value.for_each_entity(&mut |entity| taken.push(*entity));
        let dead =
            (1..).filter_map(|it| Entity::from_bits(dead_reference(&format!("{DEAD}{it}"))?));
        let (mut free, mut given) = (dead.filter(|it| !taken.contains(it)), HashMap::new());
        value.for_each_entity(&mut |entity| {
            if is_lost(*entity) {
                let new = given.entry(*entity).or_insert_with(|| free.next());
                *entity = new.unwrap_or(*entity);
            }
        });
        self.stored_type.normalize(&value).map(Some)
    }

    fn read(&self, layers: &[JsonNode]) -> Option<Value> {
        layers.first()?;
        self.reader.read(self.stored_type, layers).ok()
    }

    /// The layers that the prefabs give.
    fn below(&self) -> &[JsonNode<'t>] {
        &self.layers[..self.layers.len() - usize::from(self.own.is_some())]
    }

    fn gives(&self, text: &str, wanted: &Value) -> bool {
        let Ok(tree) = JsonTree::parse(String::new(), text.into(), MAX_DEPTH) else {
            return false;
        };
        let mut layers = self.below().to_vec();
        layers.push(self.stored_type.layer(tree.root()));
        let removes = self.holder.is_some() && tree.root().kind() == JsonKind::Null;
        !removes
            && tree.root().check_all_keys().is_ok()
            && self.read(&layers).as_ref() == Some(wanted)
    }

    /// The value with the paths of files as this level writes them.
    fn as_written(&self, value: &Value) -> Value {
        let folder = self.folder;
        let format_path = move |path: AssetPath| path.relative_to(folder);
        let written = asset_path::written_as(format_path, || self.stored_type.normalize(value));
        written.unwrap_or_else(|_| value.clone())
    }

    /// What the holder's own object should have, if anything.
    fn text_for(&self, wanted: Option<&Value>) -> Result<Option<String>> {
        let has_prefab = !self.below().is_empty();
        let Some(wanted) = wanted else {
            let removal = if self.stored_type.is_tag() {
                "false"
            } else {
                "null"
            };
            return Ok(has_prefab.then(|| removal.to_owned()));
        };
        if self.read(self.below()).as_ref() == Some(wanted) {
            return Ok(None);
        }
        let new = self.as_written(wanted);
        let old = self.layers.first().and_then(|_| {
            let old = self
                .reader
                .lenient()
                .read(self.stored_type, self.layers)
                .ok()?;
            Some(self.as_written(&old))
        });
        let own = self.own.filter(|&own| inside_some(own).is_none());
        let own = own.map(|own| reindent(own.source(), own.indent(), ""));
        let fits = |text: &String| self.gives(text, wanted);
        for is_exact in [false, true] {
            let patcher = Patcher::new(self.model, self.holder, has_prefab, is_exact);
            if self.stored_type == tile_map_type()
                && let Some(text) = cells::tile_map_text(
                    &patcher,
                    own.as_deref(),
                    [old.as_ref(), Some(&new)],
                    &fits,
                )
            {
                return Ok(Some(text));
            }
            let patched = old.as_ref().and_then(|old| match &own {
                Some(own) if !own.starts_with('"') || !matches!(new, Value::Map(_)) => {
                    patcher.patched(own, "", old, &new).ok()
                }
                None if has_prefab => patcher.overriding(old, &new).ok(),
                _ => None,
            });
            if let Some(text) = patched.filter(fits) {
                return Ok(Some(match own.filter(|_| has_prefab) {
                    Some(own) => without_needless_changes(&own, text, &fits),
                    None => text,
                }));
            }
            if let Some(text) = self.whole(&patcher, &new, &fits)? {
                return Ok(Some(text));
            }
        }
        Err(Error::new("its type does not read what it writes"))
    }

    /// The value written anew, less the fields that a prefab or a default gives.
    fn whole(
        &self,
        patcher: &Patcher,
        new: &Value,
        fits: &impl Fn(&String) -> bool,
    ) -> Result<Option<String>> {
        let Value::Map(fields) = new else {
            return Ok(Some(patcher.whole(self.stored_type, new)?).filter(fits));
        };
        let to_text = |fields: &[(Value, Value)]| {
            patcher.whole(self.stored_type, &Value::Map(fields.to_vec()))
        };
        let mut fields = fields.clone();
        if !fits(&to_text(&fields)?) {
            // A field that the type skips when it is empty must not come up from a prefab.
            let keys = self
                .below()
                .iter()
                .filter(|it| it.kind() == JsonKind::Object);
            for (key, _) in keys.flat_map(|layer| layer.entries()) {
                let key = Value::String(key.text().into_owned().into());
                if entry(&fields, &key).is_none() {
                    fields.push((key, Value::Null));
                }
            }
            if !fits(&to_text(&fields)?) {
                return Ok(None);
            }
        }
        for place in (0..fields.len()).rev().take_while(|&it| it < MAX_PRUNED) {
            let field = fields.remove(place);
            if !fits(&to_text(&fields)?) {
                fields.insert(place, field);
            }
        }
        // A type may take the value of its main field alone.
        let short = match &fields[..] {
            [(_, only)] if !matches!(only, Value::Map(_)) => {
                patcher.to_text(only).ok().filter(fits)
            }
            _ => None,
        };
        short.map_or_else(|| to_text(&fields), Ok).map(Some)
    }
}

/// `new` without the fields that it has changed from `old`, and that the prefab gives anyway.
fn without_needless_changes(old: &str, mut new: String, fits: &impl Fn(&String) -> bool) -> String {
    if !(old.starts_with('{') && new.starts_with('{')) {
        return new;
    }
    let (old, count) = (
        JsonLayout::of(old, ""),
        JsonLayout::of(&new, "").entries.len(),
    );
    for place in (0..count.min(MAX_PRUNED)).rev() {
        let mut object = JsonLayout::of(&new, "");
        let entry = &object.entries[place];
        if (old.entries.iter()).all(|it| it.key() != entry.key() || it.value != entry.value) {
            object.remove(place);
            new = Some(object.text()).filter(fits).unwrap_or(new);
        }
    }
    new
}
