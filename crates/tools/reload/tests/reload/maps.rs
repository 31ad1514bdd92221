//! Maps from Tiled, reloaded under a game that has dug in them and moved what they placed.

use glam::ivec2;
use quadrille_ecs::prelude::*;
use quadrille_space::Position;
use quadrille_tiles::TileMap;

use crate::{Desk, Health};

#[component]
struct Guards(Entity);

const LEVEL: &str = r#"{
    "prefabs": { "orc": { "health": { "current": 5, "max": 5 } } },
    "entities": [{ "name": "world", "import": "maps/cave.tmx", "children": [{ "name": "own" }] }]
}"#;

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="rock.tsx"/>
<layer id="1" name="ground" width="3" height="1"><data encoding="csv">1,1,1</data></layer>
<objectgroup id="2" name="things">
<object id="1" name="chief" type="orc" x="1" y="8"/>
<object id="2" name="scout" type="orc" x="2" y="8"/>
<object id="3" name="chest" x="3" y="8"/>
</objectgroup>
</map>"#;

const TILESET: &str = r#"<tileset name="rock" tilewidth="8" tileheight="8" tilecount="4" columns="4">
<image source="rock.png" width="32" height="8"/>
</tileset>"#;

const FILES: [(&str, &str); 3] = [
    ("a.json", LEVEL),
    ("maps/cave.tmx", MAP),
    ("maps/rock.tsx", TILESET),
];

fn row(desk: &mut Desk) -> [Option<u32>; 3] {
    let map = desk.get::<TileMap>("/**/ground");
    [0, 1, 2].map(|x| map.get(ivec2(x, 0)).map(|tile| tile.id()))
}

#[test]
fn painted_tiles_arrive_and_dug_ones_stay_dug() {
    let mut desk = Desk::playing(&FILES);
    let rock = row(&mut desk)[0];
    desk.get::<TileMap>("/**/ground").set(ivec2(0, 0), None);
    desk.edit("maps/cave.tmx", "1,1,1", "1,1,2");
    assert_eq!(row(&mut desk), [None, rock, rock.map(|id| id + 1)]);
}

#[test]
fn objects_come_go_and_move_and_the_rest_stay_as_played() -> Result {
    let mut desk = Desk::playing(&FILES);
    let (chief, scout) = (desk.find("/**/chief"), desk.find("/**/scout").unwrap());
    desk.get::<Position>("/**/chief").0.y = 50.0;
    desk.game.world_mut().despawn(scout)?;
    desk.edit("maps/cave.tmx", r#"x="1""#, r#"x="7""#);
    let dog = r#"<object id="4" name="dog" type="orc" x="4" y="8"><properties>
        <property name="guards" type="object" value="1"/></properties></object>"#;
    desk.edit(
        "maps/cave.tmx",
        r#"<object id="3" name="chest" x="3" y="8"/>"#,
        dog,
    );
    assert_eq!(desk.position("/**/chief"), [7.0, 50.0]);
    assert_eq!(Some(desk.get::<Guards>("/**/dog").0), chief);
    assert_eq!(
        [desk.find("/**/scout"), desk.find("/**/chest")],
        [None, None]
    );
    assert!(desk.find("/world/own").is_some());

    // A reference that was not edited is no difference, though its ids differ between imports.
    desk.get::<Guards>("/**/dog").0 = scout;
    desk.edit(
        "maps/cave.tmx",
        r#"<object id="1""#,
        r#"<object id="9" name="first"/><object id="1""#,
    );
    assert_eq!(desk.get::<Guards>("/**/dog").0, scout);
    Ok(())
}

#[test]
fn a_levels_prefab_reaches_the_objects_of_its_map() {
    let mut desk = Desk::playing(&FILES);
    desk.get::<Health>("/**/chief").current = 1;
    desk.edit("a.json", r#""max": 5"#, r#""max": 8"#);
    assert_eq!(
        *desk.get::<Health>("/**/chief"),
        Health { current: 1, max: 8 }
    );
}

#[test]
fn a_level_may_swap_its_map_drop_it_and_take_it_back() {
    let mut desk = Desk::playing(&FILES);
    desk.write("maps/pit.tmx", &MAP.replace("chest", "bones"));
    desk.edit("a.json", "cave.tmx", "pit.tmx");
    desk.edit("maps/pit.tmx", "bones", "skull");
    assert!(desk.find("/world/pit/**/skull").is_some() && desk.find("/**/chest").is_none());
    desk.edit("a.json", r#""import": "maps/pit.tmx","#, "/**/");
    assert_eq!(desk.game.world().len(), 2);
    desk.edit("a.json", "/**/", r#""import": "maps/cave.tmx","#);
    assert!(desk.find("/**/chest").is_some());
}

#[test]
fn a_map_that_waits_for_its_tileset_changes_nothing_until_that_is_there() -> Result {
    let mut desk = Desk::playing(&[FILES[1], FILES[2]]);
    let before = desk.game.checksum()?;
    desk.edit("maps/cave.tmx", "rock.tsx", "ice.tsx");
    assert!(
        desk.problems().contains("ice.tsx: cannot read"),
        "{}",
        desk.problems()
    );
    desk.write("maps/ice.tsx", &TILESET[..40]);
    desk.settle();
    assert!(
        desk.problems().contains("ice.tsx:1:"),
        "{}",
        desk.problems()
    );
    assert_eq!(desk.game.checksum()?, before);

    for image in ["ice.png", "snow.png"] {
        desk.write("maps/ice.tsx", &TILESET.replace("rock.png", image));
        desk.settle();
        assert_eq!(desk.problems(), "");
        let named = quadrille_level::named_files(desk.game.world());
        assert!(
            named.contains_key(&format!("maps/{image}").into()),
            "{named:?}"
        );
    }
    Ok(())
}

#[test]
fn a_map_that_came_in_a_save_is_reloaded_too() -> Result {
    let save = Desk::playing(&FILES).game.save()?;
    let mut desk = Desk::with(&FILES);
    desk.game.load(&save)?;
    desk.pass(0);
    desk.edit("maps/cave.tmx", r#"x="3""#, r#"x="6""#);
    assert_eq!(desk.position("/**/chest"), [6.0, 0.0]);
    Ok(())
}

#[test]
fn a_changed_default_in_the_project_reaches_the_objects_of_its_class() {
    let project = r#"{ "propertyTypes": [{ "name": "orc", "type": "class",
        "members": [{ "name": "health.max", "type": "int", "value": 7 }] }] }"#;
    let mut desk = Desk::playing(&[&FILES[..], &[("a.tiled-project", project)]].concat());
    assert_eq!(desk.get::<Health>("/**/chief").max, 7);
    desk.edit("a.tiled-project", "7", "9");
    assert_eq!(desk.get::<Health>("/**/chief").max, 9);
}
