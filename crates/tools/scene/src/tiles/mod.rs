//! The tile tools: a panel of layers, tools and tiles, and painting with them in the scene.

mod brush;
mod details;
mod layers;
mod palette;
mod stroke;

use std::collections::BTreeSet;

use egui::{Frame, Key, Modifiers, Panel, Ui};
use glam::{IVec2, Vec2};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::to_value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::{Edit, EditTarget, read_only_reason};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::Game;
use quadrille_tiles::{Tile, TileKind, TileMap, TileSet, TileSheet};

use brush::TileStamp;
use palette::TilePalette;
use stroke::TileStroke;

#[derive(Clone, Copy, PartialEq)]
enum TileTool {
    /// None of them: clicks select entities.
    Select,
    Brush,
    Eraser,
    Line,
    Rectangle,
    Fill,
    Picker,
}

const TOOLS: [(TileTool, &str, Key, &str); 7] = [
    (
        TileTool::Select,
        "Select",
        Key::V,
        "Selects and moves entities",
    ),
    (
        TileTool::Brush,
        "Brush",
        Key::B,
        "Paints. With Shift held, any tool erases",
    ),
    (TileTool::Eraser, "Eraser", Key::E, "Empties cells"),
    (TileTool::Line, "Line", Key::L, "Paints a line"),
    (
        TileTool::Rectangle,
        "Rectangle",
        Key::R,
        "Fills a rectangle",
    ),
    (
        TileTool::Fill,
        "Fill",
        Key::G,
        "Fills the cells that are like this one and touch it",
    ),
    (
        TileTool::Picker,
        "Picker",
        Key::I,
        "Takes tiles from the map as a stamp. So does the right button",
    ),
];

/// A button's symbol, name and key, and what it does to the stamp.
type StampFlip = (&'static str, &'static str, Key, fn(&TileStamp) -> TileStamp);

const FLIPS: [StampFlip; 3] = [
    ("↔", "Flip left and right", Key::X, TileStamp::mirrored),
    ("↕", "Flip top and bottom", Key::Y, TileStamp::upside_down),
    ("↻", "Turn clockwise", Key::Z, TileStamp::turned),
];

/// The tools that paint on the selected entity's tile map.
pub struct TileTools {
    tool: TileTool,
    stamp: TileStamp,
    /// The terrain that is painted in place of the stamp.
    terrain: Option<String>,
    /// Whether each cell gets any one of the stamp's tiles.
    is_random: bool,
    stroke: Option<TileStroke>,
    /// Counts the strokes, so that each has other random tiles.
    strokes: u64,
    palette: TilePalette,
    /// The size of a new layer's cells.
    new_cell: Vec2,
}

impl Default for TileTools {
    fn default() -> Self {
        Self {
            tool: TileTool::Select,
            stamp: TileStamp::of(IVec2::ONE, |_| Some(Tile::new(0))),
            terrain: None,
            is_random: false,
            stroke: None,
            strokes: 0,
            palette: TilePalette::default(),
            new_cell: Vec2::splat(16.0),
        }
    }
}

/// The selected entity and its map, if it has one.
fn selected_layer(world: &World, state: &EditorState) -> Option<(Entity, TileMap)> {
    state
        .selected_entity()
        .and_then(|it| Some((it, world.get::<TileMap>(it)?.clone())))
}

/// The edits that give a layer these sheets and kinds.
fn with_tile_set(
    layer: Entity,
    map: &TileMap,
    sheets: Vec<TileSheet>,
    kinds: Vec<TileKind>,
) -> Result<Vec<Edit>> {
    let (set, target) = (
        TileSet::new(sheets, kinds)?,
        EditTarget::Component(layer, ComponentType::of::<TileMap>()),
    );
    match set == *map.tile_set() {
        true => Ok(Vec::new()),
        false => Ok(vec![Edit::Set(
            target,
            to_value(&map.clone().with_tile_set(set))?,
        )]),
    }
}

/// The edits that change what is special about some tiles.
fn changing_kinds(
    layer: Entity,
    map: &TileMap,
    ids: &[u32],
    mut change: impl FnMut(&mut TileKind),
) -> Result<Vec<Edit>> {
    let mut kinds = map.tile_set().kinds().to_vec();
    for &id in ids {
        let place = kinds
            .binary_search_by_key(&Some(id), |it| it.id)
            .unwrap_or_else(|place| {
                kinds.insert(place, TileKind::new(id));
                place
            });
        change(&mut kinds[place]);
        if kinds[place] == TileKind::new(id) {
            kinds.remove(place);
        }
    }
    with_tile_set(layer, map, map.tile_set().sheets().to_vec(), kinds)
}

impl TileTools {
    /// Lays out their panel in the whole of `ui`.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        if read_only_reason(game).is_some() {
            ui.disable();
        }
        let side = |panel: Panel, width: f32| {
            panel
                .resizable(false)
                .exact_size(width)
                .frame(Frame::NONE.inner_margin(4))
        };
        side(Panel::left("tile layers"), 230.0).show(ui, |ui| self.layers(ui, game, state));
        Frame::NONE.inner_margin(4).show(ui, |ui| {
            let Some((layer, map)) = selected_layer(game.world(), state) else {
                ui.weak("Select a layer, or make one from an image of tiles.");
                return;
            };
            ui.horizontal_wrapped(|ui| self.tool_bar(ui, &map));
            let details = side(Panel::right("tile details"), 230.0)
                .show(ui, |ui| self.details(ui, state, layer, &map));
            let edits = details.inner.or(self.palette(ui, state, layer, &map));
            state.apply_from(ui, game, edits.unwrap_or(Ok(Vec::new())));
        });
    }

    /// Takes up the brush, after making a layer of an image's tiles if there is one.
    pub fn start_painting(
        &mut self,
        game: &mut Game,
        state: &mut EditorState,
        image: Option<AssetPath>,
    ) -> Result {
        self.tool = TileTool::Brush;
        image.map_or(Ok(()), |image| self.add_layer_of(game, state, image))
    }

    fn tool_bar(&mut self, ui: &mut Ui, map: &TileMap) {
        for (tool, name, key, help) in TOOLS {
            ui.selectable_value(&mut self.tool, tool, name)
                .on_hover_text(format!("{help} ({})", key.name()));
        }
        ui.separator();
        for (symbol, name, key, flip) in FLIPS {
            if ui
                .button(symbol)
                .accessible_name(name)
                .on_hover_text(format!("{name} ({})", key.name()))
                .clicked()
            {
                self.stamp = flip(&self.stamp);
            }
        }
        ui.checkbox(&mut self.is_random, "Random")
            .on_hover_text("Gives each cell any one of the picked tiles");
        let ruled = map.tile_set().kinds().iter().filter(|it| it.rule.is_some());
        let terrains = BTreeSet::from_iter(ruled.map(|it| &it.terrain));
        self.terrain = self.terrain.take().filter(|it| terrains.contains(it));
        for name in terrains {
            let button = ui.selectable_label(
                self.terrain.as_ref() == Some(name),
                format!("Paint {}", theme::truncated(name)),
            );
            if button
                .on_hover_text("Paints this terrain, whose tiles fit themselves together")
                .clicked()
            {
                self.take_up(self.stamp.clone());
                self.terrain = Some(name.clone());
            }
        }
    }

    /// Paints with this from now on.
    fn take_up(&mut self, stamp: TileStamp) {
        (self.stamp, self.terrain) = (stamp, None);
        if matches!(
            self.tool,
            TileTool::Select | TileTool::Eraser | TileTool::Picker
        ) {
            self.tool = TileTool::Brush;
        }
    }

    fn read_keys(&mut self, ui: &Ui) {
        if ui.text_edit_focused()
            || ui.any_popup_open()
            || ui.memory(|it| it.top_modal_layer().is_some())
        {
            return;
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if let Some((tool, ..)) = TOOLS.into_iter().find(|it| pressed(it.2)) {
            self.tool = tool;
        }
        if let Some((.., flip)) = FLIPS.into_iter().find(|it| pressed(it.2)) {
            self.stamp = flip(&self.stamp);
        }
        if pressed(Key::Escape) {
            (self.tool, self.stroke) = (TileTool::Select, None);
        }
    }
}
