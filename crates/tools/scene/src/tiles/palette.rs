//! The palette: a layer's sheets, from which tiles are picked, and on which they are marked as solid or as
//! the parts of a terrain.

use egui::{
    Color32, Id, Painter, Popup, PopupCloseBehavior, Pos2, Rect, Response, Role, ScrollArea, Sense,
    Shape, StrokeKind, TextEdit, Ui, WidgetInfo, vec2,
};
use glam::{IVec2, UVec2, ivec2, uvec2};
use quadrille_ecs::{Entity, Error, Result};
use quadrille_edit::Edit;
use quadrille_editor_kit::files::FileKind;
use quadrille_editor_kit::library::Library;
use quadrille_editor_kit::pictures::ImagePart;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_tiles::{TerrainRule, Tile, TileKind, TileMap, TileSheet};

use super::brush::{TileStamp, cells_between};
use super::{TileTools, changing_kinds, with_tile_set};

/// The size of a tile in the palette, in logical pixels, at first and at most.
const TILE_SIDES: (f32, f32) = (32.0, 96.0);
const MOST_LOOSE_TILES: usize = 512;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

#[derive(Clone, Copy, PartialEq)]
enum Marking {
    Pick,
    Solid,
    Terrain,
}

pub struct TilePalette {
    marking: Marking,
    /// The terrain that is being marked.
    pub terrain: String,
    side: f32,
    /// The place in its sheet at which a drag began.
    pressed: Option<IVec2>,
    /// What a drag that marks gives each tile or neighbour that it passes.
    mark: Option<bool>,
}

impl Default for TilePalette {
    fn default() -> Self {
        Self {
            marking: Marking::Pick,
            terrain: "ground".into(),
            side: TILE_SIDES.0,
            pressed: None,
            mark: None,
        }
    }
}

/// What a tile shows, unflipped.
pub fn picture_of(library: &mut Library, map: &TileMap, tile: Tile) -> Option<ImagePart> {
    let look = map.tile_set().look(tile, map.grid().cell_size());
    match look.sheet {
        Some(sheet) => {
            let image = library.image(sheet.image)?;
            Some(image.part(sheet.region(
                tile,
                map.grid().cell_size(),
                uvec2(image.whole.x as u32, image.whole.y as u32),
            )?))
        }
        None => {
            let image = library.image(look.kind?.image?)?;
            Some(look.kind?.region.map_or(image, |it| image.part(it)))
        }
    }
}

/// A sheet as the palette lays it out, with no gaps. A place in it counts from the top left.
struct SheetGrid {
    first: u32,
    count: IVec2,
    /// The id at which the next sheet starts.
    end: u32,
}

impl SheetGrid {
    fn of(library: &mut Library, map: &TileMap, sheet: &TileSheet) -> Option<Self> {
        let (image, tile) = (
            library.image(sheet.image)?.whole,
            sheet.tile.unwrap_or(map.grid().cell_size().as_uvec2()),
        );
        let room = uvec2(image.x as u32, image.y as u32)
            .checked_sub(tile)?
            .checked_sub(UVec2::splat(sheet.margin))?;
        let count =
            (room.checked_div(tile.saturating_add(UVec2::splat(sheet.spacing)))? + 1).as_ivec2();
        let end = map
            .tile_set()
            .sheets()
            .iter()
            .map(|it| it.first)
            .find(|&it| it > sheet.first);
        Some(Self {
            first: sheet.first,
            count,
            end: end.unwrap_or(Tile::MAX_ID),
        })
    }

    fn tile(&self, place: IVec2) -> Option<Tile> {
        let id = self
            .first
            .checked_add(place.y as u32 * self.count.x as u32 + place.x as u32)?;
        (id < self.end).then(|| Tile::new(id))
    }
}

/// The rule that says whether the terrain goes on at each side, and nothing of the corners.
fn rule_of_sides(goes_on: impl Fn(IVec2) -> bool) -> TerrainRule {
    SIDES
        .into_iter()
        .fold(TerrainRule::default(), |rule, step| {
            rule.with(step, Some(goes_on(step)))
        })
}

impl TileTools {
    /// Returns the edits that were made in it, if any.
    pub(super) fn palette(
        &mut self,
        ui: &mut Ui,
        state: &mut EditorState,
        layer: Entity,
        map: &TileMap,
    ) -> Option<Result<Vec<Edit>>> {
        let mut edits = ui
            .horizontal(|ui| self.palette_bar(ui, state, layer, map))
            .inner;
        let picked = self.stamp.ids();
        ScrollArea::both()
            .id_salt("palette")
            .auto_shrink(false)
            .show(ui, |ui| {
                if ui.rect_contains_pointer(ui.clip_rect()) {
                    self.palette.side = (self.palette.side * ui.input(|it| it.zoom_delta()))
                        .clamp(8.0, TILE_SIDES.1);
                }
                ui.horizontal_top(|ui| {
                    for sheet in map.tile_set().sheets() {
                        match SheetGrid::of(&mut state.library, map, sheet) {
                            Some(grid) => {
                                edits = self
                                    .sheet(ui, &mut state.library, (layer, map), &grid, &picked)
                                    .or(edits.take())
                            }
                            None => {
                                _ = ui.weak(format!(
                                    "{} has no whole tile to show",
                                    sheet.image.file_name()
                                ))
                            }
                        }
                    }
                });
                let cell = map.grid().cell_size();
                let loose = map
                    .tile_set()
                    .kinds()
                    .iter()
                    .filter_map(|it| it.id)
                    .map(Tile::new);
                let loose = loose.filter(|&it| map.tile_set().look(it, cell).sheet.is_none());
                ui.horizontal_wrapped(|ui| {
                    for tile in loose.take(MOST_LOOSE_TILES) {
                        let (rect, response) = ui.allocate_exact_size(
                            egui::Vec2::splat(self.palette.side),
                            Sense::CLICK,
                        );
                        response.widget_info(|| {
                            WidgetInfo::labeled(
                                Role::Button,
                                true,
                                format!("Pick tile {}", tile.id()),
                            )
                        });
                        self.tile(ui, &mut state.library, map, tile, rect, &picked);
                        if response.clicked() {
                            self.take_up(TileStamp::of(IVec2::ONE, |_| Some(tile)));
                        }
                    }
                });
            });
        edits
    }

    fn palette_bar(
        &mut self,
        ui: &mut Ui,
        state: &mut EditorState,
        layer: Entity,
        map: &TileMap,
    ) -> Option<Result<Vec<Edit>>> {
        let (palette, set) = (&mut self.palette, map.tile_set());
        for (marking, name, help) in [
            (
                Marking::Pick,
                "Pick",
                "Click a tile to paint with, or drag over several for a stamp",
            ),
            (
                Marking::Solid,
                "Solid",
                "Click or drag over the tiles that block",
            ),
            (
                Marking::Terrain,
                "Terrain",
                "Click a tile's middle to put it in the terrain, and each side on which the terrain goes on",
            ),
        ] {
            theme::tab(ui, &mut palette.marking, marking, name).on_hover_text(help);
        }
        let mut edits = None;
        if palette.marking == Marking::Terrain {
            ui.add(TextEdit::singleline(&mut palette.terrain).desired_width(90.0))
                .accessible_name("Terrain name");
            let button = ui
                .button("Mark the picked block")
                .on_hover_text("For tiles that lie in the sheet as they fit together, such as 3×3");
            edits = button
                .clicked()
                .then(|| mark_block(layer, map, &self.stamp, palette.terrain.trim()));
        }
        let button = ui.button("Add a sheet…");
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let chosen = popup.show(|ui| {
            state
                .library
                .picker(ui, |it| it == FileKind::Image)
                .inspect(|_| ui.close())
        });
        if let Some(file) = chosen.and_then(|it| it.inner) {
            let count = |sheet: &TileSheet| {
                SheetGrid::of(&mut state.library, map, sheet)
                    .map_or(1, |it| it.count.as_uvec2().element_product())
            };
            let after_sheets = set
                .sheets()
                .last()
                .map(|it| it.first)
                .zip(set.sheets().last().map(count))
                .map(|it| it.0.saturating_add(it.1));
            let mut sheet = TileSheet::new(file.path);
            sheet.first = after_sheets
                .max(set.kinds().last().and_then(|it| Some(it.id? + 1)))
                .unwrap_or(0);
            edits = Some(with_tile_set(
                layer,
                map,
                [set.sheets(), &[sheet]].concat(),
                set.kinds().to_vec(),
            ));
        }
        edits
    }

    fn sheet(
        &mut self,
        ui: &mut Ui,
        library: &mut Library,
        (layer, map): (Entity, &TileMap),
        grid: &SheetGrid,
        picked: &[u32],
    ) -> Option<Result<Vec<Edit>>> {
        let side = self.palette.side.round();
        let (area, response) = ui.allocate_exact_size(
            vec2(grid.count.x as f32, grid.count.y as f32) * side,
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Canvas,
                true,
                format!("The sheet from tile {}", grid.first),
            )
        });
        let place_at = |at: Pos2| {
            ivec2(
                ((at.x - area.left()) / side) as i32,
                ((at.y - area.top()) / side) as i32,
            )
            .clamp(IVec2::ZERO, grid.count - 1)
        };
        let rect_of = |place: IVec2| {
            Rect::from_min_size(
                area.min + vec2(place.x as f32, place.y as f32) * side,
                vec2(side, side),
            )
        };
        let seen = area.intersect(ui.clip_rect());
        for place in
            cells_between(place_at(seen.min), place_at(seen.max)).filter(|_| seen.is_positive())
        {
            grid.tile(place)
                .inspect(|&tile| self.tile(ui, library, map, tile, rect_of(place), picked));
        }
        let pointer = crate::camera::held_at(&response)?;
        let (place, is_new) = (place_at(pointer), ui.input(|it| it.pointer.any_pressed()));
        let first = self
            .palette
            .pressed
            .filter(|_| !is_new)
            .unwrap_or(place)
            .min(grid.count - 1);
        self.palette.pressed = Some(first);
        if self.palette.marking == Marking::Pick {
            let (low, high) = (first.min(place), first.max(place));
            self.take_up(TileStamp::of(high - low + 1, |at| {
                grid.tile(ivec2(low.x + at.x, high.y - at.y))
            }));
            return None;
        }
        let kind = map.tile_set().kind(grid.tile(place)?);
        if self.palette.marking == Marking::Solid {
            self.palette.mark = if is_new {
                Some(!kind.is_some_and(|it| it.solid))
            } else {
                self.palette.mark
            };
            let ids = Vec::from_iter(
                cells_between(first, place).filter_map(|it| Some(grid.tile(it)?.id())),
            );
            return Some(changing_kinds(layer, map, &ids, |it| {
                it.solid = self.palette.mark == Some(true)
            }));
        }
        let third =
            ((pointer - rect_of(place).min) / side * 3.0).clamp(vec2(0.0, 0.0), vec2(2.0, 2.0));
        self.mark_terrain(
            &response,
            is_new,
            (layer, map),
            grid.tile(place)?,
            ivec2(third.x as i32 - 1, 1 - third.y as i32),
        )
    }

    /// A click on a side switches whether the terrain goes on there. A corner may also be left open, as it is
    /// at first. A drag gives each side that it passes what the first got.
    fn mark_terrain(
        &mut self,
        response: &Response,
        is_new: bool,
        (layer, map): (Entity, &TileMap),
        tile: Tile,
        step: IVec2,
    ) -> Option<Result<Vec<Edit>>> {
        let (name, is_corner) = (self.palette.terrain.trim(), step.x != 0 && step.y != 0);
        let rule = map
            .tile_set()
            .kind(tile)
            .filter(|it| it.terrain == name)
            .and_then(|it| it.rule);
        if is_new {
            self.palette.mark = match rule.and_then(|it| {
                if step == IVec2::ZERO {
                    Some(true)
                } else {
                    it.get(step)
                }
            }) {
                Some(false) if is_corner => None,
                Some(true) => Some(false),
                _ => Some(true),
            };
        } else if !response.dragged() || is_corner {
            return None;
        }
        let rule = match (rule, self.palette.mark) {
            (_, Some(false)) if step == IVec2::ZERO && is_new => None,
            (None, Some(false)) => return None,
            (rule, mark) => Some(rule.unwrap_or(rule_of_sides(|_| false)).with(step, mark)),
        };
        Some(named(name).and_then(|name| {
            changing_kinds(layer, map, &[tile.id()], |it| {
                (it.terrain, it.rule) = (rule.map_or("", |_| name).to_owned(), rule)
            })
        }))
    }

    fn tile(
        &self,
        ui: &Ui,
        library: &mut Library,
        map: &TileMap,
        tile: Tile,
        rect: Rect,
        picked: &[u32],
    ) {
        let (painter, kind) = (ui.painter(), map.tile_set().kind(tile));
        let fill = kind
            .and_then(|it| it.color)
            .map(|it| Color32::from_rgba_unmultiplied(it.r, it.g, it.b, it.a));
        let picture = picture_of(library, map, tile);
        painter.rect_filled(
            rect.shrink(0.5),
            0,
            fill.filter(|_| picture.is_none()).unwrap_or(theme::SUNKEN),
        );
        picture.inspect(|it| it.paint(painter, rect.shrink(0.5)));
        let label = ui.interact(rect, Id::unique(("tile", tile.id())), Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(Role::Cell, true, format!("Tile {}", tile.id())));
        match (self.palette.marking, kind) {
            (Marking::Solid, Some(kind)) => paint_blocking(painter, map, kind, rect),
            (Marking::Terrain, Some(kind)) if kind.terrain == self.palette.terrain.trim() => {
                paint_rule(painter, kind.rule.unwrap_or_default(), rect)
            }
            _ => {}
        }
        if self.terrain.is_none() && picked.contains(&tile.id()) {
            painter.rect_stroke(rect, 0, (2.0, theme::AMBER), StrokeKind::Inside);
        }
    }
}

fn named(terrain: &str) -> Result<&str> {
    Some(terrain)
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::new("The terrain needs a name"))
}

/// Gives each tile of a stamp the rule that has it lie as it does there.
fn mark_block(layer: Entity, map: &TileMap, stamp: &TileStamp, terrain: &str) -> Result<Vec<Edit>> {
    let (terrain, cells) = (named(terrain)?, || {
        cells_between(IVec2::ZERO, stamp.size - 1)
    });
    changing_kinds(layer, map, &stamp.ids(), |kind| {
        let at = cells()
            .find(|&it| stamp.at(it).map(Tile::id) == kind.id)
            .unwrap_or_default();
        let rule = rule_of_sides(|step| {
            (at + step).cmpge(IVec2::ZERO).all() && (at + step).cmplt(stamp.size).all()
        });
        (kind.terrain, kind.rule) = (terrain.to_owned(), Some(rule));
    })
}

pub fn paint_blocking(painter: &Painter, map: &TileMap, kind: &TileKind, rect: Rect) {
    let size = map
        .tile_set()
        .look(Tile::new(kind.id.unwrap_or(0)), map.grid().cell_size())
        .size;
    for shape in &kind.shapes {
        let points = shape
            .iter()
            .map(|it| rect.lerp_inside(vec2(it.x / size.x, 1.0 - it.y / size.y)));
        painter.add(Shape::closed_line(points.collect(), (2.0, theme::RED)));
    }
    if kind.one_way {
        painter.hline(
            rect.x_range().shrink(1.0),
            rect.top() + 2.0,
            (3.0, theme::BLUE),
        );
    } else if kind.solid && kind.shapes.is_empty() {
        painter.rect(
            rect.shrink(2.0),
            0,
            theme::RED.gamma_multiply(0.35),
            (1.0, theme::RED),
            StrokeKind::Inside,
        );
    }
}

fn paint_rule(painter: &Painter, rule: TerrainRule, rect: Rect) {
    for step in cells_between(IVec2::NEG_ONE, IVec2::ONE) {
        let part = Rect::from_center_size(
            rect.center() + vec2(step.x as f32, -step.y as f32) * rect.size() / 3.0,
            rect.size() / 3.0,
        );
        match rule.get(step).or((step == IVec2::ZERO).then_some(true)) {
            Some(true) => _ = painter.rect_filled(part, 0, theme::VIOLET.gamma_multiply(0.75)),
            Some(false) if step.x != 0 && step.y != 0 => {
                _ = painter.rect_stroke(
                    part.shrink(1.0),
                    0,
                    (1.0, theme::VIOLET),
                    StrokeKind::Inside,
                )
            }
            _ => {}
        }
    }
}
