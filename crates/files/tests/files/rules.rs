//! Constraints and relations hold through levels.

use quadrille_ecs::prelude::*;
use quadrille_files::dump;

use crate::game::*;

#[test]
fn of_two_exclusive_components_the_later_stays() {
    let (world, e) = load(r#"[{"ai": true, "player": true}, {"player": true, "ai": true}]"#);
    assert!(world.has::<Player>(e[0]) && !world.has::<Ai>(e[0]));
    assert!(world.has::<Ai>(e[1]) && !world.has::<Player>(e[1]));
}

#[test]
fn a_required_component_gets_its_default_unless_it_is_written() {
    assert_eq!(first::<Visible>(r#"{"crown": true}"#), Visible(false));
    assert_eq!(
        first::<Visible>(r#"{"crown": true, "visible": null}"#),
        Visible(false)
    );
    assert_eq!(
        first::<Visible>(r#"{"crown": true, "visible": true}"#),
        Visible(true)
    );
}

#[test]
fn a_unique_component_goes_to_its_last_holder_and_evicts_what_it_excludes() {
    let (mut world, old) = load(r#"{"crown": true}"#);
    load_into(&mut world, r#"[{"crown": true}, {"size": 999}]"#).unwrap_err();
    assert!(world.has::<Crown>(old[0]));
    let new = load_into(
        &mut world,
        r#"[{"crown": true}, {"flying": true, "crown": true}]"#,
    )
    .unwrap();
    assert_eq!(
        [old[0], new[0], new[1]].map(|e| world.has::<Crown>(e)),
        [false, false, true]
    );
    assert!(!world.has::<Flying>(new[1]));
}

#[test]
fn a_type_whose_rules_cannot_be_kept_is_an_error() {
    assert_errors(&[(r#"{"paradox": true}"#, "1:13: no entity can hold `Paradox`")]);
}

#[test]
fn relations_link_forwards_and_survive_a_dump() {
    let (loaded, _) = load(
        r#"[{"name": "orc", "wields": [{"to": "axe"}], "owes": [{"to": "/#1", "data": 5}, {"to": ".", "data": 1}],
             "children": [{"name": "axe"}]}, {}]"#,
    );
    let (world, e) = load(&dump(&loaded).unwrap());
    let debts = world.get::<Targets<Owes>>(e[0]).unwrap();
    assert_eq!(
        (debts.get(e[2]), debts.get(e[0])),
        (Some(&Owes(5)), Some(&Owes(1)))
    );
    assert!(world.has::<Sources<Wields>>(e[1]));
}

#[test]
fn a_link_to_a_dead_entity_is_refused() {
    assert_errors(&[(
        r##"{"wields": [{"to": "#dead1"}]}"##,
        "1:20: expected a living entity to link to",
    )]);
}

#[test]
fn a_link_that_would_replace_another_is_refused() {
    assert_errors(&[
        (
            r#"[{"wields": [{"to": "."}, {"to": "/#1"}]}, {}]"#,
            "1:13: several links of a relation that is not `many`",
        ),
        (
            r#"{"owes": [{"to": ".", "data": 1}, {"to": "/#0", "data": 2}]}"#,
            "1:10: two links to one target",
        ),
    ]);
}
