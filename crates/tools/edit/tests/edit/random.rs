//! Random edits of a level that has some of everything. `QUADRILLE_SEEDS=5000` makes more runs.

use std::collections::HashMap;

use quadrille_content::Origins;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, World};
use quadrille_edit::{prefab_names, value_text};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::game::{CAVE, Fixture, Rules};

/// `@` is an entity, `%` a number, `$` a name, and `&` a prefab.
const LINES: [&str; 38] = [
    "set @ shield.cur %",
    r#"set @ shield {"cur": %, "max": %}"#,
    "set @ position [%, %.5]",
    "set @ size.y %",
    "set @ color #%%%",
    "set @ color.g %",
    "set @ follows @",
    "set @ aim @",
    r#"set @ aim {"$some": null}"#,
    r#"set @ mood {"angry": {"at": "@", "heat": %}}"#,
    r#"set @ mood {"asleep": %}"#,
    "set @ mood.angry.heat %",
    "set @ bag.items.% $",
    "set @ bag.counts.$ %",
    "set @ bag.label $",
    "set @ bag.label null",
    r#"set @ bag {"owners": ["@", "@"], "counts": {}}"#,
    r#"set @ likes [{"to": "@", "data": {"much": %}}, {"to": "@", "data": {"much": 0}}]"#,
    r#"set @ haunts [{"to": "@"}]"#,
    "set rules.boss @",
    "add @ player",
    "add @ robot",
    "add @ acceleration",
    "add @ bag",
    "remove /**/$* robot shield",
    "remove @ acceleration",
    "set @ player false",
    "set @ size null",
    "spawn @/$ &",
    "spawn &",
    "spawn @/",
    "clone @",
    "rename @ $",
    "rename @",
    "move @ @",
    "move @ /",
    "despawn @",
    "undo",
];

/// Each has the cave's entities, laid out another way.
fn layouts() -> [String; 3] {
    let code = CAVE
        .lines()
        .map(|line| line.split("//").next().unwrap().trim());
    let one_line = String::from_iter(code).replace(' ', "");
    let commented = (one_line.replace(',', " /* a */ , // b\n\t")).replace("{\"", "{ // c\n\"");
    [
        CAVE.to_owned(),
        one_line,
        commented.replace(':', " /* d */ :\n"),
    ]
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("QUADRILLE_SEEDS").map_or(24, |it| it.parse().unwrap())
}

struct Monkey {
    random: Pcg32,
    log: String,
}

impl Monkey {
    fn new(seed: u64) -> Self {
        let (random, log) = (Pcg32::new(seed, 1), format!("seed {seed}\n"));
        Monkey { random, log }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn edit(&mut self, fixture: &mut Fixture) {
        let world = fixture.game.world();
        let (entities, prefabs) = (Vec::from_iter(world.entities()), prefab_names(world));
        let form = LINES[self.below(LINES.len())].replace("$some", "\0");
        let line = String::from_iter(form.chars().map(|letter| match letter {
            '@' if entities.is_empty() => "/".into(),
            '@' => world.tree().path(entities[self.below(entities.len())]),
            '%' => self.below(4).to_string(),
            '$' => ["barrel", "queen", "ship", "tip", "x"][self.below(5)].into(),
            '&' => prefabs[self.below(prefabs.len())].clone(),
            '\0' => "$some".into(),
            _ => letter.to_string(),
        }));
        let line = if line == "undo" && self.below(3) == 0 {
            "redo"
        } else {
            &line
        };
        let before = fixture.game.checksum().unwrap();
        match fixture.editing.run(&mut fixture.game, line) {
            Ok(_) => self.log += &format!("{line}\n"),
            Err(_) => assert_eq!(
                fixture.game.checksum().unwrap(),
                before,
                "{}{line}",
                self.log
            ),
        }
    }

    fn save(&mut self, fixture: &mut Fixture) -> Vec<String> {
        self.log += "save\n";
        let saved = fixture.editing.save(&mut fixture.game);
        saved
            .unwrap_or_else(|error| panic!("{}{error}", self.log))
            .warnings
    }
}

/// All that a world has, with each entity called by its place in the level.
fn describe(world: &World) -> String {
    let entities = Vec::from_iter(
        Origins::of(world)[0]
            .entities()
            .iter()
            .map(|it| it.unwrap()),
    );
    let places = HashMap::<Entity, usize>::from_iter(entities.iter().copied().zip(0..));
    let text = |mut value: Value, is_unordered: bool| {
        let mut targets = Vec::new();
        if let (Value::Seq(links), true) = (&mut value, is_unordered) {
            links.sort_by_key(|link| match link.field("to") {
                Some(Value::Entity(to)) => places.get(to),
                _ => None,
            });
        }
        value.for_each_entity(&mut |entity| {
            targets.push(places.get(entity).filter(|_| world.contains(*entity)));
            *entity = Entity::from_bits(u64::MAX).unwrap();
        });
        format!("{} {targets:?}", value_text(world, &value))
    };
    let rules = to_value(world.resource::<Rules>().unwrap()).unwrap();
    let mut out = format!("{} entities, {}\n", world.len(), text(rules, false));
    for (place, &entity) in entities.iter().enumerate() {
        let children = Vec::from_iter(world.tree().children(entity).map(|it| places.get(&it)));
        out += &format!("{place} {:?} {children:?}\n", world.tree().name(entity));
        for (kind, value) in world.values_of(entity) {
            let value = text(to_value(&value).unwrap(), kind.is_relation());
            out += &format!("  {place} {}: {value}\n", kind.name());
        }
    }
    out
}

#[track_caller]
fn assert_alike(fixture: &Fixture, loaded: &Fixture, monkey: &Monkey) {
    let (own, other) = (
        describe(fixture.game.world()),
        describe(loaded.game.world()),
    );
    let differences = crate::game::changed_lines(&own, &other);
    assert!(
        own == other,
        "{}{}\n{differences}",
        monkey.log,
        loaded.text()
    );
}

#[test]
fn saved_level_loads_as_the_edited_world_and_undo_brings_back_every_byte() {
    for seed in seeds() {
        let level = &layouts()[seed as usize % 3];
        let (mut fixture, mut monkey) = (Fixture::open(level), Monkey::new(seed));
        for _ in 0..3 {
            (0..14).for_each(|_| monkey.edit(&mut fixture));
            assert_eq!(monkey.save(&mut fixture), [""; 0], "{}", monkey.log);
            assert_alike(&fixture, &Fixture::open(fixture.text()), &monkey);
        }
        while fixture.editing.undo(&mut fixture.game).is_some() {}
        monkey.log += "undo all\n";
        monkey.save(&mut fixture);
        assert_eq!(fixture.text(), *level, "{}", monkey.log);
        assert_alike(&fixture, &Fixture::open(level), &monkey);
    }
}

#[test]
fn reload_turns_an_unplayed_world_into_the_new_level() {
    for seed in seeds() {
        let (mut fixture, mut monkey) = (Fixture::open(CAVE), Monkey::new(seed));
        (0..12).for_each(|_| monkey.edit(&mut fixture));
        monkey.save(&mut fixture);
        let mut reloaded = Fixture::open(CAVE);
        (reloaded.reload(&fixture.text())).unwrap_or_else(|error| panic!("{}{error}", monkey.log));
        assert_alike(&reloaded, &Fixture::open(fixture.text()), &monkey);
    }
}

#[test]
fn level_stays_loadable_through_play_and_rewinds() {
    for seed in seeds() {
        let (mut fixture, mut monkey) = (Fixture::open(CAVE), Monkey::new(seed));
        fixture.game.keep_history(1 << 24).unwrap();
        for _ in 0..40 {
            let (world, choice) = (fixture.game.world(), monkey.below(12));
            let victim = world.entities().nth(monkey.below(world.len() + 1));
            monkey.log += &format!("({choice})");
            match choice {
                0 | 1 => fixture.game.tick().unwrap(),
                2 => fixture
                    .game
                    .seek(monkey.below(fixture.game.tick_count() as usize + 1) as u64)
                    .unwrap(),
                3 => drop(victim.map(|it| fixture.game.world_mut().despawn(it))),
                4 => drop(fixture.game.world_mut().spawn(())),
                5 => drop(monkey.save(&mut fixture)),
                _ => monkey.edit(&mut fixture),
            }
        }
        monkey.save(&mut fixture);
        Fixture::open(fixture.text());
        while fixture.editing.undo(&mut fixture.game).is_some() {}
        monkey.save(&mut fixture);
        assert_eq!(fixture.text(), CAVE, "{}", monkey.log);
    }
}
