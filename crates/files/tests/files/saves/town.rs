//! A world with enough entities, of enough sorts of type, for every way that a page can be stored.
//! A fixture is a save of it, so neither its names nor its values may change.

use quadrille_ecs::prelude::*;

/// Tuples of numbers, most of which are the same for every holder.
#[component]
pub struct TownPose(pub [f32; 2], pub [f64; 3]);

#[component(storage = packed)]
pub struct TownNumbers {
    pub unsigned: (u8, u16, u32, u64),
    pub signed: (i8, i16, i32, i64),
    pub flag: bool,
    pub nothing: (),
}

#[data]
#[derive(Copy)]
pub enum TownMood {
    Calm,
    Cross,
    Chasing(Entity),
}

/// Some pages of it have one shape, some another, and some none.
#[component]
pub struct TownFolk {
    #[serde(rename = "years", alias = "age")]
    pub age: u8,
    pub mood: TownMood,
    pub friend: Option<Entity>,
    pub maybe: Option<Option<()>>,
    pub initial: char,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debt: Option<i32>,
}

/// It is written like a struct, and can be read only with its tags.
#[component]
#[serde(tag = "kind")]
pub enum TownBuilding {
    House { floors: u8 },
    Tower { height: f32 },
}

#[component]
pub struct TownSign(pub String);

#[component]
pub struct TownTag;

pub fn town(seed: u64, count: usize) -> World {
    let (mut world, mut state) = (World::new(), seed);
    let mut random = move || {
        state =
            (state.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1_442_695_040_888_963_407);
        state ^ state >> 29
    };
    let all = Vec::from_iter(world.spawn_batch((0..count).map(|_| TownTag)));
    for page in all.chunks(256) {
        let style = random();
        let (is_mixed, skipped) = (style % 4 == 0, [0, 0, 50, 97][style as usize / 4 % 4]);
        for &entity in page {
            let (n, form) = (random(), if is_mixed { random() } else { style >> 8 });
            let odd = [0.5, -0.0, f64::NAN, f64::INFINITY][n as usize % 4];
            let rare = f64::from(u8::from(n % 200 == 0));
            let pose = TownPose([(n % 1000) as f32 / 7.0, 1.0], [odd, rare, 2.0]);
            let wide = n >> (random() % 64);
            let numbers = TownNumbers {
                unsigned: (n as u8, wide as u16, wide as u32, wide),
                signed: (n as i8, !wide as i16, wide as i32, !wide as i64),
                flag: n % 3 == 0,
                nothing: (),
            };
            let moods = [
                TownMood::Calm,
                TownMood::Cross,
                TownMood::Calm,
                TownMood::Chasing(entity),
            ];
            let folk = TownFolk {
                age: n as u8,
                mood: moods[form as usize % 4],
                friend: (form & 4 == 0).then_some(all[n as usize % count]),
                maybe: [None, Some(None), Some(Some(()))][(form >> 3) as usize % 3],
                initial: ['a', 'é'][(form >> 5) as usize % 2],
                debt: (form % 7 == 0).then_some(-1),
            };
            let building = match form % 2 {
                0 => TownBuilding::House { floors: n as u8 },
                _ => TownBuilding::Tower { height: 0.1 },
            };
            let sign = TownSign((n % 50).to_string());
            (world.insert(entity, (pose, numbers, folk, building, sign))).unwrap();
            if random() % 100 < skipped {
                world.despawn(entity).unwrap();
            }
        }
    }
    world
}

/// A file of format 3 with no metadata, whose compressed world is these bytes, with the right hash.
pub fn file_around(world: &[u8]) -> Vec<u8> {
    let mut file = b"\x89QSAVE\r\n\x03\0\0\0".to_vec();
    for part in [&b"\x10\x11"[..], world] {
        let seal = [part.len() as u64, xxhash_rust::xxh3::xxh3_64(part)];
        file.extend(seal.map(u64::to_le_bytes).as_flattened());
        file.extend(part);
    }
    file
}
