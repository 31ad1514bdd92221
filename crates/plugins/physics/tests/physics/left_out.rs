//! An engine that is built without physics still knows the names of its types, to explain an error.

use quadrille_ecs::{Set, World};

#[test]
fn a_build_without_physics_lists_each_type_that_a_level_can_hold() {
    let source = include_str!("../../../../engine/src/app/subsystems.rs");
    let list = source
        .split(r#"not(feature = "physics"))]"#)
        .nth(1)
        .unwrap()
        .split(']')
        .next();
    let listed = Set::from_iter(list.unwrap().split('"').skip(1).step_by(2));

    let world = World::new();
    let components = (world.component_types().into_iter())
        .map(|it| (it.rust_name(), it.name(), it.is_transient()));
    let resources = (world.resource_types().into_iter())
        .map(|it| (it.rust_name(), it.name(), it.is_transient()));
    let declared = (components.chain(resources))
        .filter(|(path, _, is_transient)| path.starts_with("quadrille_physics::") && !is_transient)
        .filter_map(|(_, name, _)| name.strip_prefix("quadrille:"))
        .filter(|name| !name.starts_with('_'));
    assert_eq!(listed, Set::from_iter(declared));
}
