//! Random runs of edits through the panels. `QUADRILLE_SEEDS=200` makes more.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, World};
use quadrille_edit::value_text;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::person::Person;
use crate::studio::*;

const LEVEL: &str = r####"// A bit of everything.
{
  "entities": [
    { "name": "tiles", "position": [0, 0], "tile_map": {
      "cell": [100, 100], "tiles": [{ "symbol": "#", "color": "gray" }],
      "rows": [
        "#..#", // Above.
        "#.##"
      ] } },
    { "name": "a", "is": "coin", "position": [1.0e2, 100] }, // The first.
    { "name": "b", "position": [200, 200], "size": [90, 90], "color": "red", "children": [{ "is": "coin", "position": [100, 0] }] },
    { "name": "field", "position": [0, 168], "import": "field.tmx" },
  ]
}
"####;

/// All that an entity and its descendants have, with no ids.
fn describe(world: &World, entity: Entity) -> String {
    let values = world.values_of(entity).into_iter().filter(|it| {
        !it.0.name().starts_with("quadrille:_") && it.0.name() != "quadrille:imported"
    });
    let text = |value: Value| value_text(world, &value);
    let values = Vec::from_iter(
        values.map(|(kind, value)| format!("{} {}", kind.name(), text(to_value(&value).unwrap()))),
    );
    let children = String::from_iter(world.tree().children(entity).map(|it| describe(world, it)));
    format!(
        "{:?} {values:?} [\n{children}]\n",
        world.tree().name(entity)
    )
}

fn describe_all(person: &mut Person) -> Vec<String> {
    let world = person.game().world();
    let mut all = Vec::from_iter(
        world
            .roots_in_spawn_order()
            .into_iter()
            .map(|it| describe(world, it)),
    );
    all.sort();
    all
}

fn act(person: &mut Person, random: &mut Pcg32, step: usize) -> u32 {
    let mut point =
        || [random.next_u32() % 4, random.next_u32() % 4].map(|it| it as f32 * 100.0 + 110.0);
    let (from, to, choice) = (point(), point(), random.next_u32() % 16);
    let click_if_there =
        |person: &mut Person, name: &str| person.sees(name).then(|| person.click(name)).is_some();
    match choice {
        0 => person.drag_in_scene(from, to),
        1 => person.drag_in_scene([50.0, 450.0], to),
        2 => person.drag(
            person.place_of("Prefab coin").center(),
            person.in_scene(to[0], to[1]),
        ),
        3 => person.press(Key::Delete),
        4 => person.command(Key::D),
        5 => person.press(Key::ArrowUp),
        6 => person.command(Key::Z),
        7 => person.command(Key::Y),
        8 | 9 if click_if_there(person, ["Layer tiles", "Layer ground"][choice as usize - 8]) => {
            person.press([Key::B, Key::E, Key::L][step % 3]);
            person.drag_in_scene(from, to);
            person.press(Key::V);
        }
        10 => {
            person.click("Play");
            person.click("Stop");
        }
        11 if person.sees("health.max") => {
            person.enter("health.max", &(step + 2).to_string());
            person.click_at(
                person.place_of("health.max").center(),
                egui::PointerButton::Secondary,
            );
            _ = click_if_there(person, "Apply to the prefab coin");
            person.press(Key::Escape);
        }
        12 if click_if_there(person, "Entity actions") => {
            person.click("Make a prefab…");
            person.write(&format!("made{step}"));
            person.press(Key::Enter);
            _ = click_if_there(person, "Cancel");
        }
        13 => {
            person.screen.event(Event::Paste(
                r#"{ "name": "a", "is": "coin", "position": [0, 0], "children": [{}] }"#.into(),
            ));
            person.wait(2);
        }
        14 => person.holding(Modifiers::SHIFT, |it| it.click_in_scene(from[0], from[1])),
        _ => person.click_in_scene(from[0], from[1]),
    }
    choice
}

#[test]
fn any_run_of_edits_opens_as_the_same_world_and_undone_gives_back_every_byte() {
    let map = map_with_coin_at(400);
    for seed in 0..std::env::var("QUADRILLE_SEEDS").map_or(4, |it| it.parse().unwrap()) {
        let mut person = Person::editing_in(
            folder_with(&[("cave.json", LEVEL), ("field.tmx", &map)]),
            "cave.json",
            |_| {},
        );
        let (mut random, first) = (Pcg32::new(seed, 1), describe_all(&mut person));
        person.click("Tiles");
        let choices = Vec::from_iter((0..24).map(|step| act(&mut person, &mut random, step)));
        let (level, prefabs) = (person.save(), person.text_of("prefabs.json"));
        let folder = folder_with(&[
            ("cave.json", &level),
            ("prefabs.json", &prefabs),
            ("field.tmx", &map),
        ]);
        let opened = describe_all(&mut Person::editing_in(folder, "cave.json", |_| {}));
        assert_eq!(
            describe_all(&mut person),
            opened,
            "seed {seed}: {choices:?}\n{level}{prefabs}"
        );

        while !person
            .screen
            .get_by_label("Undo")
            .accesskit_node()
            .is_disabled()
        {
            person.command(Key::Z);
        }
        assert_eq!(
            [person.save(), person.text_of("prefabs.json")],
            [LEVEL, PREFABS],
            "seed {seed}: {choices:?}"
        );
        assert_eq!(describe_all(&mut person), first, "seed {seed}: {choices:?}");
    }
}
