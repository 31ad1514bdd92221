//! The list of tile layers, in which they are hidden, locked, ordered and made.

use egui::{Align, Atom, Button, DragValue, Layout, Popup, PopupCloseBehavior, ScrollArea, Ui};
use glam::Vec2;
use quadrille_draw::Layer;
use quadrille_ecs::{Entity, Result};
use quadrille_edit::{Edit, EditTarget};
use quadrille_editor_kit::files::FileKind;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::StoredType;
use quadrille_runtime::Game;
use quadrille_space::{Pose, Position};
use quadrille_tiles::{TileLayout, TileMap, TileSet, TileSheet};

use super::{TileTool, TileTools, selected_layer};

const MOST_LAYERS: usize = 256;

fn order(game: &Game, layer: Entity) -> i32 {
    game.world().get::<Layer>(layer).map_or(0, |it| it.0)
}

fn row(ui: &mut Ui, game: &mut Game, state: &mut EditorState, layer: Entity) {
    let name = game
        .world()
        .tree()
        .name(layer)
        .map_or(format!("#{layer}"), theme::truncated);
    let shown = ui
        .checkbox(&mut !state.hidden.contains(&layer), "")
        .accessible_name(format!("Show {name}"));
    if shown.on_hover_text("Shown in the editor").changed() && !state.hidden.remove(&layer) {
        state.hidden.insert(layer);
    }
    let lock = ui
        .selectable_label(state.locked.contains(&layer), "Lock")
        .accessible_name(format!("Lock {name}"));
    if lock
        .on_hover_text("What is locked takes no clicks in the scene")
        .clicked()
        && !state.locked.remove(&layer)
    {
        state.locked.insert(layer);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut number = order(game, layer);
        let field = ui
            .add(
                DragValue::new(&mut number)
                    .speed(0.05)
                    .update_while_editing(false),
            )
            .accessible_name(format!("Order of {name}"));
        if field
            .on_hover_text("A higher layer is drawn in front")
            .changed()
        {
            state.apply_from(
                ui,
                game,
                Edit::replace(layer, Layer(number)).map(|it| vec![it]),
            );
        }
        let row = Button::selectable(state.is_selected(layer), (&name, Atom::grow())).truncate();
        if ui
            .add_sized(ui.available_size(), row)
            .accessible_name(format!("Layer {name}"))
            .clicked()
        {
            state.select_entities([layer]);
        }
    });
}

impl TileTools {
    pub(super) fn layers(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        ui.horizontal(|ui| {
            let button = ui.button("New layer…");
            let chosen = Popup::menu(&button)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| {
                    ui.horizontal(|ui| {
                        ui.weak("Tile size");
                        for (side, name) in self
                            .new_cell
                            .as_mut()
                            .iter_mut()
                            .zip(["Tile width", "Tile height"])
                        {
                            ui.add(DragValue::new(side).range(1.0..=4096.0).max_decimals(0))
                                .accessible_name(name);
                        }
                    });
                    state
                        .library
                        .picker(ui, |it| it == FileKind::Image)
                        .inspect(|_| ui.close())
                });
            let mut outcome = chosen
                .and_then(|it| it.inner)
                .map(|file| self.add_layer_of(game, state, file.path));
            if let Some((layer, map)) = selected_layer(game.world(), state)
                && ui
                    .button("Like this one")
                    .on_hover_text("Makes an empty layer with the same tiles")
                    .clicked()
            {
                let (grid, at) = (
                    map.grid(),
                    Pose::of(game.world(), layer).map_or(Vec2::ZERO, |it| it.position()),
                );
                let empty = TileMap::new(grid.cell_size(), grid.layout(), TileSet::default());
                outcome =
                    Some(empty.and_then(|empty| {
                        self.add_layer(game, state, map.with_cells_of(&empty), at)
                    }));
            }
            outcome.map(|it| state.report(it));
        });
        let mut layers = Vec::from_iter(
            game.world()
                .query_ref::<(Entity, &TileMap), ()>()
                .iter()
                .map(|it| it.0)
                .take(MOST_LAYERS),
        );
        layers.sort_by_key(|&it| std::cmp::Reverse((order(game, it), it.slot())));
        ScrollArea::vertical()
            .id_salt("layers")
            .auto_shrink(false)
            .show(ui, |ui| {
                for layer in layers {
                    ui.push_id(layer, |ui| ui.horizontal(|ui| row(ui, game, state, layer)));
                }
            });
    }

    pub(super) fn add_layer_of(
        &mut self,
        game: &mut Game,
        state: &mut EditorState,
        image: AssetPath,
    ) -> Result {
        let tiles = TileSet::new(vec![TileSheet::new(image)], Vec::new())?;
        self.add_layer(
            game,
            state,
            TileMap::new(self.new_cell, TileLayout::Orthogonal, tiles)?,
            Vec2::ZERO,
        )
    }

    /// Its solid tiles block from the start, if the game has physics.
    fn add_layer(
        &mut self,
        game: &mut Game,
        state: &mut EditorState,
        map: TileMap,
        at: Vec2,
    ) -> Result {
        state.editing.end_step();
        state.writable_editing(game)?.begin_step();
        let made = state.editing.paste(game, r#"{ "name": "tiles" }"#, None)?;
        let mut edits = vec![
            Edit::replace(made[0], Position(at))?,
            Edit::replace(made[0], map)?,
        ];
        let collider = StoredType::component_named(game.world(), "quadrille:collider");
        edits.extend(collider.map(|kind| {
            Edit::SetText(
                EditTarget::Component(made[0], kind),
                String::new(),
                "tiles".into(),
            )
        }));
        state.apply_in_drag(game, edits)?;
        state.editing.end_step();
        state.select_entities(made);
        self.tool = TileTool::Brush;
        Ok(())
    }
}
