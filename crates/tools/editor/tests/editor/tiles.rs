//! The tile tools, on a layer that is made from an image of 4×3 tiles.

use egui::{Key, Modifiers, PointerButton};
use glam::{Vec2, ivec2, vec2};
use quadrille_tiles::{Blocking, Tile, TileMap};

use crate::person::Person;

fn painter() -> Person {
    let mut person = Person::editing("[]");
    person.choose("Asset tiles.png", "Make a tile layer");
    person.wait_for_assets();
    person
}

fn middle([x, y]: [i32; 2]) -> Vec2 {
    ivec2(x, y).as_vec2() * 16.0 + 8.0
}

impl Person {
    fn stroke(&mut self, from: [i32; 2], to: [i32; 2]) {
        self.drag_in_scene(middle(from), middle(to));
    }

    fn dab(&mut self, cell: [i32; 2]) {
        self.click_in_scene(middle(cell).x, middle(cell).y);
    }

    fn pick_tiles(&mut self, first: u32, last: u32) {
        let [from, to] = [first, last].map(|id| self.place_of(&format!("Tile {id}")).center());
        self.drag(from, to);
    }

    /// The rows of the rectangle from cell (0, 0), the top one first.
    fn rows(&self, width: i32, height: i32) -> Vec<String> {
        let map = self.get::<TileMap>("/tiles");
        let cell = |x, y| map.get(ivec2(x, y)).map_or(".".into(), |it| it.to_string());
        (0..height)
            .rev()
            .map(|y| Vec::from_iter((0..width).map(|x| cell(x, y))).join(" "))
            .collect()
    }
}

#[test]
fn each_tool_paints_its_cells_in_one_step() {
    let mut person = painter();
    person.stroke([0, 0], [5, 0]);
    person.click("Tile 1");
    person.click("Line");
    person.stroke([0, 1], [2, 3]);
    person.click("Tile 2");
    person.press(Key::R);
    person.stroke([5, 3], [4, 2]);
    person.click("Tile 3");
    person.press(Key::G);
    person.dab([3, 1]);
    person.press(Key::E);
    person.dab([1, 0]);
    person.press(Key::B);
    person.holding(Modifiers::SHIFT, |it| it.dab([5, 3]));
    let rows = [". . 1 3 2 .", ". 1 3 3 2 2", "1 3 3 3 3 3", "0 . 0 0 0 0"];
    assert_eq!(person.rows(6, 4), rows);
    person.save();
    (0..5).for_each(|_| person.command(Key::Z));
    assert_eq!(person.get::<TileMap>("/tiles").iter().count(), 6);
    person.command(Key::Z);
    assert_eq!(person.get::<TileMap>("/tiles").iter().count(), 0);
    let person = person.reopen("cave.json");
    assert_eq!(person.rows(6, 4), rows, "{}", person.level_text());
}

#[test]
fn stamps_repeat_flip_turn_and_are_picked_from_the_map() {
    let mut person = painter();
    person.pick_tiles(0, 5);
    person.stroke([0, 0], [2, 0]);
    person.press(Key::X);
    person.dab([4, 0]);
    person.press(Key::X);
    person.press(Key::Z);
    person.dab([6, 0]);
    assert_eq!(
        person.rows(8, 2),
        ["0 1 0 1 1h 0h 4dh 0dh", "4 5 4 5 5h 4h 5dh 1dh"]
    );
    person.press(Key::I);
    person.stroke([3, 1], [4, 1]);
    person.dab([0, 2]);
    person.click_at(
        person.in_scene(middle([6, 0]).x, middle([6, 0]).y),
        PointerButton::Secondary,
    );
    person.dab([2, 2]);
    assert_eq!(person.rows(3, 3)[0], "1 1h 5dh");
}

#[test]
fn random_mixes_the_picked_tiles() {
    let mut person = painter();
    person.pick_tiles(1, 3);
    person.click("Random");
    person.press(Key::R);
    person.stroke([0, 0], [19, 9]);
    let count = |id| {
        person
            .get::<TileMap>("/tiles")
            .iter()
            .filter(|it| it.1.id() == id)
            .count()
    };
    assert!((1..4).map(count).sum::<usize>() == 200 && (1..4).all(|id| count(id) > 35));
}

#[test]
fn a_terrain_is_marked_on_the_sheet_and_fits_itself_together() {
    let mut person = painter();
    person.pick_tiles(0, 10);
    person.click("Terrain");
    person.click("Mark the picked block");
    // Tile 3 stands alone, and tile 7 goes on only to its left.
    person.click("Tile 3");
    person.click_at(
        person.place_of("Tile 7").lerp_inside([0.1, 0.5]),
        PointerButton::Primary,
    );
    person.click("Paint ground");
    person.press(Key::R);
    person.stroke([0, 0], [3, 2]);
    person.press(Key::B);
    person.dab([4, 1]);
    person.dab([6, 0]);
    assert_eq!(
        person.rows(7, 3),
        ["0 1 1 2 . . .", "4 5 5 5 7 . .", "8 9 9 10 . . 3"]
    );
    person.holding(Modifiers::SHIFT, |it| it.dab([4, 1]));
    assert_eq!(person.rows(5, 2)[0], "4 5 5 6 .");

    person.save();
    let mut map = person.reopen("cave.json").get::<TileMap>("/tiles").clone();
    map.set_terrain([ivec2(9, 9)], Some("ground")).unwrap();
    assert_eq!(map.get(ivec2(9, 9)), Some(Tile::new(3)));
}

#[test]
fn a_tile_is_given_collision_a_name_and_frames() {
    let mut person = painter();
    person.pick_tiles(0, 3);
    person.dab([0, 0]);
    person.click("Animate");
    person.click("Solid");
    person.pick_tiles(0, 1);
    person.click("Pick");
    person.click("Tile 2");
    person.click("Give it a shape");
    person.drag(
        person.place_of("Corner 2 of shape 0").center(),
        person.place_of("The tile's shape").right_center(),
    );
    person.click("Tile 3");
    person.click("One way");
    person.click("Tile name");
    "plank".chars().for_each(|it| person.write(&it.to_string()));
    person.save();
    person.command(Key::Z);
    assert_eq!(
        person.get::<TileMap>("/tiles").tile_set().find("plan"),
        None
    );

    let person = person.reopen("cave.json");
    let map = person.get::<TileMap>("/tiles");
    let blocking = [0, 1, 2, 3].map(|x| map.blocking(ivec2(x, 0)));
    assert_eq!(
        blocking,
        [
            Blocking::Solid,
            Blocking::Solid,
            Blocking::Partial,
            Blocking::OneWay
        ]
    );
    assert_eq!(map.kind(ivec2(2, 0)).unwrap().shapes[0][2], vec2(16.0, 8.0));
    assert_eq!(
        (
            map.kind(ivec2(0, 0)).unwrap().frames.len(),
            map.tile_set().find("plank")
        ),
        (4, Some(Tile::new(3)))
    );
}

#[test]
fn empty_cells_and_hidden_or_locked_layers_take_no_clicks() {
    let mut person = painter();
    person.stroke([0, 0], [9, 9]);
    person.click("Like this one");
    let front = person.editor().selected();
    person.stroke([9, 0], [0, 9]);
    person.dab([0, 0]);
    person.press(Key::V);
    let clicked = |person: &mut Person, cell| {
        person.dab([30, 30]);
        person.dab(cell);
        person.editor().selected()
    };
    assert_eq!(
        [[0, 0], [2, 2], [2, 4]].map(|it| clicked(&mut person, it)),
        [front, person.find("/tiles"), None]
    );
    person.click("Show tiles");
    assert_eq!(clicked(&mut person, [2, 2]), None);
    person.click("Show tiles");
    person.click("Lock tiles");
    person.click("Layer tiles");
    person.click("Brush");
    person.dab([1, 0]);
    person.reads("The layer is locked");
    assert_eq!(person.rows(2, 1), ["0 ."]);
}
