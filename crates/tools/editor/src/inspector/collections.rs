//! The inspector's lines for compound values: a struct's fields, a variant's data, a list's items
//! and a map's entries.

use std::ops::Range;

use egui::Ui;
use quadrille_ecs::Error;
use quadrille_ecs::value::Value;
use quadrille_edit::{ShapeKind, StructField, TypeShape, value_text};

use super::value_editor::ValueEditor;
use super::widgets::{some, variant_of};
use crate::field_ref::ValueStep;
use crate::theme::{self, with_commas};

/// A longer list or map is shown a page at a time.
const PAGE: usize = 16;

type Entry = (Value, Value);

impl ValueEditor<'_> {
    /// Lays out the lines that go below a value's own line.
    pub fn child_lines(&mut self, ui: &mut Ui, shape: &TypeShape, value: &Value) -> Option<Value> {
        match (&shape.resolve_one_of(value).form, value) {
            (ShapeKind::Option(_), Value::Null) => None,
            (ShapeKind::Option(inner), Value::Some(held)) => self
                .with_step(ValueStep::Inner, |it| it.child_lines(ui, inner, held))
                .map(some),
            (ShapeKind::Option(inner), _) => self.child_lines(ui, inner, value).map(some),
            (ShapeKind::Struct(fields), Value::Map(_)) => self.fields(ui, fields, value),
            (ShapeKind::List(item), Value::Seq(items)) => {
                self.items(ui, &|_| Some(item), items, true)
            }
            (ShapeKind::Tuple(parts), Value::Seq(items)) => {
                self.items(ui, &|at| parts.get(at), items, false)
            }
            (ShapeKind::Map(key, item), Value::Map(entries)) => self.map(ui, (key, item), entries),
            (ShapeKind::Enum(variants), _) => {
                let (name, data) = variant_of(value)?;
                let shape = variants
                    .iter()
                    .find(|variant| variant.name == name)?
                    .data
                    .as_ref()?;
                let (key, data) = (Value::String(name.to_owned().into()), data?);
                let changed =
                    self.with_step(ValueStep::Entry(key.clone()), |it| match shape.form {
                        ShapeKind::Struct(_) | ShapeKind::Tuple(_) => {
                            it.child_lines(ui, shape, data)
                        }
                        _ => it.line(ui, name, shape, data, None).0,
                    });
                changed.map(|data| Value::Map(vec![(key, data)]))
            }
            _ => None,
        }
    }

    fn fields(&mut self, ui: &mut Ui, fields: &[StructField], value: &Value) -> Option<Value> {
        let mut changed = None;
        for StructField { name, shape, .. } in fields {
            // A field that serde leaves out has its default.
            let Some(held) = value.field(name).or(shape.initial.as_ref()) else {
                continue;
            };
            let step = ValueStep::Entry(Value::String(name.clone().into()));
            if let Some(new) = self.with_step(step, |it| it.line(ui, name, shape, held, None).0) {
                changed
                    .get_or_insert_with(|| value.clone())
                    .set_field(name, new);
            }
        }
        changed
    }

    fn items<'s>(
        &mut self,
        ui: &mut Ui,
        shape: &dyn Fn(usize) -> Option<&'s TypeShape>,
        items: &[Value],
        can_shrink: bool,
    ) -> Option<Value> {
        let mut changed = None;
        for at in self.page(ui, items.len()) {
            let shape = shape(at)?;
            let (new, is_removed) = self.with_step(ValueStep::Item(at), |it| {
                let remove = can_shrink.then(|| format!("Remove {}", it.name()));
                it.line(ui, &at.to_string(), shape, &items[at], remove.as_deref())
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
        (key_shape, shape): (&TypeShape, &TypeShape),
        entries: &[Entry],
    ) -> Option<Value> {
        let mut changed = None;
        for at in self.page(ui, entries.len()) {
            let (key, held) = &entries[at];
            let (new_key, new, is_removed) = self.with_step(ValueStep::Entry(key.clone()), |it| {
                let remove = format!("Remove {}", it.name());
                let step = ValueStep::Entry(Value::String("key".into()));
                let (new_key, is_removed) =
                    it.with_step(step, |it| it.line(ui, "key", key_shape, key, Some(&remove)));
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
                    it.line(ui, "  value", shape, held, None).0,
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

    pub fn list_heading(
        &mut self,
        ui: &mut Ui,
        shape: &TypeShape,
        items: &[Value],
    ) -> Option<Value> {
        self.add_button(ui, items.len()).then_some(())?;
        let item = self.require_initial(
            shape
                .initial_for(self.link_target())
                .or(items.last().cloned()),
        )?;
        Some(Value::Seq([items, &[item]].concat()))
    }

    pub fn map_heading(
        &mut self,
        ui: &mut Ui,
        (key, shape): (&TypeShape, &TypeShape),
        entries: &[Entry],
    ) -> Option<Value> {
        self.add_button(ui, entries.len()).then_some(())?;
        let owner = self.link_target();
        let numbers = 0..=entries.len();
        let mut keys: Box<dyn Iterator<Item = Value>> = match &key.form {
            ShapeKind::Text => {
                Box::new(numbers.map(|number| Value::String(format!("key{number}").into())))
            }
            ShapeKind::Integer { .. } => {
                Box::new(numbers.map(|number| Value::Unsigned(number as u128)))
            }
            ShapeKind::Enum(variants) => Box::new(
                variants
                    .iter()
                    .filter_map(|variant| variant.initial_for(owner)),
            ),
            ShapeKind::Entity => Box::new(self.world.entities().map(Value::Entity)),
            _ => Box::new(key.initial_for(owner).into_iter()),
        };
        let free = keys.find(|key| entries.iter().all(|entry| entry.0 != *key));
        let key = self.ok_or_show_error(free.ok_or_else(|| {
            Error::new("the key for a new entry is taken; change that one first")
        }))?;
        let item = self.require_initial(shape.initial_for(owner))?;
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
