//! The types of a made-up game, and short ways to load levels of them.

use std::collections::BTreeMap;

use glam::{IVec2, Quat, Vec2, Vec3};
use quadrille_ecs::prelude::*;
use quadrille_files::Level;

#[component(name = "quadrille:position")]
#[derive(PartialEq)]
pub struct Position(pub Vec2);

#[component(name = "quadrille:max_speed")]
#[derive(PartialEq)]
pub struct MaxSpeed(pub f32);

#[component(name = "quadrille:size")]
#[derive(PartialEq)]
pub struct BuiltInSize(pub Vec2);

/// Shadows the built-in.
#[component]
#[derive(PartialEq)]
pub struct Size(pub u8);

#[component]
#[derive(PartialEq)]
pub struct Health {
    pub current: f32,
    #[serde(default = "ten")]
    pub max: f32,
}

fn ten() -> f32 {
    10.0
}

#[component]
pub struct Flying;

#[component]
pub struct Braced {}

#[component(group = "steering")]
pub struct Ai;

#[component(group = "steering")]
pub struct Player;

#[component]
#[derive(PartialEq, Default)]
pub struct Visible(pub bool);

#[component(requires(Visible), excludes(Flying), unique)]
pub struct Crown;

/// No entity can hold it.
#[component(requires(Visible), excludes(Visible))]
pub struct Paradox;

#[relation(many)]
#[derive(PartialEq)]
pub struct Owes(pub u32);

#[relation]
pub struct Wields;

#[component(transient)]
pub struct Cache;

#[component]
#[derive(PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Collider {
    Fill,
    Circle(f32),
    Line(Vec2, Vec2),
    Box { width: f32, height: f32 },
}

#[component]
#[derive(PartialEq)]
pub struct Target(pub Option<Entity>);

#[data]
#[derive(PartialEq)]
pub enum Order {
    Wait,
    Escort(Vec<Entity>),
}

#[component]
#[derive(PartialEq)]
pub struct Orders(pub Vec<Order>);

#[data]
#[derive(PartialEq, Default)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[component]
#[derive(PartialEq, Default)]
#[serde(default)]
pub struct Sundry {
    pub byte: u8,
    pub big: u64,
    pub low: i64,
    pub huge: u128,
    pub floats: Vec<f32>,
    pub double: f64,
    pub letter: char,
    pub text: String,
    pub maybe: Option<Option<Option<u8>>>,
    pub health: Option<Health>,
    pub cell: IVec2,
    pub route: Vec<Vec3>,
    pub turn: Quat,
    pub point: Point,
    pub pair: (u8, bool),
    pub by_name: BTreeMap<String, u8>,
    pub by_number: BTreeMap<i32, u8>,
    pub by_pair: BTreeMap<(u8, u8), u8>,
    pub by_entity: BTreeMap<Entity, u8>,
}

impl Sundry {
    /// Values that plain JSON cannot hold, or that are easily written wrong.
    pub fn awkward() -> Self {
        Self {
            big: u64::MAX,
            low: i64::MIN,
            huge: u128::MAX,
            double: 0.1 + 0.2,
            letter: '"',
            text: "\"}\\ // \0\r\n\u{feff}🦇".into(),
            cell: IVec2::MIN,
            by_number: [(-1, 1), (1, 2)].into(),
            by_pair: [((1, 2), 3), ((12, 0), 4)].into(),
            ..Self::default()
        }
    }
}

#[component]
#[derive(PartialEq)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Plan {
    Rest,
    Follow {
        whom: Entity,
        offset: Vec2,
    },
    Say {
        words: String,
        #[serde(alias = "loudness")]
        volume: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        echo: Option<u8>,
    },
}

#[component]
#[derive(PartialEq)]
#[serde(untagged)]
pub enum Goal {
    Entity(Entity),
    Place(Vec2),
    Label(String),
}

#[component]
#[derive(PartialEq)]
pub struct Armour {
    pub weight: u8,
    #[serde(flatten)]
    pub health: Health,
}

#[data]
pub struct Poster {
    pub picture: String,
    pub about: Entity,
}

#[component]
pub struct Notice {
    #[serde(flatten)]
    pub inner: Poster,
}

#[component]
pub struct Nest(pub Vec<Nest>);

#[component]
pub struct Endless(pub Option<Box<Endless>>);

#[resource(name = "quadrille:gravity")]
#[derive(PartialEq)]
pub struct Gravity(pub Vec2);

#[resource]
#[derive(PartialEq)]
pub struct Hero(pub Option<Entity>);

pub mod ours {
    #[quadrille_ecs::component]
    pub struct Twin;
}

pub mod theirs {
    #[quadrille_ecs::component]
    pub struct Twin;
}

pub fn load_into(world: &mut World, text: &str) -> Result<Vec<Entity>> {
    Level::parse("cave.json", text)?.spawn(world)
}

pub fn load(text: &str) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let spawned = load_into(&mut world, text).unwrap();
    (world, spawned)
}

/// The `T` of a level's first entity.
pub fn first<T: Component + Clone>(text: &str) -> T {
    let (world, spawned) = load(text);
    world.get::<T>(spawned[0]).expect("the component").clone()
}

pub fn error_of(text: &str) -> String {
    load_into(&mut World::new(), text)
        .expect_err(text)
        .to_string()
}

/// Checks each level's message, from its start.
#[track_caller]
pub fn assert_errors(cases: &[(&str, &str)]) {
    let differs = |&(text, start): &(&str, &str)| {
        let error = error_of(text);
        (!error.starts_with(&format!("cave.json:{start}"))).then(|| format!("{text}\n{error}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// A level that uses every part of the format.
pub const FULL: &str = r##"{
  "version": 1, // a comment
  "resources": { "gravity": [0, -980], "hero": "/ship" },
  "prefabs": {
    "npc": { "health": { "current": 5, "max": 5 }, "flying": true,
             "children": [ { "name": "eye", "target": ".." }, { "size": 1 } ] },
    "guard": { "is": ["npc"], "armour": { "weight": 2, "current": 1 }, "flying": false },
  },
  "entities": [
    { "name": "ship", "is": "guard", "position": { "x": 1.5, "y": -2e3 }, "health": { "max": null },
      "children": [ { "name": "eye", "collider": { "box": { "width": 1, "height": 2 } } } ] },
    /* another */
    { "orders": ["Wait", { "Escort": ["/ship/eye", "../ship/#1", "#dead1"] }], "goal": [1, 2],
      "plan": { "do": "follow", "whom": "/ship", "offset": { "x": 0, "y": 1 } }, "nest": [[], [[]]] },
    { "sundry": { "text": "é\u00e9\n\ud83e\udd87", "floats": [0.1, "NaN"], "maybe": { "$some": null },
                  "by_pair": [[[1, 2], 3]], "by_number": { "-4": 5 }, "point": [1, 2] },
      "owes": [{ "to": "/ship", "data": 3 }], "wields": [{ "to": "/ship/eye" }], "crown": true,
      "quadrille:size": [3, 4], "target": { "$some": null } }
  ]
}
"##;
