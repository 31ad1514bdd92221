//! Tile maps as data: written by hand, edited, saved, and measured.

use glam::{IVec2, Vec2, ivec2, vec2};
use quadrille_ecs::value::{from_value, to_value};
use quadrille_ecs::{Map, Result, World};
use quadrille_level::{Level, dump};
use quadrille_tiles::{Blocking, Stagger, Tile, TileLayout, TileMap, TileSet};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

fn load(level: &str) -> Result<(TileMap, World)> {
    let mut world = World::new();
    let entity = Level::parse("cave.json", level)?.spawn(&mut world)?[0];
    Ok((world.get::<TileMap>(entity).unwrap().clone(), world))
}

fn map(fields: &str) -> Result<TileMap> {
    Ok(load(&format!(r#"{{ "tile_map": {{ {fields} }} }}"#))?.0)
}

fn empty(layout: TileLayout) -> TileMap {
    TileMap::new(vec2(28.0, 24.0), layout, TileSet::default()).unwrap()
}

const CAVE: &str = r##"{ "tile_map": {
    "cell": [16, 8],
    "tiles": [
        { "symbol": "#", "name": "rock", "solid": true, "properties": { "hardness": 3, "drops": "./ore" } },
        { "symbol": "/", "shapes": [[[0, 0], [16, 8], [16, 0]]] },
        { "symbol": "=", "id": 7, "one_way": true },
        { "symbol": "~", "cost": 4 }
    ],
    "rows": ["=..", ["1h", null, 8], "#/~"]
} }"##;

#[test]
fn rows_are_written_from_the_top_and_counted_from_the_bottom() {
    let (map, _) = load(CAVE).unwrap();
    let tiles = Vec::from_iter(map.iter().map(|(cell, tile)| format!("{cell} {tile}")));
    let expected = "[0, 0] 0; [1, 0] 1; [2, 0] 8; [0, 1] 1h; [2, 1] 8; [0, 2] 7";
    assert_eq!(tiles.join("; "), expected);
    assert_eq!(map.bounds(), Some((IVec2::ZERO, ivec2(2, 2))));
    assert_eq!(map.tile_set().find("rock"), Some(Tile::new(0)));
    assert_eq!(map.tile_set().find("~"), Some(Tile::new(8)));
    let rock = &map.kind(IVec2::ZERO).unwrap().properties;
    assert_eq!(rock.get("hardness").unwrap(), Some(3));
    assert!(rock.get::<bool>("hardness").is_err());
}

#[test]
fn cells_block_and_cost_as_their_tiles_say() {
    use Blocking::*;
    let (map, _) = load(CAVE).unwrap();
    let cells = [(0, 0), (1, 0), (2, 0), (0, 2), (9, 9)].map(IVec2::from);
    let blocking = |map: &TileMap| cells.map(|cell| map.blocking(cell));
    assert_eq!(blocking(&map), [Solid, Partial, Clear, OneWay, Clear]);
    assert_eq!(cells.map(|cell| map.cost(cell)), [1.0, 1.0, 4.0, 1.0, 1.0]);
    let solid = map.with_solid(true);
    assert_eq!(blocking(&solid), [Solid, Partial, Solid, OneWay, Clear]);
}

#[test]
fn a_slope_flips_with_its_tile_and_stays_counter_clockwise() {
    let (map, _) = load(CAVE).unwrap();
    let rising = [vec2(32.0, 0.0), vec2(32.0, 8.0), vec2(16.0, 0.0)];
    assert_eq!(map.obstacles(ivec2(1, 0)), [rising]);
    let falling = [vec2(16.0, 8.0), vec2(0.0, 16.0), vec2(0.0, 8.0)];
    assert_eq!(map.obstacles(ivec2(0, 1)), [falling]);
    assert!(map.obstacles(ivec2(2, 0)).is_empty());
}

#[test]
fn a_dumped_map_loads_as_the_same_map() {
    let (map, world) = load(CAVE).unwrap();
    assert_eq!(load(&dump(&world).unwrap()).unwrap().0, map);
}

#[test]
fn random_edits_agree_with_a_plain_map_and_leave_clones_alone() {
    let mut rng = Pcg32::new(5, 7);
    let mut below = |limit: u32| (rng.next_u32() % limit) as i32;
    let (mut map, mut model) = (empty(TileLayout::Orthogonal), Map::new());
    let far = [IVec2::ZERO, IVec2::ZERO, IVec2::MIN + 40, IVec2::MAX - 39];
    for _ in 0..40 {
        let (before, earlier) = (map.clone(), model.clone());
        for _ in 0..60 {
            let cell = far[below(4) as usize] + ivec2(below(80) - 40, below(8) * 11 - 40);
            let tile = [None, Some(Tile::new(0)), Some(Tile::new(9).flip_diagonal())];
            let tile = tile[below(3) as usize];
            let old = match tile {
                Some(tile) => model.insert((cell.y, cell.x), tile),
                None => model.remove(&(cell.y, cell.x)),
            };
            assert_eq!(map.set(cell, tile), old);
        }
        let listed = |model: &Map<(i32, i32), Tile>| {
            Vec::from_iter(model.iter().map(|(&(y, x), &tile)| (ivec2(x, y), tile)))
        };
        assert_eq!(Vec::from_iter(map.iter()), listed(&model));
        assert_eq!(Vec::from_iter(before.iter()), listed(&earlier));

        let [low, high] = [(); 2].map(|()| ivec2(below(90) - 45, below(90) - 45));
        let mut inside = listed(&model);
        inside.retain(|(cell, _)| cell.cmpge(low).all() && cell.cmple(high).all());
        assert_eq!(Vec::from_iter(map.within(low, high)), inside);

        let keys = model.keys().chain(earlier.keys()).copied();
        let changed = keys.filter(|key| model.get(key) != earlier.get(key));
        let found = map.differences(&before).map(|cell| (cell.y, cell.x));
        assert_eq!(
            quadrille_ecs::Set::from_iter(found),
            quadrille_ecs::Set::from_iter(changed)
        );
        assert_ne!(map, before);
        let loaded: TileMap = from_value(&to_value(&map).unwrap()).unwrap();
        assert_eq!(Vec::from_iter(loaded.iter()), listed(&model));
        assert_eq!(loaded.fingerprint(), map.fingerprint());
    }
}

#[test]
fn an_edit_that_is_undone_leaves_no_trace() {
    let (original, _) = load(CAVE).unwrap();
    let mut map = original.clone();
    let old = map.set(ivec2(1, 1), Tile::new(3));
    map.set(ivec2(1, 1), old);
    assert_eq!(map, original);
    assert_eq!(to_value(&map).unwrap(), to_value(&original).unwrap());
}

#[test]
fn in_every_layout_cells_cover_the_plane_and_neighbors_share_an_edge() {
    use Stagger::*;
    let mut layouts = vec![
        TileLayout::Orthogonal,
        TileLayout::Isometric,
        TileLayout::Oblique(vec2(-14.0, 6.0)),
    ];
    for stagger in [OddRows, EvenRows, OddColumns, EvenColumns] {
        let side = 10.0;
        layouts.push(TileLayout::Staggered(stagger));
        layouts.push(TileLayout::Hexagonal { stagger, side });
    }
    for layout in layouts {
        let grid = empty(layout).grid();
        for cell in (-3..3).flat_map(|x| (-3..3).map(move |y| ivec2(x, y))) {
            let (center, outline) = (grid.center(cell), grid.outline(cell));
            let mut across = Vec::new();
            for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                assert!((to - from).perp_dot(center - from) > 0.0, "{layout:?}");
                assert_eq!(grid.cell_at(from.lerp(center, 0.02)), cell, "{layout:?}");
                let middle: Vec2 = from.midpoint(to);
                assert_eq!(grid.cell_at(middle.lerp(center, 0.02)), cell, "{layout:?}");
                across.push(grid.cell_at(middle.lerp(center, -0.02)).to_array());
            }
            let mut neighbors = Vec::from_iter(grid.neighbors(cell).map(|cell| cell.to_array()));
            neighbors.sort_unstable();
            across.sort_unstable();
            assert_eq!(neighbors, across, "{layout:?}");
        }
    }
}

#[test]
fn a_bad_map_is_refused_with_its_cause() {
    for (fields, cause) in [
        (r#""cell": [0, 8]"#, "a cell's size must be above zero"),
        (r#""cell": ["NaN", 8]"#, "a cell's size must be above zero"),
        (r#""rows": ["x"]"#, "no tile has the symbol `x` of cell"),
        (r#""rows": [["5x"]]"#, "`5x` is not a tile"),
        (r#""rows": [[4000000000]]"#, "is not a tile"),
        (
            r#""tiles": [{"id": 1}, {"id": 1}]"#,
            "two tiles have the id",
        ),
        (
            r#""tiles": [{"cost": 0}]"#,
            "tile 0: its cost must be above",
        ),
        (r#""tiles": [{"shapes": [[[0, 0]]]}]"#, "three points"),
        (r#""tiles": [{"soild": true}]"#, "did you mean `solid`"),
        (r#""layout": {"oblique": [8, 8]}"#, "no area"),
        (r#""chunks": [[[0, 0], "1*1025"]]"#, "does not fit a chunk"),
        (r#""chunks": [[[1, 0], "1"]]"#, "a multiple of 32"),
    ] {
        let cell = if fields.contains(r#""cell""#) {
            ""
        } else {
            r#""cell": [8, 8],"#
        };
        let error = map(&format!("{cell} {fields}")).unwrap_err().to_string();
        assert!(
            error.starts_with("cave.json:1:") && error.contains(cause),
            "{error}"
        );
    }
}
