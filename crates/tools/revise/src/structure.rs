//! Writes the model's hierarchy as JSON objects and arrays, reusing each entity's existing text.
//!
//! A prefab instance keeps the prefab's children as long as overrides by name can express the edits
//! to them. Otherwise it inherits from one more prefab, which drops those children, and lists its
//! own.

use std::collections::HashMap;

use quadrille_formats::json::{JsonKind, JsonLayout, JsonNode, json_string, reindent};
use quadrille_level::ExpandedLevel;

use crate::model::Model;
use crate::values::ValueTexts;

pub(crate) struct Structure<'a, 't> {
    pub model: &'a Model<'a, 't>,
    pub texts: &'a ValueTexts,
    /// The name of the prefab that drops earlier children, and whether it has been used.
    pub childless: (String, bool),
    /// The items that start from an empty object, as several objects made each of them.
    pub written_out: Vec<usize>,
    base_children_by_parent: HashMap<Option<usize>, Vec<usize>>,
    /// Whether anything about each item, or below it, is to be written.
    is_touched: Vec<bool>,
    /// Whether the level has spaces inside its braces.
    is_padded: bool,
}

/// What an item's JSON object builds on.
#[derive(Clone, Copy)]
enum ObjectBase<'t> {
    /// Everything that its source inherits, and the source's own object if it had one.
    Source(Option<JsonNode<'t>>),
    Nothing,
}

fn key_is(wanted: &str) -> impl Fn(&str) -> bool {
    move |key| key.eq_ignore_ascii_case(wanted)
}

impl<'a, 't> Structure<'a, 't> {
    pub fn new(model: &'a Model<'a, 't>, texts: &'a ValueTexts) -> Self {
        let mut structure = Structure {
            model,
            texts,
            childless: (childless_name(model.base), false),
            written_out: Vec::new(),
            base_children_by_parent: model.base.children_by_parent(),
            is_touched: vec![false; model.items.len()],
            is_padded: model.base.is_padded,
        };
        for &index in model.order.iter().rev() {
            let item = &model.items[index];
            structure.is_touched[index] = texts.has(Some(index))
                || item.name != model.base.name(item.source)
                || structure.children_of(Some(index)).len()
                    != structure.base_children(item.source).len()
                || structure.is_any_child_touched(Some(index));
        }
        structure
    }

    pub fn children_of(&self, parent: Option<usize>) -> &'a [usize] {
        self.model
            .children_by_parent
            .get(&parent)
            .map_or(&[], Vec::as_slice)
    }

    fn base_children(&self, source: usize) -> &[usize] {
        (self.base_children_by_parent.get(&Some(source))).map_or(&[], Vec::as_slice)
    }

    pub fn is_any_child_touched(&self, parent: Option<usize>) -> bool {
        (self.children_of(parent).iter())
            .any(|&child| self.is_touched[child] || self.model.items[child].moved.is_some())
    }

    fn objects(&self, item: usize) -> &'a [JsonNode<'t>] {
        self.model.base.objects(self.model.items[item].source)
    }

    /// The item's own object, which is `text` so far and starts on a line of this indent.
    pub fn in_place(&mut self, item: usize, own: JsonNode<'t>, text: &str, indent: &str) -> String {
        match self.is_touched[item] {
            true => self.object(item, ObjectBase::Source(Some(own)), text, indent),
            false => text.to_owned(),
        }
    }

    /// An unindented object that produces the item wherever it is placed.
    fn standalone_object(&mut self, item: usize) -> String {
        match *self.objects(item) {
            [only] if self.model.base.is_own(only) || only.items().next().is_some() => {
                let text = reindent(only.source(), only.indent(), "");
                match self.model.base.is_own(only) {
                    true => self.in_place(item, only, &text, ""),
                    false => {
                        self.object(item, ObjectBase::Source(Some(only)), &self.pad(&text), "")
                    }
                }
            }
            _ => {
                self.written_out.push(item);
                self.object(item, ObjectBase::Nothing, &self.pad("{}"), "")
            }
        }
    }

    /// A one-line object, spaced as the level's are.
    fn pad(&self, object: &str) -> String {
        let inner = &object[1..object.len() - 1];
        match self.is_padded && !object.contains('\n') && !inner.starts_with(' ') {
            true if inner.is_empty() => "{ }".into(),
            true => format!("{{ {inner} }}"),
            false => object.into(),
        }
    }

    fn object(
        &mut self,
        index: usize,
        object_base: ObjectBase<'t>,
        text: &str,
        indent: &str,
    ) -> String {
        let (model, mut object) = (self.model, JsonLayout::of(text, indent));
        let item = &model.items[index];
        let given = match object_base {
            ObjectBase::Source(Some(_)) => model.base.name(item.source),
            _ => None,
        };
        if item.name != given {
            let has_prefab = object.position(key_is("is")).is_some();
            let none = has_prefab.then(|| "null".to_owned());
            match (
                object.position(key_is("name")),
                item.name.as_deref().map(json_string).or(none),
            ) {
                (Some(place), Some(name)) => object.entries[place].value = name,
                (Some(place), None) => object.remove(place),
                (None, Some(name)) => object.insert(0, Some("name"), &name),
                (None, None) => {}
            }
        }
        self.texts.write_into(Some(index), &mut object, model.base);
        self.children(index, object_base, &mut object);
        object.text()
    }

    fn children(&mut self, parent: usize, object_base: ObjectBase<'t>, object: &mut JsonLayout) {
        let (model, siblings) = (self.model, self.children_of(Some(parent)));
        let (base_children, own) = match object_base {
            ObjectBase::Source(own) => (self.base_children(model.items[parent].source), own),
            ObjectBase::Nothing => (&[][..], None),
        };
        let is_as_written = matches!(object_base, ObjectBase::Source(_))
            && siblings.len() == base_children.len()
            && !self.is_any_child_touched(Some(parent));
        if is_as_written {
            return;
        }
        let own = own.and_then(|own| own.entries().find(|it| key_is("children")(&it.0.text())));
        let listed = own.into_iter().flat_map(|(_, list)| list.items());
        let listed = HashMap::<JsonNode, usize>::from_iter(listed.zip(0..));
        let is_inherited =
            |source: usize| (model.base.objects(source).iter()).any(|it| !listed.contains_key(it));
        let had_children = !base_children.is_empty();
        let stays = |&&child: &&usize| model.items[child].moved.is_none() && had_children;
        let can_inherit = |&&child: &&usize| {
            let item = &model.items[child];
            is_inherited(item.source)
                && item.name == model.base.name(item.source)
                && (item.name.is_some() || !self.is_touched[child])
        };
        let inherits = siblings.iter().filter(stays).filter(can_inherit).count()
            == base_children.iter().filter(|&&it| is_inherited(it)).count();

        let mut children = ChildList::default();
        for child in siblings {
            let objects = self.objects(*child).iter();
            let entry = objects.rev().find_map(|it| Some((*listed.get(it)?, *it)));
            match entry {
                _ if !stays(&child) => children.last.push(self.standalone_object(*child)),
                _ if !inherits && is_inherited(model.items[*child].source) => {
                    children.first.push(self.standalone_object(*child));
                }
                Some((place, own)) => drop(children.kept.insert(place, (*child, own))),
                None if self.is_touched[*child] => {
                    let empty = self.pad("{}");
                    let stub = self.object(*child, ObjectBase::Source(None), &empty, "");
                    children.first.push(stub);
                }
                None => {}
            }
        }

        let place = object.position(key_is("children"));
        let was_null = own.is_some_and(|(_, list)| list.kind() == JsonKind::Null);
        let (text, indent) = match place.map(|place| &object.entries[place]) {
            Some(entry) if !was_null => (entry.value.clone(), entry.indent.clone()),
            Some(entry) => ("[]".into(), entry.indent.clone()),
            None => ("[]".into(), object.new_indent()),
        };
        let mut list = JsonLayout::of(&text, &indent);
        self.fill(&mut list, children);
        let text = match list.entries.is_empty() {
            true if !inherits => "null".into(),
            true if list.text() == "[]" => {
                return place.into_iter().for_each(|it| object.remove(it));
            }
            _ => list.text(),
        };
        match place {
            Some(place) => object.entries[place].value = text,
            None if list.is_multiline() => {
                let text = reindent(&text, &indent, "");
                object.insert(object.entries.len(), Some("children"), &text);
            }
            None => object.add("children", &text),
        }
        if (was_null || !inherits) && !list.entries.is_empty() {
            self.drop_earlier_children(object);
        }
    }

    /// Makes an array hold the entities at the top of the level.
    pub fn fill_top(&mut self, list: &mut JsonLayout, written: &[JsonNode<'t>]) {
        let listed = HashMap::<JsonNode, usize>::from_iter(written.iter().copied().zip(0..));
        let mut children = ChildList::default();
        for &child in self.children_of(None) {
            let own = self.objects(child).last();
            match own.and_then(|own| Some((*listed.get(own)?, *own))) {
                Some((place, own)) if self.model.items[child].moved.is_none() => {
                    children.kept.insert(place, (child, own));
                }
                _ => children.last.push(self.standalone_object(child)),
            }
        }
        if !children.last.is_empty() {
            list.make_multiline();
        }
        self.fill(list, children);
    }

    fn fill(&mut self, list: &mut JsonLayout, children: ChildList<'t>) {
        let ChildList { first, kept, last } = children;
        let new = || first.iter().chain(&last);
        if new().count() > 1 || new().any(|text| text.contains('\n')) {
            list.make_multiline();
        }
        // Insert before removing, so that new entries copy the layout of the old ones.
        let written = list.entries.len();
        for text in &last {
            list.insert(list.entries.len(), None, text);
        }
        for text in first.iter().rev() {
            list.insert(0, None, text);
        }
        list.retain(|place, entry| {
            let Some(place) = place.checked_sub(first.len()).filter(|&it| it < written) else {
                return true;
            };
            let Some(&(child, own)) = kept.get(&place) else {
                return false;
            };
            entry.value = self.in_place(child, own, &entry.value, &entry.indent);
            true
        });
    }

    fn drop_earlier_children(&mut self, object: &mut JsonLayout) {
        self.childless.1 = true;
        let name = json_string(&self.childless.0);
        let Some(place) = object.position(key_is("is")) else {
            let place = object.position(key_is("name")).map_or(0, |name| name + 1);
            return object.insert(place, Some("is"), &name);
        };
        let entry = &mut object.entries[place];
        if !entry.value.starts_with('[') {
            entry.value = format!("[{}]", entry.value);
        }
        let mut prefabs = JsonLayout::of(&entry.value, &entry.indent);
        prefabs.insert(prefabs.entries.len(), None, &name);
        entry.value = prefabs.text();
    }
}

/// What an array of entities is to hold.
#[derive(Default)]
struct ChildList<'t> {
    first: Vec<String>,
    /// By their place in the array as it is: each item and its own object.
    kept: HashMap<usize, (usize, JsonNode<'t>)>,
    last: Vec<String>,
}

const CHILDLESS: &str = r#"{"children":null}"#;

/// A name for the prefab that drops earlier children, which may be there from an earlier save.
fn childless_name(base: &ExpandedLevel) -> String {
    let numbered = (2..).map(|number| format!("childless_{number}"));
    let mut names = std::iter::once("childless".to_owned()).chain(numbered);
    let is_childless = |body: JsonNode| body.compact() == CHILDLESS;
    (names.find(|name| base.prefab(name).is_none_or(is_childless))).unwrap_or_default()
}
