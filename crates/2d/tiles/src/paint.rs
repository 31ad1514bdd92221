//! Draws the tiles that a camera sees. The rest of the map is never visited.

use glam::{IVec2, UVec2, Vec2};
use quadrille_draw::{Pen, Shape, Texture, YSort};
use quadrille_draw_list::{Color, Orientation, mapped_bounds};
use quadrille_ecs::{Entity, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::Time;

use crate::grid::TileLayout;
use crate::map::{TileMap, TileOrder};
use crate::tile::Tile;

/// The quad of a tile's current frame, relative to the corner of its cell.
#[derive(Clone, Copy)]
struct TileQuad {
    image: Option<(Texture, [u16; 4])>,
    color: Color,
    corner: Vec2,
    across: Vec2,
    up: Vec2,
    orientation: Orientation,
}

/// The tile maps that an editor leaves out of its picture.
#[resource(name = "quadrille:hidden_tile_maps", transient)]
#[derive(Default)]
pub struct HiddenTileMaps(pub Vec<Entity>);

pub(crate) fn paint(map: &TileMap, pen: &mut Pen) {
    let hidden = pen.world().find_resource::<HiddenTileMaps>();
    let is_hidden = hidden.is_some_and(|it| it.0.contains(&pen.entity()));
    let Some((first, last)) = map.bounds.filter(|_| !is_hidden) else {
        return;
    };
    let grid = map.grid;
    let (low, high) = mapped_bounds([first, last].map(|it| it.as_vec2()), |at| {
        grid.corner(at.as_ivec2())
    });
    // A rotated tile reaches less than 1.5 times as far as an upright one.
    let reach = 1.5 * (map.tiles.reach() + grid.cell.max_element());
    // The extent is also what a fitted picture shows, so it is exact where that is simple.
    let fits_cells_exactly = grid.layout == TileLayout::Orthogonal
        && map.tiles.fits_cells_exactly(grid.cell)
        && (grid.cell.x == grid.cell.y || map.cells.diagonal_count == 0);
    let (before, after) = match fits_cells_exactly {
        true => (Vec2::ZERO, grid.cell),
        false => (Vec2::splat(reach), Vec2::splat(reach)),
    };
    if !pen.extent(low - before, high + after) {
        return;
    }
    let (low, high) = pen.visible();
    let (low, high) = mapped_bounds([low - before, high + before], |point| {
        grid.cell_at(point).as_vec2()
    });
    let margin = if fits_cells_exactly { 0.0 } else { 1.0 };
    let seen = map.within((low - margin).as_ivec2(), (high + margin).as_ivec2());

    let world = pen.world();
    let seconds = world.resource::<Time>().map_or(0.0, Time::elapsed);
    let is_sorted = world.has::<YSort>(pen.entity());
    // A small cache by tile id, as most views show few distinct tiles.
    let mut quad_cache = [None::<(Tile, Option<TileQuad>)>; 64];
    let mut draw = |(cell, tile): (IVec2, Tile)| {
        let slot = &mut quad_cache[tile.id() as usize % 64];
        let known = slot.filter(|(known, _)| *known == tile);
        let made =
            known.unwrap_or_else(|| *slot.insert((tile, tile_quad(map, tile, seconds, pen))));
        let (corner, Some(it)) = (grid.corner(cell), made.1) else {
            return;
        };
        if is_sorted {
            pen.sort_at(grid.center(cell));
        }
        let corner = corner + it.corner;
        match it.image {
            Some((texture, rect)) => {
                pen.image_quad(
                    texture,
                    rect,
                    corner,
                    it.across,
                    it.up,
                    it.orientation,
                    it.color,
                );
            }
            None if it.across == Vec2::ZERO => {
                let outline = Shape::Polygon(grid.outline(cell));
                pen.shape(&outline, Vec2::ZERO, Vec2::ZERO, None, it.color);
            }
            None => pen.rect(corner, it.across + it.up, it.color),
        }
    };
    if fits_cells_exactly {
        return seen.for_each(draw);
    }
    let mut seen = Vec::from_iter(seen);
    match grid.layout {
        TileLayout::Orthogonal | TileLayout::Oblique(_) => {
            let (x, y) = match map.order {
                TileOrder::RightDown => (1, -1),
                TileOrder::RightUp => (1, 1),
                TileOrder::LeftDown => (-1, -1),
                TileOrder::LeftUp => (-1, 1),
            };
            seen.sort_unstable_by_key(|(cell, _)| (i64::from(cell.y) * y, i64::from(cell.x) * x));
        }
        _ => seen.sort_by(|(a, _), (b, _)| {
            let (a, b) = (grid.corner(*a), grid.corner(*b));
            b.y.total_cmp(&a.y).then(a.x.total_cmp(&b.x))
        }),
    }
    seen.into_iter().for_each(&mut draw);
}

/// `None` for a tile that shows nothing, or whose image is still loading.
fn tile_quad(map: &TileMap, tile: Tile, seconds: f64, pen: &mut Pen) -> Option<TileQuad> {
    let (cell, is_hexagonal) = (map.grid.cell, map.grid.is_hexagonal());
    let tile = map.tiles.frame(tile, seconds);
    let look = map.tiles.look(tile, cell);
    let mut texture = |image: AssetPath, key: Option<Color>| match key {
        Some(key) => pen.texture_keyed(image, key),
        None => pen.texture(image),
    };
    let image = match (look.sheet, look.kind.and_then(|kind| kind.image)) {
        (Some(sheet), _) => {
            let texture = texture(sheet.image, sheet.transparent)?;
            let size = UVec2::from(texture.size().map(u32::from));
            let region = sheet.region(tile, cell, size);
            Some((texture, region.or(texture.is_broken().then_some([0; 4]))?))
        }
        (None, Some(image)) => {
            let texture = texture(image, None)?;
            let [width, height] = texture.size().map(u32::from);
            let region = look.kind.and_then(|kind| kind.region);
            Some((texture, region.unwrap_or([0, 0, width, height])))
        }
        (None, None) => None,
    };
    let narrow = |number: u32| u16::try_from(number).unwrap_or(u16::MAX);
    let color = look.kind.and_then(|kind| kind.color);
    let flips = tile.flips(look.size, is_hexagonal);
    let (across, up) = (flips.x_axis * look.size.x, flips.y_axis * look.size.y);
    let mut quad = TileQuad {
        image: image.map(|(texture, region)| (texture, region.map(narrow))),
        color: color.or(image.map(|_| Color::WHITE))?,
        corner: look.offset + flips.translation,
        across,
        up,
        orientation: Orientation::default(),
    };
    if image.is_none() && map.grid.layout != TileLayout::Orthogonal {
        // It fills its cell, whatever shape that is.
        quad.across = Vec2::ZERO;
    } else if across.x == 0.0 || across.y == 0.0 {
        // Make the quad axis-aligned and put the flips in its orientation, so that its edges match
        // its neighbours' exactly.
        let both = across + up;
        quad.corner += both.min(Vec2::ZERO);
        (quad.across, quad.up) = (both.abs() * Vec2::X, both.abs() * Vec2::Y);
        let is_diagonal = across.x == 0.0;
        let (flip_x, flip_y) = ((both.x < 0.0) != is_diagonal, (both.y < 0.0) != is_diagonal);
        quad.orientation = Orientation::new(flip_x, flip_y, is_diagonal);
    }
    Some(quad)
}
