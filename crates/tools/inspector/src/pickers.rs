//! The inspector's widgets that offer what the game has: its files, its layers and a shader's values.

use egui::{Button, Popup, PopupCloseBehavior, ScrollArea, Ui, vec2};
use quadrille_draw_list::Shader;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_editor_kit::files::GameFile;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::{rows, theme};
use quadrille_effects::{Material, ShaderValue};
use quadrille_formats::asset_path::AssetPath;
use quadrille_space::LayerNames;

use crate::value_editor::{BUTTON_WIDTH, ValueEditor};

/// How many layers are offered, unless later ones are named or in use.
const FEWEST_LAYERS: u32 = 8;

impl ValueEditor<'_> {
    /// The path of a file, which can be typed, chosen from a list or dropped from the asset browser.
    pub fn file(&mut self, ui: &mut Ui, kind: Option<&str>, value: &Value) -> Option<Value> {
        let (name, path) = (self.name(), value.as_str().unwrap_or_default());
        let is_sound = kind == Some("sound") && !path.is_empty();
        let buttons = (BUTTON_WIDTH + 4.0) * if is_sound { 2.0 } else { 1.0 };
        let entered = self
            .inputs
            .path(ui, &name, path, ui.available_width() - buttons);
        self.field_menu(&entered.response, value);
        let noun = kind.unwrap_or("file");
        if path.is_empty() && !entered.response.has_focus() {
            rows::paint_text(
                ui,
                entered.response.rect.shrink2(vec2(4.0, 0.0)),
                &format!("no {noun}"),
                theme::WEAK,
            );
        }
        let dropped = entered
            .response
            .dnd_release_payload::<GameFile>()
            .filter(|it| it.kind.suits(kind));
        entered.response.on_hover_text(
            format!("The path of the {noun}, from the game's folder\n{path}").trim_end(),
        );
        (
            ui.spacing_mut().button_padding.x,
            ui.spacing_mut().interact_size.x,
        ) = (4.0, 0.0);
        if is_sound && theme::symbol_button(ui, "▶", &format!("Hear {name}")).clicked() {
            self.requests
                .push(EditorRequest::Hear(AssetPath::new(path)));
        }
        let button = ui.add_enabled_ui(!self.inputs.is_locked, |ui| {
            theme::symbol_button(ui, "…", &format!("Choose {name}"))
        });
        let popup =
            Popup::menu(&button.inner).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let chosen = popup.show(|ui| {
            self.library
                .picker(ui, |it| it.suits(kind))
                .inspect(|_| ui.close())
        });
        let chosen = chosen.and_then(|it| it.inner).or(dropped.map(|it| *it));
        (chosen.map(|it| it.path.to_string()).or(entered.typed)).map(|it| Value::String(it.into()))
    }

    /// A number with a bit for each layer of a set, as a menu of their names.
    pub fn layers(&mut self, ui: &mut Ui, set: &str, bits: u32) -> Option<Value> {
        let names = self
            .world
            .find_resource::<LayerNames>()
            .and_then(|it| it.0.get(set));
        let names = names.map_or(&[][..], Vec::as_slice);
        let name_of = |layer: u32| match names.get(layer as usize).filter(|it| !it.is_empty()) {
            Some(name) => name.clone(),
            None => format!("layer {}", layer + 1),
        };
        let summary = match bits {
            0 => "none".into(),
            u32::MAX => "all".into(),
            _ => Vec::from_iter((0..32).filter(|layer| bits >> layer & 1 == 1).map(name_of))
                .join(", "),
        };
        let button = Button::new(summary)
            .truncate()
            .min_size(vec2(ui.available_width(), 0.0));
        let button = ui
            .add_enabled(!self.inputs.is_locked, button)
            .accessible_name(self.name());
        self.field_menu(&button, &Value::Unsigned(bits.into()));
        let (mut new, in_use) = (bits, 32 - bits.leading_zeros());
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| {
            ui.horizontal(|ui| {
                for (name, all) in [("All", u32::MAX), ("None", 0)] {
                    if ui.button(name).clicked() {
                        new = all;
                    }
                }
            });
            ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
                for layer in 0..(in_use + 1)
                    .max(names.len() as u32)
                    .clamp(FEWEST_LAYERS, 32)
                {
                    let is_clicked = ui
                        .checkbox(&mut (bits >> layer & 1 == 1), name_of(layer))
                        .clicked();
                    new ^= u32::from(is_clicked) << layer;
                }
            });
            ui.weak(format!(
                "The resource `layer_names` names them, under `{set}`."
            ));
        });
        (new != bits).then_some(Value::Unsigned(new.into()))
    }

    /// A button for each of its shader's values that a material does not set yet.
    pub fn shader_values(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let material = from_value::<Material>(value)
            .ok()
            .filter(|it| !it.shader.is_empty() && !self.inputs.is_locked)?;
        let (shader, mut changed) = (
            self.library
                .assets()
                .get::<Shader>(material.shader)
                .ready()?,
            None,
        );
        ui.horizontal_wrapped(|ui| {
            for slot in shader
                .values
                .iter()
                .filter(|it| material.values.get(&it.name).is_none())
            {
                if ui
                    .button(format!("+ {}", slot.name))
                    .accessible_name(format!("Set {}", slot.name))
                    .clicked()
                {
                    let numbers = Vec::from_iter(
                        shader.defaults[slot.words.clone()]
                            .iter()
                            .map(|&it| f32::from_bits(it)),
                    );
                    let start = match numbers[..] {
                        [x, y] => ShaderValue::Vec2([x, y]),
                        [x, y, z] => ShaderValue::Vec3([x, y, z]),
                        [x, y, z, w] => ShaderValue::Vec4([x, y, z, w]),
                        _ => ShaderValue::Number(numbers[0]),
                    };
                    changed = to_value(&material.clone().with_value(&slot.name, start)).ok();
                }
            }
        });
        changed
    }
}
