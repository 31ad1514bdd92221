//! `version`, `migrate` and `renamed_from` apply wherever a type sits, once to each value.

use super::*;
use quadrille_ecs::value::{from_value, to_value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::marker::PhantomData;

fn hundredfold(_: u32, value: &mut Value) -> Result {
    *value = to_value(&(from_value::<u32>(value)? * 100))?;
    Ok(())
}

#[component(name = "now_coin", version = 2, migrate = hundredfold, renamed_from = "token")]
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Coin(u32);

#[data(version = 2, migrate = Self::migrate)]
#[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Pouch {
    #[serde(skip_serializing_if = "Self::is_heavy")]
    weight: u32,
    coin: Coin,
    inner: Option<Box<Self>>,
}

impl Pouch {
    fn is_heavy(weight: &u32) -> bool {
        *weight > 99
    }

    /// Goes through the type itself, and so through the `Coin` in it.
    fn migrate(_: u32, value: &mut Value) -> Result {
        let mut pouch: Pouch = from_value(value)?;
        pouch.weight += 1;
        *value = to_value(&pouch)?;
        Ok(())
    }
}

struct Marker;

#[data(version = 2, migrate = add_one)]
#[derive(PartialEq)]
struct Tally<T, M> {
    count: u32,
    of: T,
    marker: PhantomData<M>,
}

fn add_one(_: u32, value: &mut Value) -> Result {
    let count = value.field_mut("count").ok_or("no count")?;
    *count = to_value(&(from_value::<u32>(count)? + 1))?;
    Ok(())
}

#[data]
#[derive(PartialEq)]
enum Loot<T> {
    Named { coin: T },
    Counted(Tally<T, ()>),
}

#[data]
#[derive(PartialEq)]
#[serde(untagged)]
enum Either {
    Text(String),
    Coin(Coin),
}

#[data]
#[derive(PartialEq)]
struct Flat {
    #[serde(flatten)]
    tally: Tally<Coin, ()>,
}

#[component(name = "now_hoard")]
#[derive(Default, PartialEq)]
struct Hoard {
    list: Vec<Option<Coin>>,
    keyed: Map<Coin, Coin>,
    loot: Vec<Loot<Coin>>,
    either: Vec<Either>,
    flat: Option<Flat>,
    pouch: Pouch,
}

/// `scale` is what a coin is worth, and `more` what the other migrations have added.
fn hoard(scale: u32, more: u32) -> Hoard {
    let coin = |worth| Coin(worth * scale);
    let tally = |worth| Tally {
        count: more,
        of: coin(worth),
        marker: PhantomData,
    };
    let pouch = |worth, inner| Pouch {
        weight: more,
        coin: coin(worth),
        inner,
    };
    Hoard {
        list: vec![Some(coin(1)), None],
        keyed: Map::from([(coin(2), coin(3))]),
        loot: vec![Loot::Named { coin: coin(4) }, Loot::Counted(tally(5))],
        either: vec![Either::Text("rag".into()), Either::Coin(coin(6))],
        flat: Some(Flat { tally: tally(7) }),
        pouch: pouch(8, Some(Box::new(pouch(9, None)))),
    }
}

fn hoard_in(save: &Save) -> Result<(Hoard, Vec<String>)> {
    let mut world = World::new();
    let warnings = world.load(save)?;
    Ok((world.query::<&Hoard>().single()?.clone(), warnings))
}

fn world_of(bundle: impl Bundle) -> World {
    let mut world = World::new();
    world.spawn(bundle);
    world
}

#[test]
fn a_type_is_migrated_once_wherever_it_is_nested() {
    let old = old_save(&mut world_of(hoard(1, 0)));
    assert!(old.has_older_types());
    assert_eq!(hoard_in(&old).unwrap(), (hoard(100, 1), vec![]));

    let mut world = World::new();
    world.load(&old).unwrap();
    let again = world.save().unwrap();
    assert!(!again.has_older_types());
    assert_eq!(hoard_in(&again).unwrap().0, hoard(100, 1));
}

#[test]
fn a_versioned_generic_type_asks_no_more_of_its_arguments_than_serde_does() {
    let tree = to_value(&Tally::<u8, Marker> {
        count: 1,
        of: 2,
        marker: PhantomData,
    });
    assert_eq!(
        from_value::<Tally<u8, Marker>>(&tree.unwrap()).unwrap().of,
        2
    );
}

#[test]
fn the_version_of_a_nested_type_is_found_under_its_old_name() {
    let save = world_of(hoard(1, 0)).save().unwrap();
    let save = with_versions(&save, &[("token", 2), ("pouch", 2), ("tally", 2)]);
    assert_eq!(hoard_in(&save).unwrap().0, hoard(1, 0));
}

#[test]
fn a_newer_version_of_a_nested_type_is_refused_even_in_an_untagged_enum() {
    let only_untagged = Hoard {
        either: vec![Either::Coin(Coin(1))],
        ..Hoard::default()
    };
    let save = with_versions(&world_of(only_untagged).save().unwrap(), &[("now_coin", 3)]);
    assert_eq!(
        hoard_in(&save).unwrap_err().to_string(),
        "cannot load the save: component `now_hoard`: entity 0v1: the save has version 3 of \
         `now_coin`, and this program has version 2\n  help: open it with a newer release of the game"
    );
}

#[test]
fn a_value_that_a_migration_makes_is_not_migrated() {
    #[component]
    struct WasHero(u32);
    #[component(version = 2, migrate = give_coin)]
    struct NowHero(Coin);
    fn give_coin(_: u32, value: &mut Value) -> Result {
        *value = to_value(&Coin(from_value(value)?))?;
        Ok(())
    }
    assert_eq!(patched::<NowHero>(WasHero(7)).unwrap().0.0, Coin(7));
}

#[test]
fn values_stored_beside_a_save_are_migrated_by_its_versions() {
    let old = old_save(&mut World::new());
    let read = || serde_json::from_str::<Vec<Coin>>("[3]").unwrap();
    assert_eq!(old.with_versions(read), [Coin(300)]);
    assert_eq!(World::new().save().unwrap().with_versions(read), [Coin(3)]);
    assert_eq!(read(), [Coin(3)]);
}

#[event]
struct Tip(Coin);
#[relation]
struct Owes(Coin);
#[state]
struct Stake(Coin);
#[resource]
#[derive(Default)]
struct Seen(Vec<u32>);

#[component(manual_serde, version = 2, migrate = hundredfold)]
#[derive(Default)]
struct ByHand(u32);

impl Serialize for ByHand {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(output)
    }
}

impl<'de> Deserialize<'de> for ByHand {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        u32::deserialize(input).map(ByHand)
    }
}

fn bank(
    (mut till, mut by_hand): (Local<Vec<Coin>>, Local<ByHand>),
    (tips, lost): (EventReader<Tip>, Removed<Hoard>),
    (stake, mut debts): (Res<States<Stake>>, Query<&Targets<Owes>>),
    mut seen: ResMut<Seen>,
) {
    if till.is_empty() {
        (*till, by_hand.0) = (vec![Coin(1)], 2);
    }
    seen.0 = vec![till[0].0, by_hand.0, stake.current().0.0];
    seen.0.extend(tips.iter().map(|tip| tip.0.0));
    seen.0.extend(lost.iter().map(|(_, it)| it.pouch.coin.0));
    debts.for_each(|debts| seen.0.extend(debts.iter().map(|(_, owes)| owes.0.0)));
}

fn banking() -> Schedule {
    let mut schedule = Schedule::new();
    schedule.add_state(Stake(Coin(3))).unwrap();
    schedule.add(bank.always()).unwrap();
    schedule
}

fn bank_world() -> World {
    let mut world = World::new();
    world.insert_resource(Seen::default());
    let [a, b] = [(); 2].map(|()| world.spawn(hoard(1, 0)));
    world.link(a, Owes(Coin(9)), b).unwrap();
    banking().run(&mut world).unwrap();
    world.send(Tip(Coin(4)));
    world.remove::<Hoard>(a).unwrap();
    world
}

fn seen_after(save: &Save) -> Result<Vec<u32>> {
    let mut world = World::new();
    world.load(save)?;
    banking().run(&mut world)?;
    Ok(world.resource::<Seen>()?.0.clone())
}

#[test]
fn locals_states_events_removals_and_links_are_migrated() {
    let old = old_save(&mut bank_world());
    assert_eq!(seen_after(&old).unwrap(), [100, 200, 300, 400, 800, 900]);
}

#[test]
fn data_that_a_program_only_carries_keeps_its_own_versions() {
    let unknown = [
        ("hoard", "h0ard"),
        ("tip", "t1p"),
        ("owes", "0wes"),
        ("stake", "st4ke"),
    ];
    let old = old_save(&mut bank_world());
    let mut save = (unknown.iter()).fold(old, |save, (old, new)| renamed(&save, old, new));
    for _ in 0..2 {
        let mut carrier = World::new();
        carrier.load(&save).unwrap();
        save = carrier.save().unwrap();
    }
    let save = (unknown.iter()).fold(save, |save, (old, new)| renamed(&save, new, old));
    assert_eq!(seen_after(&save).unwrap(), [100, 200, 300, 400, 800, 900]);
    assert_eq!(hoard_in(&save).unwrap().0, hoard(100, 1));
}

#[test]
fn a_local_of_a_newer_version_is_refused_and_not_started_again() {
    let save = with_versions(&bank_world().save().unwrap(), &[("by_hand", 3)]);
    let error = seen_after(&save).unwrap_err().to_string();
    assert!(
        error.starts_with("system `bank`: cannot load its saved `local#2`: the save has version 3"),
        "{error}"
    );
}

#[test]
fn format_1_has_the_versions_that_its_own_columns_show() {
    let coins = |hoard: Hoard| hoard.list[0].clone();
    let mut old = old_save(&mut world_of((hoard(1, 0), Coin(1))));
    old = edited(&in_format_1(&old), |tree| {
        tree.set_field("versions", Value::Map(vec![]))
    });
    assert_eq!(old.format(), 1);
    assert_eq!(hoard_in(&old).unwrap(), (hoard(100, 1), vec![]));

    let shown = in_format_1(&world_of((hoard(1, 0), Coin(1))).save().unwrap());
    assert_eq!(coins(hoard_in(&shown).unwrap().0), Some(Coin(1)));

    let (hoard, warnings) = hoard_in(&in_format_1(&world_of(hoard(1, 0)).save().unwrap())).unwrap();
    assert_eq!(coins(hoard), Some(Coin(1)));
    assert_eq!(
        warnings,
        [
            "the save is of format 1, which has no version for the `now_coin` in `now_hoard`, \
          so it was read as version 2"
        ]
    );
}

#[test]
fn a_value_of_format_1_that_cannot_be_of_the_second_version_is_of_the_first() {
    #[component(version = 2, migrate = to_text)]
    struct Badge(String);
    fn to_text(_: u32, value: &mut Value) -> Result {
        *value = to_value(&from_value::<u32>(value)?.to_string())?;
        Ok(())
    }
    #[component]
    struct WasSash(Vec<u32>);
    #[component]
    struct NowSash(Vec<Badge>);
    let mut world = World::new();
    let old = in_format_1(&old_save(&mut world_of(WasSash(vec![7]))));
    world.load(&old).unwrap();
    assert_eq!(world.query::<&NowSash>().single().unwrap().0[0].0, "7");
}

#[test]
fn both_formats_of_one_world_have_no_difference() {
    let save = bank_world().save().unwrap();
    assert_eq!(save.format(), 2);
    assert!(save.diff(&in_format_1(&save)).unwrap().is_empty());
}

#[component]
struct Pool<T>(T);

#[test]
fn a_renamed_generic_argument_keeps_its_column_kind_and_readers() {
    fn watch(changed: Query<&Pool<Coin>, Changed<Pool<Coin>>>, mut seen: ResMut<Seen>) {
        seen.0.push(changed.count() as u32);
    }
    let mut before = world_of(Pool(Coin(1)));
    before.insert_resource(Seen::default());
    before.run(watch).unwrap();
    let old = renamed(&before.save().unwrap(), "pool<Coin>", "pool<Token>");

    let mut after = World::new();
    after.register::<Pool<Coin>>().unwrap();
    assert_eq!(after.load(&old).unwrap(), [""; 0]);
    assert_eq!(after.checksum(), before.checksum());
}

#[test]
fn kept_values_of_a_generic_type_are_migrated_to_join_its_new_ones() {
    let mut world = World::new();
    world.load(&old_save(&mut world_of(Pool(Coin(1))))).unwrap();
    world.spawn(Pool(Coin(2)));
    let save = world.save().unwrap();
    world.load(&save).unwrap();
    let worths = world
        .query::<&Pool<Coin>>()
        .into_iter()
        .map(|pool| pool.0.0);
    assert_eq!(Vec::from_iter(worths), [100, 2]);
}
