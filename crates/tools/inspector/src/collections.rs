//! The inspector's lines for compound values: a struct's fields, a variant's data, a list's items
//! and a map's entries.

use std::ops::Range;

use egui::Ui;
use quadrille_draw::Sprite;
use quadrille_ecs::Error;
use quadrille_ecs::schema::{Form, HasSchema, Schema, Tagging};
use quadrille_ecs::value::Value;
use quadrille_edit::value_text;
use quadrille_effects::Material;

use crate::value_editor::ValueEditor;
use crate::widgets::{some, variant_of};
use quadrille_editor_kit::field_ref::ValueStep;
use quadrille_editor_kit::theme::{self, with_commas};

/// A longer list or map is shown a page at a time.
const PAGE: usize = 16;

type Entry = (Value, Value);

impl ValueEditor<'_> {
    /// Lays out the lines that go below a value's own line.
    pub fn child_lines(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) -> Option<Value> {
        let schema = &schema.for_value(value);
        match (schema.form, value) {
            (_, Value::Null) => None,
            (Form::Option(inner), Value::Some(held)) => self
                .with_step(ValueStep::Inner, |it| {
                    it.child_lines(ui, &schema.item(inner), held)
                })
                .map(some),
            (Form::Option(inner), _) => self.child_lines(ui, &schema.item(inner), value).map(some),
            (Form::Map(key, item), Value::Map(entries)) => {
                self.map(ui, (&key(), &schema.item(item)), entries)
            }
            (Form::Enum(_, tagging), _) if let Some(variant) = variant_of(schema, value) => {
                let schema = &variant.data?();
                let key = match tagging {
                    Tagging::Internal(tag) => return self.fields(ui, schema, value, Some(tag)),
                    Tagging::Adjacent(_, content) => content,
                    _ => variant.name,
                };
                let data = value.field(key)?;
                let step = ValueStep::Entry(Value::String(key.into()));
                let data = self.with_step(step, |it| match schema.form {
                    Form::Struct { .. } | Form::Tuple(_) => it.child_lines(ui, schema, data),
                    _ => it.line(ui, variant.name, schema, data, None).0,
                })?;
                let mut changed = value.clone();
                changed.set_field(key, data);
                Some(changed)
            }
            (_, Value::Map(_)) => self.fields(ui, schema, value, None),
            (_, Value::Seq(items)) => self.items(ui, schema, items),
            _ => None,
        }
    }

    /// The fields that the schema knows, then any others that the value has, except for `tag`.
    fn fields(
        &mut self,
        ui: &mut Ui,
        schema: &Schema,
        value: &Value,
        tag: Option<&str>,
    ) -> Option<Value> {
        let Value::Map(entries) = value else {
            return None;
        };
        let mut changed = None;
        let mut line = |it: &mut Self, ui: &mut Ui, name: &str, schema: &Schema, held: &Value| {
            let step = ValueStep::Entry(Value::String(name.to_owned().into()));
            if let Some(new) = it.with_step(step, |it| it.line(ui, name, schema, held, None).0) {
                changed
                    .get_or_insert_with(|| value.clone())
                    .set_field(name, new);
            }
        };
        // A tile map's cells are painted, and its `rows` are only a way to write those.
        let is_tile_map =
            self.field.path.is_empty() && self.field.target.type_name() == "quadrille:tile_map";
        let is_cells =
            |name: &str| is_tile_map && ["origin", "rows", "chunks", "bounds"].contains(&name);
        for field in schema.fields().into_iter().filter(|it| !is_cells(it.name)) {
            let schema = field.schema();
            match value.field(field.name) {
                Some(held) => line(self, ui, field.name, &schema, held),
                // A field that serde leaves out is taken to be empty.
                None if let Some(empty) = schema.initial(None) => {
                    line(self, ui, field.name, &schema, &empty)
                }
                None => {}
            }
        }
        let named = entries
            .iter()
            .filter_map(|(key, held)| Some((key.as_str()?, held)));
        let others =
            Vec::from_iter(named.filter(|it| schema.field(it.0).is_none() && Some(it.0) != tag));
        for (name, held) in &others[self.page(ui, others.len())] {
            line(self, ui, name, &Schema::opaque(), held);
        }
        let picked = match schema.name {
            name if name == Sprite::schema().name => self.region_picker(ui, value),
            name if name == Material::schema().name => self.shader_values(ui, value),
            _ => None,
        };
        changed.or(picked)
    }

    fn items(&mut self, ui: &mut Ui, schema: &Schema, items: &[Value]) -> Option<Value> {
        let (mut changed, can_shrink) = (None, matches!(schema.form, Form::List(_)));
        for at in self.page(ui, items.len()) {
            let label = schema
                .hints
                .items
                .get(at)
                .map_or(at.to_string(), |&it| it.to_owned());
            let schema = &schema.item_at(at).unwrap_or(Schema::opaque());
            let (new, is_removed) = self.with_step(ValueStep::Item(at), |it| {
                let remove = can_shrink.then(|| format!("Remove {}", it.name()));
                it.line(ui, &label, schema, &items[at], remove.as_deref())
            });
            if new.is_some() || is_removed {
                let mut items = items.to_vec();
                items.splice(at..=at, new.filter(|_| !is_removed));
                changed = Some(Value::Seq(items));
            }
        }
        changed
    }

    fn map(
        &mut self,
        ui: &mut Ui,
        (key_schema, schema): (&Schema, &Schema),
        entries: &[Entry],
    ) -> Option<Value> {
        let mut changed = None;
        for at in self.page(ui, entries.len()) {
            let (key, held) = &entries[at];
            let (new_key, new, is_removed) = self.with_step(ValueStep::Entry(key.clone()), |it| {
                let remove = format!("Remove {}", it.name());
                let step = ValueStep::Entry(Value::String("key".into()));
                let (new_key, is_removed) = it.with_step(step, |it| {
                    it.line(ui, "key", key_schema, key, Some(&remove))
                });
                let is_taken =
                    |new: &Value| new != key && entries.iter().any(|entry| entry.0 == *new);
                let new_key = new_key.and_then(|new| match is_taken(&new) {
                    true => it.ok_or_show_error(Err(Error::new(format!(
                        "the key {} is taken",
                        value_text(it.world, &new)
                    )))),
                    false => Some(new),
                });
                (
                    new_key,
                    it.line(ui, "  value", schema, held, None).0,
                    is_removed,
                )
            });
            if new_key.is_some() || new.is_some() || is_removed {
                let entry = (
                    new_key.unwrap_or_else(|| key.clone()),
                    new.unwrap_or_else(|| held.clone()),
                );
                let mut entries = entries.to_vec();
                entries.splice(at..=at, (!is_removed).then_some(entry));
                changed = Some(Value::Map(entries));
            }
        }
        changed
    }

    pub fn list_heading(&mut self, ui: &mut Ui, schema: &Schema, items: &[Value]) -> Option<Value> {
        self.add_button(ui, items.len()).then_some(())?;
        let item =
            self.require_initial(schema.initial(self.link_target()).or(items.last().cloned()))?;
        Some(Value::Seq([items, &[item]].concat()))
    }

    pub fn map_heading(
        &mut self,
        ui: &mut Ui,
        (key, schema): (&Schema, &Schema),
        entries: &[Entry],
    ) -> Option<Value> {
        self.add_button(ui, entries.len()).then_some(())?;
        let owner = self.link_target();
        let numbers = 0..=entries.len();
        let mut keys: Box<dyn Iterator<Item = Value>> = match key.form {
            Form::Text => {
                Box::new(numbers.map(|number| Value::String(format!("key{number}").into())))
            }
            Form::Integer { .. } => Box::new(numbers.map(|number| Value::Unsigned(number as u128))),
            Form::Enum(variants, _) => Box::new(
                variants
                    .iter()
                    .filter_map(|variant| key.initial_variant(variant, owner)),
            ),
            Form::Entity => Box::new(self.world.entities().map(Value::Entity)),
            _ => Box::new(key.initial(owner).into_iter()),
        };
        let free = keys.find(|key| entries.iter().all(|entry| entry.0 != *key));
        let key = self.ok_or_show_error(free.ok_or_else(|| {
            Error::new("the key for a new entry is taken; change that one first")
        }))?;
        let item = self.require_initial(schema.initial(owner))?;
        Some(Value::Map([entries, &[(key, item)]].concat()))
    }

    fn add_button(&mut self, ui: &mut Ui, len: usize) -> bool {
        ui.weak(format!(
            "{} item{}",
            with_commas(len),
            if len == 1 { "" } else { "s" }
        ));
        let name = format!("Add to {}", self.name());
        !self.inputs.is_locked && theme::symbol_button(ui, "+", &name).clicked()
    }

    /// The items to show, with buttons to turn the page if those are not all.
    fn page(&mut self, ui: &mut Ui, len: usize) -> Range<usize> {
        if len <= PAGE {
            return 0..len;
        }
        let (name, last) = (self.name(), (len - 1) / PAGE);
        let id = ui.make_persistent_id(("page", &name));
        let mut page = ui
            .data(|data| data.get_temp::<usize>(id))
            .unwrap_or(0)
            .min(last);
        ui.horizontal(|ui| {
            ui.add_space(16.0);
            for (symbol, words, to) in [
                ("▮◀", "First", 0),
                ("◀", "Previous", page.saturating_sub(1)),
                ("▶", "Next", last.min(page + 1)),
                ("▶▮", "Last", last),
            ] {
                if theme::symbol_button(ui, symbol, &format!("{words} page of {name}")).clicked() {
                    page = to;
                }
            }
            ui.weak(format!(
                "{} / {}",
                with_commas(page + 1),
                with_commas(last + 1)
            ));
        });
        ui.data_mut(|data| data.insert_temp(id, page));
        page * PAGE..len.min((page + 1) * PAGE)
    }
}
