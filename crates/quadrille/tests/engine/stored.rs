//! Files of each format that hold every built-in type, field and variant. Every later release
//! must open them, so never write them again: what is new goes in new files beside them.

use std::fs;

use quadrille::Replay;
use quadrille::ecs::reflect::event_names;
use quadrille::ecs::schema::{Form, Schema, Tagging};
use quadrille::files::{Level, read_save};
use quadrille::prelude::*;
use quadrille_edit::short_name;
use serde_json::Value;

use crate::{FIXTURES, Folder, Machine, logged};

const JUMP: Action = Action::new("jump", &[Key::Space]);

/// The checksums of the saved game, and of that game 10 ticks later.
const CHECKSUMS: [u64; 2] = [0x4727_5032_6d39_7a0d, 0xaf93_8aae_1183_41e7];

#[event]
struct Bid(u32);

/// How many of each built-in event the game has read.
#[resource]
#[derive(Default)]
struct Visits([usize; 8]);

fn count<E: quadrille::ecs::Event, const PLACE: usize>(
    events: EventReader<E>,
    mut visits: ResMut<Visits>,
) {
    visits.0[PLACE] += events.iter().count();
}

fn fixture(name: &str) -> String {
    format!("{FIXTURES}/{name}")
}

fn museum(folder: &Folder) -> Result<Game> {
    let counters = (
        count::<AnimationEnded, 0>.named("animations"),
        count::<TimerFired, 1>.named("timers"),
        count::<TweenEnded, 2>.named("tweens"),
        count::<ContactBegan, 3>.named("meetings"),
        count::<ContactEnded, 4>.named("partings"),
        count::<Clicked, 5>.named("clicks"),
        count::<Adjusted, 6>.named("adjustments"),
        count::<PlaySound, 7>.named("sounds"),
    );
    let cellar = App::new("Cellar").level("cellar-1.level.json");
    App::new("Museum")
        .platform(Machine(folder.0.path().into()))
        .threads(1)
        .version("1")
        .actions([JUMP])
        .resource(Visits::default())
        .systems(Tick, counters)
        .systems(Tick, (|| {}).named("closed"))
        .level("museum-1.level.json")
        .side("cellar", cellar, |_, _| Ok(()))
        .start()
}

/// Plays the level up to the moment of the saves, with every sort of input, event and request.
fn visit(game: &mut Game) -> Result {
    game.switch_system(Tick, "closed", false);
    (game.world_mut().resource_mut::<Scenes>()?).load("annex-1.level.json");
    game.controls().press(Key::Q);
    game.run_ticks(5)?;
    let controls = game.controls();
    controls.release(Key::Q);
    controls.press(Key::Space);
    controls.press(Key::Down);
    controls.point_at_screen(vec2(3.0, 4.0), vec2(640.0, 480.0));
    controls.turn_wheel(vec2(0.0, 2.0));
    controls.send(Bid(7))?;
    game.tick()?;

    let world = game.world_mut();
    let [hero, ball] = ["/hero", "/ball"].map(|path| world.tree().lookup(path).unwrap());
    world.send(AnimationEnded::new(hero, "walk"));
    world.send(TimerFired::new(hero));
    world.send(TweenEnded::new(hero));
    world.send(ContactBegan::new(hero, ball));
    world.send(ContactEnded::new(hero, ball));
    world.send(Clicked::new(hero));
    world.send(Adjusted::new(hero, 0.5));
    world.send(PlaySound::new("bell.wav").at(vec2(1.0, 2.0)));
    let scenes = world.resource_mut::<Scenes>()?;
    scenes.unload("annex-1.level.json");
    scenes.load("annex-1.level.json");
    let cellar = game.side_mut("cellar").unwrap().world_mut();
    cellar
        .resource_mut::<Scenes>()?
        .switch("annex-1.level.json");
    Ok(())
}

#[track_caller]
fn without_warnings(body: impl FnOnce(&mut Game) -> Result) -> Result {
    let folder = Folder::with(&[]);
    let (outcome, log) = logged(|| body(&mut museum(&folder)?));
    assert_eq!(log, "");
    outcome
}

/// A difference is named by its entity, type and field.
fn assert_is_the_saved_game(game: &mut Game) -> Result {
    let differences = read_save(fixture("museum-1.json"))?.diff(&game.save()?)?;
    let differences = Vec::from_iter(differences.iter().map(ToString::to_string));
    assert_eq!(differences, [""; 0]);

    let saved = game.checksum()?;
    game.tick_with(Input::default())?;
    assert!(!game.world().resource::<Visits>()?.0.contains(&0));
    (1..10).try_for_each(|_| game.tick_with(Input::default()))?;
    assert_eq!([saved, game.checksum()?], CHECKSUMS);
    Ok(())
}

#[test]
fn the_level_plays_to_the_saved_game() -> Result {
    without_warnings(|game| {
        visit(game)?;
        assert_is_the_saved_game(game)
    })
}

#[test]
fn the_saves_load_whole_and_play_on() -> Result {
    for name in [
        "museum-1.json",
        "museum-1.save",
        "museum-2.json",
        "museum-2.save",
    ] {
        without_warnings(|game| {
            game.load(&read_save(fixture(name))?)?;
            assert_is_the_saved_game(game)
        })?;
    }
    Ok(())
}

#[test]
fn the_replays_play_to_their_end() -> Result {
    for name in ["museum-1.replay", "museum-2.replay"] {
        without_warnings(|game| {
            game.play(Replay::from_bytes(name, &fs::read(fixture(name))?)?)?;
            game.run_ticks(100)?;
            assert_eq!(game.checksum()?, CHECKSUMS[1]);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn every_variant_is_read() -> Result {
    let mut world = World::new();
    Level::read(fixture("variants-1.level.json"))?.spawn(&mut world)?;
    world.spawn_prefab("variants", ())?;
    let keys = world.query::<&Button>().single()?.keys.clone();
    assert_eq!((keys[0], keys.len()), (Key::A, 134));
    assert!(keys.is_sorted(), "each name is of the key that it was");
    Level::read(fixture("variants-2.level.json"))?.spawn(&mut world)?;
    let holder = world.spawn_prefab("more", ())?;
    assert_eq!(world.get::<Import>(holder).unwrap().keep, ["text"]);
    Level::read(fixture("variants-3.level.json"))?.spawn(&mut world)?;
    world.spawn_prefab("masks", ())?;
    assert_eq!(world.query::<&quadrille::effects::Mask>().count(), 10);
    Level::read(fixture("variants-4.level.json"))?.spawn(&mut world)?;
    world.spawn_prefab("widgets", ())?;
    assert_eq!(
        world
            .query::<&quadrille::story::Sequence>()
            .single()?
            .steps
            .len(),
        22
    );
    for style in ["fade", "wipe_left", "wipe_right", "wipe_up", "wipe_down"] {
        Level::read(fixture(&format!("transitions/{style}-1.level.json")))?.spawn(&mut world)?;
        let transition = world.resource::<quadrille::effects::Transition>()?;
        assert_eq!(serde_json::to_value(transition.style)?, style);
    }
    Ok(())
}

/// The saves are of the level after 5 ticks, and the checksum is that of 10 ticks later.
#[track_caller]
fn assert_level_and_saves_play_to(name: &str, checksum: u64) -> Result {
    for save in [None, Some("json"), Some("save")] {
        let folder = Folder::with(&[]);
        let app = App::new("Quadrille").platform(Machine(folder.0.path().into()));
        let mut game = app.level(format!("{name}.level.json")).start()?;
        match save {
            Some(ending) => game.load(&read_save(fixture(&format!("{name}.{ending}")))?)?,
            None => game.run_ticks(5)?,
        }
        game.run_ticks(10)?;
        assert_eq!(game.checksum()?, checksum, "{save:?}");
    }
    Ok(())
}

#[test]
fn the_level_and_the_saves_of_every_effect_play_alike() -> Result {
    assert_level_and_saves_play_to("effects-1", 0x1109_8bc2_4af8_4c7f)
}

#[test]
fn the_level_and_the_saves_of_every_widget_and_story_play_alike() -> Result {
    assert_level_and_saves_play_to("widgets-1", 0x98bd_95b0_ba27_847f)
}

#[test]
fn the_level_and_the_saves_with_terrains_and_overrides_play_alike() -> Result {
    assert_level_and_saves_play_to("edited-1", 0xd750_f337_c125_645b)?;
    let mut game = App::new("Quadrille")
        .level(fixture("edited-1.level.json"))
        .start()?;
    let (world, find) = (game.world(), |path| game.world().tree().lookup(path));
    let [hill, rock] = ["/hill", "/wing/wing/things/rock"]
        .map(|it| world.get::<TileMap>(find(it).unwrap()).unwrap());
    assert_eq!(
        (hill.terrain([-1, 2].into()), rock.iter().count()),
        (Some("grass"), 3)
    );
    assert_eq!(
        (
            world.get(find("/wing/wing/lake").unwrap()),
            find("/wing/wing/sky")
        ),
        (Some(&Rotation(0.5)), None)
    );

    let hill = find("/hill").unwrap();
    game.world_mut().despawn(hill)?;
    // In a world of its own, or the file would itself be the level to restart.
    let mut stored = World::new();
    Level::read(fixture("restart-1.level.json"))?.spawn(&mut stored)?;
    let request = stored.remove_resource::<Scenes>().unwrap();
    game.world_mut().insert_resource(request);
    game.tick()?;
    assert!(game.world().tree().lookup("/hill").is_some());
    Ok(())
}

#[test]
fn the_profile_gives_its_bindings_and_the_games_own_values() -> Result {
    let folder = Folder::with(&[]);
    folder.write("profile.json", fs::read(fixture("profile-1.json"))?);
    let (game, log) = logged(|| museum(&folder));
    let mut game = game?;
    assert_eq!(log, "");
    assert_eq!(game.bindings().keys(0, JUMP), [Key::J, Key::PadNorth]);
    assert_eq!(game.bindings().keys(1, JUMP), [Key::K]);
    assert_eq!(game.bindings().dead_zone(), 0.25);
    let profile = game.world_mut().resource_mut::<Profile>()?;
    assert_eq!(profile.get("best")?, Some((u64::MAX, "cave".to_owned())));
    Ok(())
}

/// Adds the names of the fields and the variants, at any depth. `outer` names the enclosing types.
fn words_of(schema: Schema, outer: &[&str], words: &mut Vec<&'static str>) {
    let inner = match schema.form {
        _ if !schema.name.is_empty() && outer.contains(&schema.name) => Vec::new(),
        Form::Option(one) | Form::List(one) | Form::Array(one, _) => vec![one],
        Form::Map(key, value) => vec![key, value],
        Form::OneOf(all) => all.to_vec(),
        Form::Tuple(all) => Vec::from_iter(all.iter().map(|it| it.ty)),
        Form::Struct { .. } => {
            words.extend(schema.fields().iter().map(|it| it.name));
            Vec::from_iter(schema.fields().iter().map(|it| it.ty))
        }
        Form::Enum(variants, tagging) => {
            // No file has the names of untagged variants.
            let is_named = !matches!(tagging, Tagging::Untagged);
            words.extend(variants.iter().filter(|_| is_named).map(|it| it.name));
            Vec::from_iter(variants.iter().flat_map(|it| it.data))
        }
        _ => Vec::new(),
    };
    let outer = [outer, &[schema.name]].concat();
    (inner.into_iter()).for_each(|it| words_of(it(), &outer, words));
}

/// Adds the text of all that is under this key, at any depth.
fn text_under(key: &str, tree: &Value, text: &mut String) {
    text.extend(tree.get(key).map(Value::to_string));
    let items = tree.as_array().into_iter().flatten();
    let fields = tree.as_object().into_iter().flat_map(|it| it.values());
    (items.chain(fields)).for_each(|it| text_under(key, it, text));
}

#[test]
fn no_built_in_type_field_or_variant_is_missing_from_the_files() -> Result {
    let mut files = Vec::new();
    for entry in fs::read_dir(FIXTURES)?.chain(fs::read_dir(fixture("transitions"))?) {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "json") {
            let text = fs::read_to_string(path)?;
            files.push(serde_json::from_str(&text[text.find('{').unwrap()..])?);
        }
    }
    let (files, world) = (Value::Array(files), World::new());
    let components = (world.component_types().into_iter())
        .filter(|it| !it.is_transient())
        .map(|it| (it.name(), Some(it.schema())));
    let resources = (world.resource_types().into_iter())
        .filter(|it| !it.is_transient())
        .map(|it| (it.name(), Some(it.schema())));
    let transient = ["quadrille:burst", "quadrille:rumble"];
    let events = event_names().filter(|name| !transient.contains(name));
    let all = components
        .chain(resources)
        .chain(events.map(|it| (it, None)));
    let built_in = Vec::from_iter(all.filter(|it| it.0.starts_with("quadrille:")));
    assert!(built_in.len() > 80, "{}", built_in.len());

    let mut missing = Vec::new();
    for (name, shape) in built_in {
        let (mut text, mut words) = (String::new(), Vec::new());
        text_under(name, &files, &mut text);
        if text.is_empty() {
            missing.push(format!("{name}, in a save"));
        }
        text_under(short_name(name), &files, &mut text);
        shape.inspect(|shape| words_of(*shape, &[], &mut words));
        words.retain(|word| !text.contains(&format!("\"{word}\"")));
        missing.extend(words.iter().map(|word| format!("{word} of {name}")));
    }
    assert_eq!(missing, [""; 0], "add a file with these to {FIXTURES}");
    Ok(())
}

#[test]
fn every_built_in_component_accepts_its_initial_value() {
    let mut types = quadrille_edit::addable_components(&World::new());
    types.retain(|ty| {
        let initial = ty.schema().initial(None);
        ty.name().starts_with("quadrille:")
            && initial.is_none_or(|it| ty.deserialize(it.deserializer()).is_err())
    });
    assert_eq!(types, []);
}
