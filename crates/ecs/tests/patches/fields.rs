//! A type may gain its first field and lose its last, and each lost field is named.

use super::*;

fn dropped(owner: &str, field: &str) -> String {
    format!("{owner} has no field `{field}`, so its saved value was dropped")
}

#[test]
fn a_tag_gains_fields_and_its_holders_live_beside_new_ones() {
    #[component]
    struct WasBurning;
    #[component]
    struct NowBurning {
        #[serde(default)]
        heat: u32,
    }
    let (mut before, mut after) = (World::new(), World::new());
    let old = [(); 300].map(|()| before.spawn(WasBurning));
    assert_eq!(after.load(&old_save(&mut before)).unwrap(), [""; 0]);
    after.despawn(old[3]).unwrap();
    let (bare, new) = (after.spawn(()), after.spawn(NowBurning { heat: 5 }));
    after.get_mut::<NowBurning>(old[299]).unwrap().heat = 2;
    assert!(!after.has::<NowBurning>(bare) && after.has::<NowBurning>(new));
    let heats = after.query::<&NowBurning>().into_iter().map(|it| it.heat);
    assert_eq!(
        heats.fold((0, 0), |(n, sum), heat| (n + 1, sum + heat)),
        (300, 7)
    );
}

#[test]
fn a_struct_becomes_a_tag() {
    #[component]
    struct WasFrozen {
        left: f32,
        by: u8,
    }
    #[component]
    struct NowFrozen;
    let (_, warnings) = patched::<NowFrozen>(WasFrozen { left: 1.0, by: 2 }).unwrap();
    assert_eq!(
        warnings,
        ["by", "left"].map(|field| dropped("`now_frozen`", field))
    );
}

#[test]
fn nested_structs_tuples_and_variants_gain_and_lose_fields() {
    mod was {
        use super::*;
        #[data]
        pub struct Unit;
        #[data]
        pub struct Item {
            pub a: u8,
            pub b: u8,
            pub c: u8,
        }
        #[data]
        pub enum Mood {
            Calm,
            Bored,
            Angry { at: u8 },
            Sad(u8),
        }
        #[component]
        pub struct WasKit(
            pub Option<Unit>,
            pub Unit,
            pub Unit,
            pub u8,
            pub u8,
            pub Vec<Item>,
            pub Vec<Mood>,
        );
    }
    #[data]
    struct Named {
        #[serde(default)]
        n: u8,
    }
    #[data]
    struct Single(#[serde(default)] u8);
    #[data]
    struct Wrapped(Single);
    #[data]
    struct Pair(#[serde(default)] u8, #[serde(default)] u8);
    #[data]
    struct Gone;
    #[data]
    struct Item {
        a: u8,
    }
    #[data]
    enum Mood {
        Calm {
            #[serde(default)]
            since: u8,
        },
        Bored(Option<u8>),
        Angry,
        Sad,
    }
    #[component]
    struct NowKit(
        Option<Named>,
        Wrapped,
        Pair,
        Pair,
        Gone,
        Vec<Item>,
        Vec<Mood>,
    );

    use was::{Mood::*, Unit};
    let items = vec![was::Item { a: 1, b: 2, c: 3 }; 2];
    let moods = vec![Calm, Bored, Angry { at: 1 }, Sad(2)];
    let (kit, warnings) =
        patched::<NowKit>(was::WasKit(Some(Unit), Unit, Unit, 4, 5, items, moods)).unwrap();
    assert_eq!(
        format!("{kit:?}"),
        "NowKit(Some(Named { n: 0 }), Wrapped(Single(0)), Pair(0, 0), Pair(4, 0), Gone, \
         [Item { a: 1 }, Item { a: 1 }], [Calm { since: 0 }, Bored(None), Angry, Sad])"
    );
    let lost = [
        ("Angry", "at"),
        ("Gone", "0"),
        ("Item", "b"),
        ("Item", "c"),
        ("Sad", "0"),
    ];
    assert_eq!(
        warnings,
        lost.map(|(owner, field)| dropped(&format!("`{owner}` in `now_kit`"), field))
    );
}

#[test]
fn fields_that_flattened_and_tagged_types_lose_are_named_and_aliases_are_not() {
    macro_rules! release {
        ($module:ident, $Gear:ident, $($name:ident)*, $($size:ident)*) => {
            mod $module {
                use super::*;
                #[data]
                #[derive(Default)]
                pub struct Size { $(pub $size: u8,)* }
                #[data]
                #[serde(tag = "kind")]
                pub enum Tool { Axe { #[serde(alias = "edge")] $($name: u8,)* } }
                #[component]
                #[derive(Default)]
                pub struct $Gear { #[serde(flatten)] pub size: Size, pub tools: Vec<Tool> }
            }
        };
    }
    release!(was, WasGear, edge rust, wide tall);
    release!(now, NowGear, blade, wide);
    let old = was::WasGear {
        tools: vec![was::Tool::Axe { edge: 0, rust: 0 }],
        ..Default::default()
    };
    let (_, warnings) = patched::<now::NowGear>(old).unwrap();
    assert_eq!(
        warnings,
        ["rust", "tall"].map(|field| dropped("`now_gear`", field))
    );
}

#[test]
fn a_relation_gains_fields() {
    #[relation]
    struct WasFears;
    #[relation]
    struct NowFears {
        #[serde(default)]
        much: u8,
    }
    let (mut before, mut after) = (World::new(), World::new());
    let [a, b] = [(); 2].map(|()| before.spawn(()));
    before.link(a, WasFears, b).unwrap();
    after.load(&old_save(&mut before)).unwrap();
    assert_eq!(after.relations::<NowFears>().get(a, b).unwrap().much, 0);
}

#[test]
fn a_new_field_with_no_default_and_a_shorter_tuple_are_refused() {
    #[component]
    struct WasWet;
    #[component]
    struct NowWet {
        depth: u8,
    }
    let error = patched::<NowWet>(WasWet).unwrap_err().to_string();
    assert!(
        error.ends_with("entity 0v1: missing field `depth`"),
        "{error}"
    );

    #[component]
    struct WasSpan(u8, u8, u8);
    #[component]
    struct NowSpan(u8, u8);
    let error = patched::<NowSpan>(WasSpan(1, 2, 3))
        .unwrap_err()
        .to_string();
    assert!(
        error.ends_with("invalid length 3, expected 2 items"),
        "{error}"
    );
}
