//! Paints on the selected layer in the scene. A stroke lasts from a press to its release, and is one undo step.

use egui::{Color32, CursorIcon, Painter, Response, Shape, Ui};
use glam::{IVec2, Vec2};
use quadrille_ecs::{Entity, Error, Result};
use quadrille_edit::{Edit, read_only_reason};
use quadrille_editor_kit::library::Library;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;
use quadrille_space::Pose;
use quadrille_tiles::{Tile, TileLayout, TileMap};

use super::brush::{TileStamp, cells_along, cells_between, flood, limited};
use super::palette::picture_of;
use super::{TileTool, TileTools, selected_layer};
use crate::camera::{SceneCamera, held_at};

/// Of what a tool would paint, no more cells than this are shown beforehand.
const MOST_PREVIEWED: usize = 4096;
/// The longest side of a stamp that is picked from the map.
const LONGEST_STAMP: i32 = 256;

#[derive(Clone, Copy)]
pub struct TileStroke {
    first: IVec2,
    last: IVec2,
}

/// The layer that is painted on, as the scene shows it.
struct ShownLayer<'a> {
    entity: Entity,
    map: TileMap,
    pose: Pose,
    camera: &'a SceneCamera,
}

impl TileTools {
    /// Returns whether a tile tool has the pointer.
    pub(crate) fn paint_in_scene(
        &mut self,
        ui: &Ui,
        response: &Response,
        game: &mut Game,
        state: &mut EditorState,
        camera: &SceneCamera,
    ) -> bool {
        let layer =
            selected_layer(game.world(), state).filter(|_| read_only_reason(game).is_none());
        let Some(layer) = layer.and_then(|(entity, map)| {
            Some(ShownLayer {
                entity,
                map,
                pose: Pose::of(game.world(), entity)?,
                camera,
            })
        }) else {
            (self.tool, self.stroke) = (TileTool::Select, None);
            return false;
        };
        self.read_keys(ui);
        let cell_at = |at| {
            layer
                .map
                .grid()
                .cell_at(layer.pose.to_local(camera.to_world(at)))
        };
        let pointer = held_at(response).or(response.hover_pos());
        let Some(cell) = pointer
            .map(cell_at)
            .filter(|_| self.tool != TileTool::Select)
        else {
            self.stroke = None;
            return self.tool != TileTool::Select;
        };
        let (is_down, is_pressed, origin, has_shift) = ui.input(|it| {
            (
                it.pointer.primary_down(),
                it.pointer.primary_pressed(),
                it.pointer.press_origin(),
                it.modifiers.shift,
            )
        });
        let (erases, is_locked) = (
            has_shift || self.tool == TileTool::Eraser,
            state.is_locked(game.world(), layer.entity),
        );
        ui.set_cursor_icon(if is_locked {
            CursorIcon::NotAllowed
        } else {
            CursorIcon::Crosshair
        });
        if response.secondary_clicked() {
            self.pick(&layer.map, cell, cell);
        }
        if is_pressed && (response.is_pointer_button_down_on() || response.clicked()) {
            let first = origin.map_or(cell, cell_at);
            state.editing.end_step();
            (self.stroke, self.strokes) =
                (Some(TileStroke { first, last: first }), self.strokes + 1);
            if is_locked && self.tool != TileTool::Picker {
                self.stroke = state.report(Err(Error::new("The layer is locked or hidden")));
            }
        }
        let stroke = self.stroke.unwrap_or(TileStroke {
            first: cell,
            last: cell,
        });
        self.preview(
            &ui.painter_at(camera.area),
            &mut state.library,
            &layer,
            stroke.first,
            cell,
            erases,
        );
        if self.stroke.is_some() {
            self.stroke = is_down.then_some(TileStroke {
                last: cell,
                ..stroke
            });
            let cells = match self.tool {
                TileTool::Brush | TileTool::Eraser => {
                    limited(self.under_brush(cells_along(stroke.last, cell), erases))
                }
                _ if is_down => return true,
                TileTool::Line => {
                    limited(self.under_brush(cells_along(stroke.first, cell), erases))
                }
                TileTool::Rectangle => limited(cells_between(stroke.first, cell)),
                TileTool::Fill => limited(flood(
                    &layer.map,
                    cell,
                    camera.visible_cells(layer.pose, layer.map.grid()),
                )),
                TileTool::Picker | TileTool::Select => {
                    self.pick(&layer.map, stroke.first, cell);
                    return true;
                }
            };
            let painted =
                cells.and_then(|cells| self.painted(&layer.map, cells, stroke.first, erases));
            state.apply_from(
                ui,
                game,
                painted.map(|it| {
                    Vec::from_iter((!it.is_empty()).then_some(Edit::Paint(layer.entity, it)))
                }),
            );
        }
        true
    }

    fn pick(&mut self, map: &TileMap, a: IVec2, b: IVec2) {
        let (low, size) = (
            a.min(b),
            a.max(b)
                .saturating_sub(a.min(b))
                .min(IVec2::splat(LONGEST_STAMP - 1))
                + 1,
        );
        let stamp = TileStamp::of(size, |at| map.get(low.wrapping_add(at)));
        match stamp.ids().is_empty() {
            true => self.tool = TileTool::Eraser,
            false => self.take_up(stamp),
        }
    }

    /// The cells that the stamp covers as its bottom left goes along a path.
    fn under_brush(
        &self,
        path: impl Iterator<Item = IVec2>,
        erases: bool,
    ) -> impl Iterator<Item = IVec2> {
        let size = if erases || self.is_random || self.terrain.is_some() {
            IVec2::ONE
        } else {
            self.stamp.size
        };
        path.flat_map(move |cell| cells_between(cell, cell.saturating_add(size - 1)))
    }

    /// The cells that change if these are painted, with their new tiles. The stamp repeats from `origin`.
    fn painted(
        &self,
        map: &TileMap,
        cells: Vec<IVec2>,
        origin: IVec2,
        erases: bool,
    ) -> Result<Vec<(IVec2, Option<Tile>)>> {
        if let Some(terrain) = &self.terrain {
            let mut after = map.clone();
            after.set_terrain(cells, (!erases).then_some(terrain))?;
            return Ok(map
                .differences(&after)
                .map(|it| (it, after.get(it)))
                .collect());
        }
        let tile_for = |cell: IVec2| match () {
            _ if erases => Some(None),
            _ if self.is_random => self.stamp.any(cell, self.strokes).map(Some),
            // A gap in a stamp leaves its cell as it is.
            _ => self.stamp.at(cell.wrapping_sub(origin)).map(Some),
        };
        Ok(cells
            .into_iter()
            .filter_map(|it| Some((it, tile_for(it)?)))
            .filter(|it| map.get(it.0) != it.1)
            .collect())
    }

    /// Shows what the tool would paint between two cells.
    fn preview(
        &self,
        painter: &Painter,
        library: &mut Library,
        layer: &ShownLayer,
        first: IVec2,
        cell: IVec2,
        erases: bool,
    ) {
        let (grid, on_screen) = (layer.map.grid(), |it: Vec2| {
            layer.camera.to_screen(layer.pose.to_world(it))
        });
        let cells: Vec<IVec2> = match self.tool {
            TileTool::Line => self
                .under_brush(cells_along(first, cell), erases)
                .take(MOST_PREVIEWED)
                .collect(),
            TileTool::Rectangle | TileTool::Picker => {
                cells_between(first, cell).take(MOST_PREVIEWED).collect()
            }
            TileTool::Fill => vec![cell],
            _ => self
                .under_brush([cell].into_iter(), erases)
                .take(MOST_PREVIEWED)
                .collect(),
        };
        let color = if erases { theme::RED } else { theme::AMBER };
        for &cell in &cells {
            let points = grid.outline(cell).into_iter().map(on_screen).collect();
            painter.add(Shape::convex_polygon(
                points,
                color.gamma_multiply(0.15),
                (1.0, color.gamma_multiply(0.5)),
            ));
        }
        if cells.len() == MOST_PREVIEWED && self.tool != TileTool::Line {
            let corners = [first, first.with_x(cell.x), cell, first.with_y(cell.y)];
            painter.add(Shape::closed_line(
                corners.map(|it| on_screen(grid.center(it))).into(),
                (1.0, color),
            ));
        }
        let painted = (self.tool != TileTool::Picker)
            .then(|| self.painted(&layer.map, cells, first, erases).ok());
        for (cell, tile) in painted.flatten().unwrap_or_default() {
            let Some((tile, picture)) =
                tile.and_then(|it| Some((it, picture_of(library, &layer.map, it)?)))
            else {
                continue;
            };
            let look = layer.map.tile_set().look(tile, grid.cell_size());
            let flips = tile.flips(
                look.size,
                matches!(grid.layout(), TileLayout::Hexagonal { .. }),
            );
            let corner = |it: Vec2| {
                on_screen(grid.corner(cell) + look.offset + flips.transform_point2(it * look.size))
            };
            picture.paint_quad(
                painter,
                [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner),
                Color32::from_white_alpha(190),
            );
        }
    }
}
