//! The edges of names, paths and the hierarchy. Random changes are checked against a model.

use crate::observe::{Game, Log, error_of};
use quadrille_ecs::prelude::*;

/// Spawns an entity at each path. Parents come first.
fn plant<const N: usize>(world: &mut World, paths: [&str; N]) -> [Entity; N] {
    paths.map(|path| {
        let (above, name) = path.rsplit_once('/').unwrap();
        let entity = world.spawn(());
        world
            .set_parent(entity, world.tree().lookup(above))
            .unwrap();
        world.set_name(entity, name).unwrap();
        entity
    })
}

#[test]
fn entity_cannot_be_its_own_parent_or_its_ancestors() {
    let mut world = World::new();
    let [ship, _, sight] = plant(&mut world, ["/ship", "/ship/gun", "/ship/gun/sight"]);
    let before = format!("{world:?}");
    assert_eq!(
        error_of(world.set_parent(ship, sight)),
        "cannot make entity 0v1 (/ship) a child of 2v1 (/ship/gun/sight): it would be its own ancestor"
    );
    assert!(error_of(world.set_parent(sight, sight)).ends_with("it would be its own ancestor"));
    assert_eq!(format!("{world:?}"), before);
}

#[test]
fn dead_entity_is_no_parent_and_no_child() {
    let mut world = World::new();
    let [living, dead] = plant(&mut world, ["/a", "/b"]);
    world.despawn(dead).unwrap();
    assert_eq!(
        error_of(world.set_parent(living, dead)),
        "cannot give a child to entity 1v1: it was despawned"
    );
    assert_eq!(
        error_of(world.set_parent(dead, living)),
        "cannot set the parent of entity 1v1: it was despawned"
    );
}

#[test]
fn siblings_cannot_share_a_name() {
    let mut world = World::new();
    let [ship, _, sail, spare] = plant(&mut world, ["/ship", "/ship/gun", "/ship/sail", "/gun"]);
    assert_eq!(
        error_of(world.set_name(sail, "gun")),
        "entity 2v1 (/ship/sail) cannot be `/ship/gun`: entity 1v1 is there already\n  \
         help: names are unique among siblings, so rename one of them"
    );
    assert!(
        error_of(world.set_parent(spare, ship))
            .starts_with("entity 3v1 (/gun) cannot be `/ship/gun`")
    );
    assert_eq!(world.tree().lookup("/gun"), Some(spare));
}

#[test]
fn name_that_would_not_read_back_from_a_path_is_refused() {
    let mut world = World::new();
    let [entity] = plant(&mut world, ["/crème brûlée #2"]);
    let in_paths = "`/`, `*` and `?` have a meaning in paths";
    for (name, problem) in [
        ("", "it is empty"),
        (".", "that is a step in a path"),
        ("..", "that is a step in a path"),
        (
            "#1",
            "in a path, `#` starts the id of an entity with no name",
        ),
        ("a/b", in_paths),
        ("a*", in_paths),
        ("a?", in_paths),
        ("a\nb", "it has a control character"),
    ] {
        assert_eq!(
            error_of(world.set_name(entity, name)),
            format!("{name:?} cannot be a name: {problem}")
        );
    }
    assert_eq!(
        world.get::<Name>(entity).unwrap().as_str(),
        "crème brûlée #2"
    );
}

#[test]
fn path_may_be_relative() {
    let mut world = World::new();
    let [ship, gun, sail, sea] = plant(&mut world, ["/ship", "/ship/gun", "/ship/sail", "/sea"]);
    for (path, found) in [
        ("../sail", Some(sail)),
        ("..", Some(ship)),
        (".", Some(gun)),
        ("../../sea", Some(sea)),
        ("/ship//./sail/", Some(sail)),
        ("sail", None),
        ("../..", None),
        ("../../../sea", None),
        ("/", None),
        ("/#1v1", None),
        ("/#0v0", None),
        ("/#ship", None),
    ] {
        assert_eq!(world.tree().lookup_from(gun, path), found, "{path}");
    }
    world.despawn(gun).unwrap();
    assert_eq!(world.tree().lookup_from(gun, "../sea"), None);
    assert_eq!(world.tree().lookup_from(gun, "."), None);
}

#[test]
fn glob_matches_in_slot_order_and_each_entity_once() {
    let mut world = World::new();
    let paths = ["/foes", "/foes/bat", "/foes/boar", "/foes/bat/gun", "/gun"];
    let [foes, bat, boar, bats_gun, gun] = plant(&mut world, paths);
    let nameless = world.spawn(());
    world.set_parent(nameless, foes).unwrap();
    for (pattern, found) in [
        ("/foes/*", &[bat, boar, nameless][..]),
        ("/foes/b*", &[bat, boar]),
        ("/foes/b?t", &[bat]),
        ("/**/gun", &[bats_gun, gun]),
        ("/**/**/gun", &[bats_gun, gun]),
        ("/foes/bat/**", &[bat, bats_gun]),
        ("/foes/*/..", &[foes]),
        ("/friends/*", &[]),
        ("", &[]),
    ] {
        assert_eq!(world.tree().glob(pattern), found, "{pattern}");
    }
}

#[test]
fn debug_shows_the_path_inside_a_system() {
    fn report(children: Query<(Entity, &Parent)>, tree: Tree, mut log: ResMut<Log>) -> Result {
        let (child, parent) = children.single()?;
        assert!(tree.ancestors(child).eq([parent.entity()]));
        log.note(format!("{child:?}"));
        Ok(())
    }
    let mut game = Game::new(report);
    let [_, gun] = plant(&mut game.world, ["/ship", "/ship/gun"]);
    assert_eq!(game.tick(), "1v1 (/ship/gun)");
    assert_eq!(format!("{gun:?}"), "1v1");
}

#[test]
fn siblings_coming_and_going_is_no_change_of_parent() {
    fn report(moved: Query<Entity, Changed<Parent>>, mut log: ResMut<Log>) {
        moved.iter().for_each(|entity| log.note(entity));
    }
    let mut game = Game::new(report);
    let [_, first, _] = plant(&mut game.world, ["/a", "/a/first", "/a/second"]);
    game.tick();
    plant(&mut game.world, ["/a/third"]);
    game.world.despawn(first).unwrap();
    assert_eq!(game.tick(), "3v1");
}

#[test]
fn chain_100_000_deep_does_not_overflow_the_stack() {
    let mut world = World::new();
    let chain = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), 100_000)));
    let (root, leaf) = (chain[0], chain[99_999]);
    chain
        .windows(2)
        .for_each(|pair| world.set_parent(pair[1], pair[0]).unwrap());
    world.set_name(leaf, "leaf").unwrap();

    let tree = world.tree();
    assert_eq!(tree.descendants(root).count(), 99_999);
    assert_eq!(tree.lookup(&tree.path(leaf)), Some(leaf));
    assert_eq!(tree.glob("/**/leaf"), [leaf]);
    assert_eq!(
        error_of(world.set_parent(root, leaf)),
        "cannot make entity 0v1 a child of 99999v1 (…/leaf): it would be its own ancestor"
    );
    world.despawn(root).unwrap();
    assert!(world.is_empty());
}
