//! The values of components and resources.

use quadrille::ui::Theme;

use super::*;

#[component]
#[derive(PartialEq)]
struct Errands(Vec<(String, bool)>);

#[test]
fn a_value_that_play_changed_stays_and_any_other_takes_the_patch() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    game.run_ticks(30)?;
    get::<Vigor>(&mut game, "/hero").now = 2;
    game.world_mut().resource_mut::<Tuning>()?.lives = 1;
    folder.patch(
        "level.json",
        r#""now": 5, "max": 5"#,
        r#""now": 8, "max": 8"#,
    );
    folder.patch("level.json", "[0, 0]", "[0, 50]");
    folder.patch("level.json", r#"10, "lives": 3"#, r#"20, "lives": 9"#);
    folder.patch(
        "level.json",
        r#""harm": 1"#,
        r#""harm": 4, "color": "blue""#,
    );
    folder.patch("level.json", "red", "blue");

    let mut game = folder.resume(&mut game);
    assert_eq!(*get::<Vigor>(&mut game, "/hero"), Vigor { now: 2, max: 8 });
    assert_eq!(
        *get::<Position>(&mut game, "/hero"),
        Position::new(30.0, 0.0)
    );
    assert_eq!(dangers(&game), [(9, 4)]);
    assert_eq!(*get::<Color>(&mut game, "/bat"), Color::BLUE);
    let tuning = Tuning {
        gravity: 20,
        lives: 1,
    };
    assert_eq!(*game.world().resource::<Tuning>()?, tuning);
    assert_eq!(game.world().resource::<Theme>()?.accent, Color::BLUE);

    // The merged save is one of the patched game, which the next patch reaches in turn.
    folder.patch("level.json", r#""harm": 4"#, r#""harm": 6"#);
    assert_eq!(dangers(&folder.resume(&mut game)), [(9, 6)]);
    Ok(())
}

#[test]
fn what_play_did_to_a_lists_item_does_not_pass_to_another() {
    let (folder, mut game) =
        folder_of(r#"{ "name": "hero", "errands": [["a", false], ["b", false]] }"#);
    get::<Errands>(&mut game, "/hero").0[0].1 = true;
    folder.patch(
        "level.json",
        r#"["a", false], ["b", false]"#,
        r#"["b", false], ["a", false]"#,
    );
    let errands = Errands(vec![("a".into(), true), ("b".into(), false)]);
    assert_eq!(
        *get::<Errands>(&mut folder.resume(&mut game), "/hero"),
        errands
    );

    folder.write(
        "level.json",
        r#"{ "name": "hero", "errands": [["a", false], ["c", false]] }"#,
    );
    let errands = Errands(vec![("a".into(), true), ("c".into(), false)]);
    assert_eq!(
        *get::<Errands>(&mut folder.resume(&mut game), "/hero"),
        errands
    );
}

#[test]
fn a_resource_that_a_level_takes_over_follows_it_unless_play_has_changed_it() -> Result {
    let folder = Folder::with(&[("level.json", "[]")]);
    let app = || {
        (folder.app().level("level.json")).resource(Tuning {
            gravity: 1,
            lives: 3,
        })
    };
    let mut game = app().start()?;
    game.world_mut().resource_mut::<Tuning>()?.lives = 1;
    let resources = r#"{ "tuning": { "gravity": 2, "lives": 5 }, "background": "blue" }"#;
    folder.write("level.json", format!(r#"{{ "resources": {resources} }}"#));
    let game = folder.resume_in(app().start()?, &mut game);
    assert_eq!(
        *game.world().resource::<Tuning>()?,
        Tuning {
            gravity: 2,
            lives: 1
        }
    );
    assert_eq!(game.world().resource::<Background>()?.0, Color::BLUE);
    Ok(())
}

#[test]
fn of_the_values_in_code_only_the_theme_is_content() -> Result {
    let folder = Folder::with(&[]);
    let app = |accent, gravity| {
        let mut theme = Theme::default();
        theme.accent = accent;
        folder
            .app()
            .resource(theme)
            .resource(Tuning { gravity, lives: 3 })
    };
    let mut game = app(Color::RED, 1).start()?;
    let game = folder.resume_in(app(Color::BLUE, 2).start()?, &mut game);
    assert_eq!(game.world().resource::<Theme>()?.accent, Color::BLUE);
    assert_eq!(game.world().resource::<Tuning>()?.gravity, 1);
    Ok(())
}

#[test]
fn a_cell_is_one_value() {
    #[component]
    struct Berth([i32; 2]);

    let (folder, mut game) = folder_of(r#"{ "name": "boat", "berth": [3, 4] }"#);
    get::<Berth>(&mut game, "/boat").0[0] = 5;
    folder.patch("level.json", "4]", "9]");
    let mut game = folder.resume(&mut game);
    assert_eq!(get::<Berth>(&mut game, "/boat").0, [5, 4]);
}

#[test]
fn a_theme_that_the_patch_drops_goes() -> Result {
    let (folder, mut game) = folder_of(CAVE);
    folder.patch("level.json", r#", "theme": { "accent": "red" }"#, "");
    let theme = |game: &Game| game.world().resource::<Theme>().ok().map(|it| it.accent);
    assert_eq!(theme(&folder.resume(&mut game)), theme(&folder.game()));
    Ok(())
}
