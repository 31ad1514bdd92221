//! What a bad level is told, and that it changes nothing.

use glam::Vec2;
use quadrille_files::{Level, dump};
use quadrille_formats::spelling::nearest_name;

use crate::game::*;

#[test]
fn an_error_has_file_line_column_entity_cause_and_nearest_name() {
    let text =
        "{\"name\": \"cave\", \"children\": [\n  {\"name\": \"bät\", \"postion\": [1, 2]}\n]}";
    assert_eq!(
        error_of(text),
        "cave.json:2:19: unknown component `postion` on `/cave/bät`\n  help: did you mean `position`?"
    );
}

#[test]
fn bad_syntax_is_placed_and_explained() {
    assert_errors(&[
        ("", "1:1: expected a value, found the end of the file"),
        (
            "// nothing\n",
            "2:1: expected a value, found the end of the file",
        ),
        (
            "[{},\n {\"size\": 1",
            "2:2: the file ends before this `{` is closed",
        ),
        ("[{} {}]", "1:5: expected `,` or `]`, found `{`"),
        ("[{},, {}]", "1:5: expected a value, found `,`"),
        ("[{}}", "1:4: expected `,` or `]`, found `}`"),
        (
            "{size: 1}",
            "1:2: expected a key in double quotes, found `size`",
        ),
        ("{\"size\" 1}", "1:9: expected `:`, found `1`"),
        ("{\"size\": 01}", "1:11: expected `,` or `}`, found `1`"),
        ("{'size': 1}", "1:2: single-quoted strings are not allowed"),
        ("{“size”: 1}", "1:2: a curly quote"),
        ("{\"size\": NaN}", "1:10: `NaN` is not JSON"),
        ("{\"size\": True}", "1:10: `True` is not JSON"),
        (
            "{\"name\": \"a,\n\"size\": 1}",
            "1:10: this string is not closed on its line",
        ),
        (
            "{\"name\": \"a\tb\"}",
            "1:12: a control character in a string",
        ),
        ("{\"name\": \"a\\qb\"}", "1:12: invalid escape"),
        ("{} /* open", "1:4: unterminated comment block"),
        ("{}\n{}", "2:1: expected the end of the file, found `{`"),
    ]);
}

#[test]
fn a_bad_outline_is_refused() {
    assert_errors(&[
        (
            "7",
            "1:1: expected a level: an object or an array, found `7`",
        ),
        (
            "[7]",
            "1:2: expected an object of components, found `7` on `/#0`",
        ),
        (
            r#"{"entities": {}}"#,
            "1:14: expected an array of entities, found an object",
        ),
        (
            r#"{"resources": []}"#,
            "1:15: expected an object of resources by name, found an array of 0",
        ),
        (
            r#"{"new": 0, "version": 2}"#,
            "1:23: the level is version 2, and this program reads version 1",
        ),
        (
            r#"{"version": "1"}"#,
            "1:13: expected version 1, found the string \"1\"",
        ),
        (
            r#"{"name": 7}"#,
            "1:10: expected a name in double quotes, found `7` on `/#0`",
        ),
        (
            r#"{"children": {}}"#,
            "1:14: expected an array of children, found an object on `/#0`",
        ),
        (
            r#"{"cache": true}"#,
            "1:2: a level cannot hold the transient component `cache` on `/#0`",
        ),
        (
            r#"{"twin": true}"#,
            "1:2: ambiguous component `twin` on `/#0`\n  help: give `files::game::",
        ),
    ]);
}

#[test]
fn every_kind_of_unknown_name_gets_the_nearest_known_one() {
    let cases = [
        (
            r#"{"version": 1, "entites": []}"#,
            "1:16: unknown top-level key `entites`",
            "entities",
        ),
        (
            r#"{"Entities": []}"#,
            "1:2: unknown component `Entities` on `/#0`",
            "entities",
        ),
        (
            r#"[{"chilren": []}]"#,
            "1:3: unknown component `chilren` on `/#0`",
            "children",
        ),
        (
            r#"{"pos": [1, 2]}"#,
            "1:2: unknown component `pos` on `/#0`",
            "position",
        ),
        (
            r#"{"quadrille:sise": 1}"#,
            "1:2: unknown component `quadrille:sise` on `/#0`",
            "quadrille:size",
        ),
        (
            r#"{"resources": {"gravty": 1}}"#,
            "1:16: unknown resource `gravty`",
            "gravity",
        ),
        (
            r#"{"health": {"curent": 1}}"#,
            "1:13: unknown field `curent` in `health` on `/#0`",
            "current",
        ),
        (
            r#"{"position": {"X": 1}}"#,
            "1:15: unknown field `X` in `position` on `/#0`",
            "x",
        ),
        (
            r#"{"sundry": {"health": {"mx": 1}}}"#,
            "1:24: unknown field `mx` in `sundry.health` on `/#0`",
            "max",
        ),
        (
            r#"{"collider": {"cirlce": 1}}"#,
            "1:15: unknown variant `cirlce` in `collider` on `/#0`",
            "circle",
        ),
        (
            r#"{"orders": ["Wait", "wait"]}"#,
            "1:21: unknown variant `wait` in `orders[1]` on `/#0`",
            "Wait",
        ),
        (
            r#"{"plan": {"do": "rets"}}"#,
            "1:17: unknown variant `rets` in `plan.do` on `/#0`",
            "rest",
        ),
        (
            r#"{"armour": {"weight": 1, "current": 1, "mxa": 2}}"#,
            "1:40: unknown field `mxa` in `armour` on `/#0`",
            "max",
        ),
        (
            r#"{"plan": {"do": "say", "words": "", "volume": 1, "word": 2}}"#,
            "1:50: unknown field `word` in `plan` on `/#0`",
            "words",
        ),
    ];
    for (text, start, name) in cases {
        assert_eq!(
            error_of(text),
            format!("cave.json:{start}\n  help: did you mean `{name}`?")
        );
    }
}

#[test]
fn with_no_near_name_the_choices_are_listed() {
    let error = error_of(r#"{"collider": "triangle"}"#);
    assert!(
        error.ends_with("the choices are `box`, `circle`, `fill`, `line`"),
        "{error}"
    );
    assert_eq!(nearest_name("z", ["x", "y"]), None);
}

#[test]
fn a_value_of_the_wrong_shape_is_placed_deep_inside_its_component() {
    assert_errors(&[
        (
            r#"{"position": [1]}"#,
            "1:14: expected `[x, y]`, found an array of 1 in `position` on `/#0`",
        ),
        (
            r#"{"position": [1, 2, 3]}"#,
            "1:14: expected `[x, y]`, found an array of 3",
        ),
        (
            r#"{"position": {"x": 1}}"#,
            "1:14: missing field `y` in `position` on `/#0`",
        ),
        (
            r#"{"position": [1, "2"]}"#,
            "1:18: expected a number, found the string \"2\" in `position[1]`",
        ),
        (
            r#"{"health": {"max": 1}}"#,
            "1:12: missing field `current` in `health`",
        ),
        (
            r#"{"health": [1, 2]}"#,
            "1:12: expected `{\"current\": …, \"max\": …}`, found an array of 2",
        ),
        (
            r#"{"flying": 1}"#,
            "1:12: expected `true`, found `1` in `flying`",
        ),
        (
            r#"{"visible": "true"}"#,
            "1:13: expected `true` or `false`, found the string \"true\"",
        ),
        (
            r#"{"collider": "circle"}"#,
            "1:14: expected `{\"circle\": …}`, found the string \"circle\"",
        ),
        (
            r#"{"collider": {"fill": 1}}"#,
            "1:23: expected no value for `fill`, found `1`",
        ),
        (
            r#"{"collider": {"fill": null, "circle": 1}}"#,
            "1:14: expected one of `fill`, `circle`, `line`, `box`",
        ),
        (
            r#"{"sundry": {"pair": [1, true, 2]}}"#,
            "1:21: expected an array of 2, found an array of 3 in `sundry.pair`",
        ),
        (
            r#"{"sundry": {"route": [[0, 0, 0], [0, null, 0]]}}"#,
            "1:38: expected a number, found `null` in `sundry.route[1][1]`",
        ),
        (
            r#"{"sundry": {"letter": "ab"}}"#,
            "1:23: expected a character, found the string \"ab\" in `sundry.letter`",
        ),
        (
            r#"{"resources": {"gravity": 9}}"#,
            "1:27: expected `[x, y]`, found `9` in `gravity` among the resources",
        ),
        (
            r#"{"endless": 1}"#,
            "1:13: expected `null`, as the type holds only itself",
        ),
    ]);
}

#[test]
fn a_number_that_does_not_fit_its_type_is_refused() {
    assert_errors(&[
        (
            r#"{"max_speed": 1e39}"#,
            "1:15: `1e39` is too large for an f32 in `max_speed`",
        ),
        (
            r#"{"sundry": {"double": -1e309}}"#,
            "1:23: `-1e309` is too large for an f64",
        ),
        (
            r#"{"size": 256}"#,
            "1:10: expected a whole number from 0 to 255, found `256`",
        ),
        (
            r#"{"size": -1}"#,
            "1:10: expected a whole number from 0 to 255, found `-1`",
        ),
        (
            r#"{"size": 1e999999999}"#,
            "1:10: expected a whole number from 0 to 255",
        ),
        (
            r#"{"size": 1.00000000000000000001}"#,
            "1:10: expected a whole number, found",
        ),
        (
            r#"{"goal": [1, 1e39]}"#,
            "1:14: `1e39` is too large for an f32 in `goal`",
        ),
        (
            r#"{"goal": {"x": 1e39, "y": 1}}"#,
            "1:16: `1e39` is too large for an f32 in `goal`",
        ),
        (
            r#"{"armour": {"weight": 1, "current": 1e39}}"#,
            "1:37: `1e39` is too large for an f32",
        ),
    ]);
}

#[test]
fn nothing_is_dropped_for_being_said_twice() {
    assert_errors(&[
        (
            r#"{"entities": [], "entities": []}"#,
            "1:18: duplicate key `entities`",
        ),
        (
            r#"{"size": 1, "SIZE": 2}"#,
            "1:13: duplicate component `SIZE` on `/#0`",
        ),
        (
            r#"{"max_speed": 1, "quadrille:max_speed": 2}"#,
            "1:18: duplicate component",
        ),
        (
            r#"{"name": "a", "Name": "b"}"#,
            "1:15: duplicate key `Name` on `/a`",
        ),
        (
            r#"{"position": {"x": 1, "y": 2, "\u0078": 3}}"#,
            "1:31: duplicate key `x` in `position` on `/#0`",
        ),
        (
            r#"{"sundry": {"by_name": {"a": 1, "b": 1, "c": 1, "d": 1, "a": 1}}}"#,
            "1:57: duplicate key `a`",
        ),
        (
            r#"{"sundry": {"by_number": {"1": 1, "1.0": 2}}}"#,
            "1:35: the same key as an earlier one",
        ),
        (
            r#"{"sundry": {"by_pair": [[[1, 2], 0], [[1, 2], 1]]}}"#,
            "1:39: the same key as an earlier one",
        ),
        (
            r#"{"resources": {"gravity": [0, 0], "Gravity": [0, 0]}}"#,
            "1:35: duplicate resource",
        ),
        (
            r#"{"prefabs": {"a": {}, "a": {}}}"#,
            "1:23: duplicate key `a`",
        ),
        (
            r#"{"target": {"$some": null, "$some": null}}"#,
            "1:28: duplicate key `$some`",
        ),
    ]);
}

#[test]
fn a_users_text_is_shown_short_and_harmless() {
    let error = error_of(&format!(r#"{{"\u001b[2J\n{}": 1}}"#, "x".repeat(100_000)));
    assert!(
        error.contains(r"`\u{1b}[2J\nxxx") && error.len() < 1000,
        "{error}"
    );
}

#[test]
fn a_bad_level_leaves_the_world_exactly_as_it_was() {
    let used_world = || {
        let (mut world, spawned) = load(r#"[{"size": 1}, {"size": 2}, {"name": "taken"}]"#);
        world.despawn(spawned[0]).unwrap();
        world.insert_resource(Gravity(Vec2::ONE));
        world
    };
    let sizes = r#"{"size": 3}, {"position": [0, 0]},"#.repeat(300);
    for last in [
        r#"{"size": 999}"#,
        r#"{"target": "/nobody"}"#,
        r#"{"name": "taken"}"#,
        r#"{"sise": 1}"#,
    ] {
        let (mut world, mut untouched) = (used_world(), used_world());
        let sections = r#""resources": {"gravity": [0, 0]}, "prefabs": {"new": {}}"#;
        load_into(
            &mut world,
            &format!(r#"{{{sections}, "entities": [{sizes} {last}]}}"#),
        )
        .unwrap_err();
        assert_eq!(dump(&world).unwrap(), dump(&untouched).unwrap());
        assert_eq!(world.checksum(), untouched.checksum());
        let next = Level::parse("next.json", format!(r#"[{{"visible": true}}, {sizes}]"#)).unwrap();
        assert_eq!(
            next.spawn(&mut world).unwrap(),
            next.spawn(&mut untouched).unwrap()
        );
    }
}

#[test]
fn a_thing_in_the_wrong_place_is_told_where_it_goes() {
    let cases = [
        (
            r#"{"Gravity": [0, 1]}"#,
            "it is a resource, so write it under `resources`, at the top of the level",
        ),
        (
            r#"{"resources": {"position": [0, 1]}}"#,
            "it is a component, so write it on an entity",
        ),
        (
            r#"{"quadrille_save": 1, "entities": {}}"#,
            "open it with `--load`",
        ),
        ("# The cave\n{}", "a comment starts with `//`"),
    ];
    for (text, help) in cases {
        let error = error_of(text);
        assert!(error.ends_with(&format!("\n  help: {help}")), "{error}");
    }
}
