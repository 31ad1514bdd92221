//! A new constraint never removes what a save has.

use super::*;

/// The error of loading `before` in the next release, whose world it leaves as it was.
fn refusal(before: &mut World) -> String {
    let mut after = World::new();
    after.spawn(());
    let checksum = after.checksum();
    let error = after.load(&old_save(before)).unwrap_err().to_string();
    assert_eq!(after.checksum(), checksum);
    assert!(error.contains("\n  help: "), "{error}");
    let first_line = error.lines().next().unwrap();
    first_line.replace("cannot load the save: ", "")
}

#[component]
struct WasRelic(u8);
#[component(unique)]
#[derive(Default)]
struct NowRelic(u8);
#[component]
struct WasKeeper;
#[component(unique, requires(NowRelic))]
struct NowKeeper;

#[test]
fn a_new_unique_is_refused_while_several_entities_hold_the_type() {
    let mut before = World::new();
    let first = before.spawn(WasRelic(1));
    before.set_name(first, "crown").unwrap();
    World::new().load(&old_save(&mut before)).unwrap();
    for worth in 2..8 {
        before.spawn(WasRelic(worth));
    }
    assert_eq!(
        refusal(&mut before),
        "`now_relic` is now `unique`, and the save has it on entities 0v1 (crown), 1v1, 2v1, 3v1, 4v1 and 2 more"
    );
}

#[test]
fn a_new_requirement_that_would_take_a_unique_component_away_is_refused() {
    let mut before = World::new();
    before.spawn(WasRelic(1));
    before.spawn(WasKeeper);
    assert_eq!(
        refusal(&mut before),
        "`now_relic` is now `unique`, and the save has it, or `now_keeper` which requires it, on entities 0v1, 256v1"
    );
}

#[component]
struct WasCold(u8);
#[component(group = "weather")]
struct NowCold(u8);
#[component]
struct WasHot;
#[component(excludes(NowCold))]
#[derive(Default)]
struct NowHot;
#[component]
struct WasMild;
#[component(group = "weather")]
struct NowMild;
#[component]
struct WasLava;
#[component(requires(NowHot))]
struct NowLava;

#[test]
fn a_new_exclusion_group_or_excluding_requirement_is_refused() {
    fn check(other: impl Component, name: &str) {
        let mut before = World::new();
        before.spawn(WasCold(1));
        before.spawn((WasCold(2), other));
        let error = refusal(&mut before);
        assert!(
            error.contains("`now_cold`") && error.contains(name),
            "{error}"
        );
        assert!(
            error.ends_with("the save has both on entity 1v1"),
            "{error}"
        );
    }
    check(WasHot, "`now_hot`");
    check(WasMild, "`now_mild`");
    check(WasLava, "`now_lava`");
}

#[test]
fn a_new_rule_that_removes_nothing_applies() {
    let (mut before, mut after) = (World::new(), World::new());
    let (ice, lava) = (before.spawn(WasCold(1)), before.spawn(WasLava));
    after.load(&old_save(&mut before)).unwrap();
    assert!(after.has::<NowCold>(ice) && after.has::<NowHot>(lava));
}

#[test]
fn a_relation_that_is_no_longer_many_is_refused() {
    #[relation(many)]
    struct WasLoves;
    #[relation]
    struct NowLoves;
    let mut before = World::new();
    let [a, b, c] = [(); 3].map(|()| before.spawn(()));
    before.link(a, WasLoves, b).unwrap();
    before.link(a, WasLoves, c).unwrap();
    assert_eq!(
        refusal(&mut before),
        "component `now_loves`: entity 0v1: several links of a relation that is not `many`"
    );
}
