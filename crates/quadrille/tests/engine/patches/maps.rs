//! Imported maps and sheets.

use super::*;

const LEVEL: &str = r#"{
    "prefabs": { "bat": { "harm": 1 } },
    "entities": [{ "name": "world", "import": "cave.tmx" }]
}"#;

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="rock" tilewidth="8" tileheight="8" tilecount="4" columns="4">
<image source="rock.png" width="32" height="8"/>
</tileset>
<layer id="1" name="ground" width="3" height="1"><data encoding="csv">1,1,1</data></layer>
<objectgroup id="2" name="things">
<object id="1" name="bat" type="bat" x="1" y="8"/>
<object id="2" name="bat" type="bat" x="2" y="8"/>
<object id="3" name="bat" type="bat" x="3" y="8"/>
</objectgroup>
</map>"#;

fn cave() -> (Folder, Game) {
    let folder = Folder::with(&[("level.json", LEVEL), ("cave.tmx", MAP)]);
    let game = folder.game();
    (folder, game)
}

#[test]
fn painted_tiles_arrive_and_the_cells_that_play_changed_stay() -> Result {
    let (folder, mut game) = cave();
    get::<TileMap>(&mut game, "/**/ground").set([0, 0].into(), None);
    assert_eq!(folder.resume(&mut game).checksum()?, game.checksum()?);

    folder.patch("cave.tmx", "1,1,1", "2,1,3");
    let mut game = folder.resume(&mut game);
    let map = get::<TileMap>(&mut game, "/**/ground");
    let [dug, rock, painted] = [0, 1, 2].map(|x| map.get([x, 0].into()).map(|tile| tile.id()));
    assert_eq!((dug, painted), (None, rock.map(|id| id + 2)));
    Ok(())
}

#[test]
fn an_object_stays_destroyed_when_an_earlier_one_of_its_name_is_deleted() {
    let (folder, mut game) = cave();
    destroy_at(&mut game, 2.0);
    folder.patch(
        "cave.tmx",
        r#"<object id="1" name="bat" type="bat" x="1" y="8"/>"#,
        "",
    );
    let added = r#"<object id="4" name="bat" type="bat" x="4" y="8"/></objectgroup>"#;
    folder.patch("cave.tmx", "</objectgroup>", added);
    folder.patch("level.json", r#""harm": 1"#, r#""harm": 2"#);
    let mut game = folder.resume(&mut game);
    assert_eq!(dangers(&game), [(3, 2), (4, 2)]);
    assert_eq!(get::<Position>(&mut game, "/**/bat 3").0.x, 4.0);
}

#[test]
fn a_level_may_drop_a_map_and_add_another() {
    let (folder, mut game) = cave();
    folder.write("pit.tmx", MAP.replace(r#"x="1""#, r#"x="9""#));
    folder.patch(
        "level.json",
        r#""world", "import": "cave.tmx""#,
        r#""deep", "import": "pit.tmx""#,
    );
    let game = folder.resume(&mut game);
    assert!(!has(&game, "/world") && has(&game, "/deep/pit/ground"));
    assert_eq!(dangers(&game), [(2, 1), (3, 1), (9, 1)]);
}

#[test]
fn a_sheets_new_timing_reaches_its_clips() -> Result {
    let frame = |x| {
        let frame = format!(r#"{{ "x": {x}, "y": 0, "w": 1, "h": 1 }}"#);
        format!(r#"{{ "filename": "{x}", "frame": {frame}, "duration": 5000 }}"#)
    };
    let meta = r#"{ "image": "s.png", "frameTags": [{ "name": "walk", "from": 0, "to": 1 }] }"#;
    let sheet = format!(
        r#"{{ "frames": [{}, {}], "meta": {meta} }}"#,
        frame(0),
        frame(1)
    );
    let level = r#"{ "name": "hero", "sprite": "s.json", "clips": "s.json", "animation": "walk" }"#;
    let folder = Folder::with(&[("level.json", level), ("s.json", &sheet)]);
    let mut game = folder.game();
    game.run_ticks(40)?;
    folder.patch("s.json", "5000", "500");
    let mut game = folder.resume(&mut game);
    assert_eq!(get::<Sprite>(&mut game, "/hero").region, 0.into());
    game.tick()?;
    assert_eq!(get::<Sprite>(&mut game, "/hero").region, 1.into());
    Ok(())
}

#[test]
fn a_load_is_exact_whatever_play_has_done_to_the_request_or_to_the_prefabs() -> Result {
    for change in ["remove", "edit", "prefab"] {
        let (folder, _) = cave();
        folder.patch("cave.tmx", r#""bat" x="3""#, r#""chest" x="3""#);
        folder.write("pit.tmx", MAP.replace(r#"x="1""#, r#"x="9""#));
        folder.write("more.json", r#"{ "prefabs": { "chest": { "harm": 5 } } }"#);
        let mut game = folder.game();
        let holder = at(&game, "/world");
        match change {
            "remove" => _ = game.world_mut().remove::<Import>(holder),
            "edit" => get::<Import>(&mut game, "/world").file = "pit.tmx".into(),
            _ => scenes(&mut game, |scenes| scenes.load("more.json")),
        }
        assert_eq!(
            folder.resume(&mut game).checksum()?,
            game.checksum()?,
            "{change}"
        );
    }
    Ok(())
}

#[test]
fn a_patch_may_name_another_map_or_drop_one_that_play_refers_to() -> Result {
    #[resource]
    struct Home(Entity);

    let (folder, mut game) = cave();
    folder.write("pit.tmx", MAP.replace(r#"x="1""#, r#"x="9""#));
    folder.patch("level.json", "cave.tmx", "pit.tmx");
    let mut game = folder.resume(&mut game);
    assert_eq!(dangers(&game), [(2, 1), (3, 1), (9, 1)]);

    let home = Home(at(&game, "/world"));
    game.world_mut().insert_resource(home);
    folder.write("level.json", "[]");
    assert_eq!(dangers(&folder.resume(&mut game)), [(2, 1), (3, 1), (9, 1)]);
    Ok(())
}
