//! The inspector's widgets that go beside a label: numbers, text, vectors, colours, entity links,
//! options and enum variants.

use egui::{Checkbox, ComboBox, Ui};
use quadrille_draw_list::Color;
use quadrille_ecs::schema::{Form, Schema, Tagging, Variant};
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_edit::value_text;

use crate::value_editor::{BUTTON_WIDTH, ValueEditor};
use quadrille_editor_kit::cached::weight;
use quadrille_editor_kit::field_ref::{ValueStep, number};
use quadrille_editor_kit::request::{EditorRequest, EditorSelection};
use quadrille_editor_kit::theme;

/// A value with more parts than this is not shown as one line of text.
const MAX_TEXT_WEIGHT: usize = 2000;

/// The room for the degree sign after an angle.
const UNIT_WIDTH: f32 = 12.0;
const NO_SCHEMA: &str = "Edited as text, since its type has no schema. For a menu of an enum's \
    variants, declare the enum with `#[data]` in place of serde's derives.";

/// The entity at a path, or of an id.
pub fn find(world: &World, from: Option<Entity>, path: &str) -> Result<Entity> {
    let by_id = path
        .trim_start_matches('#')
        .parse()
        .ok()
        .filter(|&entity| world.contains(entity));
    let nearby = from.and_then(|from| world.tree().lookup_from(from, path));
    let found = nearby.or_else(|| world.tree().lookup(path)).or(by_id);
    found.ok_or_else(|| Error::new(format!("there is no entity at `{path}`")))
}

/// The variant that an enum's value names.
pub fn variant_of(schema: &Schema, value: &Value) -> Option<&'static Variant> {
    let name = match (schema.form, value) {
        (Form::Enum(_, Tagging::Internal(tag) | Tagging::Adjacent(tag, _)), _) => {
            value.field(tag)?
        }
        (Form::Enum(_, Tagging::External), Value::Map(entries)) => &entries.first()?.0,
        (Form::Enum(_, Tagging::External), _) => value,
        _ => return None,
    };
    schema.variant(name.as_str()?)
}

/// Wraps a value as `Some`. The wrapper is explicit only where the value would be ambiguous without
/// it.
pub fn some(inner: Value) -> Value {
    match inner {
        Value::Null | Value::Some(_) => Value::Some(Box::new(inner)),
        _ => inner,
    }
}

fn integer(number: i128) -> Value {
    u128::try_from(number).map_or(Value::Negative(number), Value::Unsigned)
}

/// How much one pixel of dragging adds to a float of about this size.
fn drag_speed(size: f64) -> f64 {
    match size {
        ..=4.0 => 0.01,
        ..=40.0 => 0.1,
        _ => 1.0,
    }
}

impl ValueEditor<'_> {
    /// Lays out the widget that goes beside a value's label.
    pub fn inline_widget(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) -> Option<Value> {
        let is_of_several_forms = matches!(schema.form, Form::OneOf(_));
        let (schema, width) = (&schema.for_value(value), ui.available_width());
        match (schema.form, value) {
            // Only level syntax can give it one of its other forms.
            (Form::Unit | Form::Integer { .. } | Form::Text | Form::Array(..), _)
                if is_of_several_forms =>
            {
                self.as_text(ui, schema, value)
            }
            (_, &Value::Unsigned(bits))
                if let Some((set, bits)) = schema.hints.layers.zip(bits.try_into().ok()) =>
            {
                self.layers(ui, set, bits)
            }
            (Form::Asset, Value::String(_)) => self.file(ui, schema.hints.asset, value),
            (Form::Text, Value::String(_)) if schema.hints.asset.is_some() => {
                self.file(ui, schema.hints.asset, value)
            }
            (Form::Unit, Value::Null)
            | (Form::Struct { .. }, Value::Map(_))
            | (Form::Tuple(_) | Form::Array(..), Value::Seq(_)) => None,
            (Form::Option(inner), _) => self.option(ui, &schema.item(inner), value),
            (Form::Enum(variants, _), _) if let Some(current) = variant_of(schema, value) => {
                let chosen = self.variant(ui, variants, current.name)?;
                self.require_initial(schema.initial_variant(chosen, self.link_target()))
            }
            (Form::List(item), Value::Seq(items)) => {
                self.list_heading(ui, &schema.item(item), items)
            }
            (Form::Map(key, item), Value::Map(entries)) => {
                self.map_heading(ui, (&key(), &schema.item(item)), entries)
            }
            (Form::Vector(axis, length), Value::Seq(items)) if length == items.len() => {
                self.vector(ui, &schema.item(axis), items)
            }
            (Form::Color, _) => self.color(ui, value),
            (Form::Float, &Value::Float(radians)) if schema.hints.is_angle => {
                let radians = self.angle(ui, radians, width)?;
                Some(Value::Float(schema.hints.clamp(radians)))
            }
            (Form::Integer { .. } | Form::Float, _) if let Some(size) = number(value) => {
                self.number(ui, schema, value, size.abs(), width)
            }
            (Form::Text | Form::Char, Value::String(text)) => {
                let entered = self.inputs.text(ui, &self.name(), text, width);
                self.field_menu(&entered.response, value);
                entered.typed.map(|text| Value::String(text.into()))
            }
            (_, &Value::Bool(is_set)) => self.checkbox(ui, is_set, self.name()).map(Value::Bool),
            (_, &Value::Entity(entity)) => self.link(ui, entity),
            _ if weight(value) > MAX_TEXT_WEIGHT => {
                ui.weak("too large to show");
                None
            }
            _ => self.as_text(ui, schema, value),
        }
    }

    /// A box of level syntax. What is typed in it is an edit by itself, so it gives no value.
    fn as_text(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) -> Option<Value> {
        let width = ui.available_width();
        let entered = self
            .inputs
            .text(ui, &self.name(), &value_text(self.world, value), width);
        self.field_menu(&entered.response, value);
        if matches!(
            (schema.form, value),
            (Form::Opaque, Value::String(_) | Value::Map(_))
        ) {
            entered.response.on_hover_text(NO_SCHEMA);
        }
        if let Some(text) = entered.typed {
            self.set_from_text(text);
        }
        None
    }

    fn checkbox(&mut self, ui: &mut Ui, mut is_set: bool, name: String) -> Option<bool> {
        let response = ui.add_enabled(!self.inputs.is_locked, Checkbox::without_text(&mut is_set));
        response.accessible_name(name).changed().then_some(is_set)
    }

    /// An angle, which is kept in radians and edited in degrees.
    fn angle(&mut self, ui: &mut Ui, radians: f64, width: f32) -> Option<f64> {
        // An `f32` holds no right angle exactly, so the last digits are noise.
        let degrees = (radians.to_degrees() * 1e4).round() / 1e4;
        let (shown, width) = ((degrees, &*degrees.to_string()), width - UNIT_WIDTH);
        let (entered, dragged) = self.inputs.number(ui, &self.name(), shown, 1.0, width);
        self.field_menu(&entered.response, &Value::Float(radians));
        ui.weak("°");
        let Some(text) = entered.typed else {
            return dragged.map(f64::to_radians);
        };
        let typed = text.trim().trim_end_matches('°').parse::<f32>().ok();
        let typed = typed
            .filter(|it| it.is_finite())
            .map(|it| Value::Float(it.into()));
        let error = || Error::new(format!("`{text}` is not a number of degrees"));
        number(&self.ok_or_show_error(typed.ok_or_else(error))?).map(f64::to_radians)
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        schema: &Schema,
        value: &Value,
        size: f64,
        width: f32,
    ) -> Option<Value> {
        let (exact, speed) = match *value {
            Value::Unsigned(number) => (number.to_string(), 0.25),
            Value::Negative(number) => (number.to_string(), 0.25),
            _ => (
                format!("{:?}", number(value)?)
                    .trim_end_matches(".0")
                    .to_owned(),
                drag_speed(size),
            ),
        };
        let (entered, dragged) =
            self.inputs
                .number(ui, &self.name(), (number(value)?, &exact), speed, width);
        self.field_menu(&entered.response, value);
        let typed = entered.typed.as_deref().map(str::trim);
        let hints = schema.hints;
        let Form::Integer { min, max } = schema.form else {
            // This overflows an `f32`, and only the level reader knows whether the field is an
            // `f64`.
            let is_wide = |number: &f64| number.is_finite() && (*number as f32).is_infinite();
            if let Some(wide) = typed.and_then(|text| text.parse().ok()).filter(is_wide)
                && hints.clamp(wide) == wide
            {
                self.set_from_text(format!("{wide:e}"));
                return None;
            }
            let error = |text| Error::new(format!("`{text}` is not a number"));
            let typed = typed.map(|text| text.parse().map_err(|_| error(text)));
            let new = typed.or(dragged.map(Ok))?;
            return self.ok_or_show_error(new.map(|new| Value::Float(hints.clamp(new))));
        };
        let in_range = |new: Value| match number(&new) {
            Some(number) if hints.clamp(number) != number => integer(hints.clamp(number) as i128),
            _ => new,
        };
        let Some(text) = typed else {
            let most = i128::try_from(max).unwrap_or(i128::MAX);
            return Some(in_range(integer(
                (dragged?.round() as i128).clamp(min, most),
            )))
            .filter(|new| new != value);
        };
        let unsigned = text
            .parse()
            .ok()
            .filter(|&number| number <= max)
            .map(Value::Unsigned);
        let negative = text
            .parse()
            .ok()
            .filter(|number| (min..0).contains(number))
            .map(Value::Negative);
        let error = || {
            Error::new(format!(
                "`{text}` is not a whole number from {min} to {max}"
            ))
        };
        self.ok_or_show_error(unsigned.or(negative).map(in_range).ok_or_else(error))
    }

    fn vector(&mut self, ui: &mut Ui, part: &Schema, items: &[Value]) -> Option<Value> {
        let gap = ui.spacing().item_spacing.x;
        let width = ((ui.available_width() + gap) / items.len() as f32 - gap).floor();
        let longest = items
            .iter()
            .filter_map(number)
            .map(f64::abs)
            .fold(0.0, f64::max);
        // A vector of zeros is more likely a position than a fraction, so it drags at full speed.
        let size = if longest == 0.0 {
            f64::INFINITY
        } else {
            longest
        };
        let mut changed = None;
        for (axis, item) in items.iter().enumerate() {
            if let Some(new) = self.with_step(ValueStep::Axis(axis), |it| {
                it.number(ui, part, item, size, width)
            }) {
                changed.get_or_insert_with(|| items.to_vec())[axis] = new;
            }
        }
        changed.map(Value::Seq)
    }

    fn color(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let (old, name) = (from_value::<Color>(value).ok()?.to_array(), self.name());
        let mut picked = old;
        let picker = ui.add_enabled_ui(!self.inputs.is_locked, |ui| {
            ui.spacing_mut().interact_size.x = 36.0;
            ui.color_edit_button_srgba_unmultiplied(&mut picked)
        });
        let is_picked = picker
            .inner
            .accessible_name(format!("Pick {name}"))
            .changed();
        let channels = &old[..if old[3] == u8::MAX { 3 } else { 4 }];
        let hex = channels
            .iter()
            .fold("#".to_owned(), |hex, channel| format!("{hex}{channel:02x}"));
        let entered = self.inputs.text(ui, &name, &hex, ui.available_width());
        self.field_menu(&entered.response, value);
        let [red, green, blue, alpha] = picked;
        let picked = is_picked.then_some(Ok(Color::rgba(red, green, blue, alpha)));
        let color = entered.typed.map(|text| text.trim().parse()).or(picked)?;
        self.ok_or_show_error(color.and_then(|color| Ok(to_value(&color)?)))
    }

    /// An entity reference: a path that can be edited, or set by dropping a row of the tree on it.
    fn link(&mut self, ui: &mut Ui, entity: Entity) -> Option<Value> {
        let (name, is_alive) = (self.name(), self.world.contains(entity));
        let path = if is_alive {
            self.world.tree().path(entity)
        } else {
            format!("#{entity} (dead)")
        };
        let entered = self
            .inputs
            .text(ui, &name, &path, ui.available_width() - BUTTON_WIDTH - 4.0);
        self.field_menu(&entered.response, &Value::Entity(entity));
        ui.spacing_mut().button_padding.x = 4.0;
        ui.spacing_mut().interact_size.x = 0.0;
        if is_alive && theme::symbol_button(ui, "→", &format!("Select {path}")).clicked() {
            self.requests
                .push(EditorRequest::Select(EditorSelection::Entity(entity)));
        }
        let dropped = entered
            .response
            .dnd_release_payload::<Entity>()
            .map(|entity| Ok(*entity));
        let typed = entered
            .typed
            .map(|path| find(self.world, self.owner(), path.trim()));
        self.ok_or_show_error(typed.or(dropped)?.map(Value::Entity))
    }

    fn option(&mut self, ui: &mut Ui, inner: &Schema, value: &Value) -> Option<Value> {
        let switched = self.checkbox(ui, *value != Value::Null, format!("Has {}", self.name()));
        let changed = match value {
            Value::Null => {
                let none = ui.weak("none");
                let rest = ui.interact(
                    none.rect.with_max_x(ui.max_rect().right()),
                    none.id.with("rest"),
                    egui::Sense::hover(),
                );
                match inner.form {
                    Form::Entity => rest
                        .dnd_release_payload::<Entity>()
                        .map(|it| Value::Entity(*it)),
                    _ => None,
                }
            }
            Value::Some(held) => self.with_step(ValueStep::Inner, |it| {
                ui.push_id("some", |ui| it.inline_widget(ui, inner, held))
                    .inner
            }),
            _ => self.inline_widget(ui, inner, value),
        };
        match switched {
            Some(true) => self
                .require_initial(inner.initial(self.link_target()))
                .map(some),
            Some(false) => Some(Value::Null),
            None => changed.map(some),
        }
    }

    /// A menu of variants. Returns the one that was chosen, unless it is the current one.
    fn variant<'v>(
        &mut self,
        ui: &mut Ui,
        variants: &'v [Variant],
        current: &str,
    ) -> Option<&'v Variant> {
        let (name, mut chosen) = (self.name(), None);
        let menu = ComboBox::from_id_salt(&name)
            .selected_text(current)
            .width(ui.available_width())
            .truncate();
        let menu = ui.add_enabled_ui(!self.inputs.is_locked, |ui| {
            menu.show_ui(ui, |ui| {
                for variant in variants {
                    let is_current = variant.name == current;
                    let mut label = ui.selectable_label(is_current, variant.name);
                    if !variant.doc.is_empty() {
                        label = label.on_hover_text(variant.doc);
                    }
                    if label.clicked() && !is_current {
                        chosen = Some(variant);
                    }
                }
            })
        });
        menu.inner.response.accessible_name(name);
        chosen
    }

    /// What a new link points at, until it is changed.
    pub fn link_target(&self) -> Option<Entity> {
        self.owner().or_else(|| self.world.entities().next())
    }

    /// Passes on the initial value for a new item, or shows an error if its type has none.
    pub fn require_initial(&mut self, value: Option<Value>) -> Option<Value> {
        let error = || {
            Error::new("this type has no value to start from; give one with `set` in the console")
        };
        self.ok_or_show_error(value.ok_or_else(error))
    }
}
