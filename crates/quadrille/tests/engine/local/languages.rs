//! Translations.

use quadrille::language::Language;

use super::*;

const ENGLISH: &str = "greeting = Hello, { $name }\nonly-english = Mine\napples = { $count ->\n  [one] An apple\n *[other] { $count } apples\n}\n";
const POLISH: &str = "greeting = Witaj, [b]{ $name }[/b]\nquadrille-back = Wstecz\napples = { $count ->\n  [one] owoc\n  [few] owoce\n *[many] wiele\n}\n";
const UI: &str = r#"{ "dock": "top_left", "layout": "row", "children": [
    { "name": "first", "label": { "text": { "key": "greeting", "args": { "name": "[i]Ada" } }, "rich": true } },
    { "name": "second", "label": { "key": "apples", "args": { "count": 22 } } },
    { "label": { "key": "only-english" } }, { "label": { "key": "quadrille-back" } } ] }"#;

fn player(more: &[(&str, &str)]) -> Player {
    let level = showing(UI);
    let files = [
        ("level.json", &*level),
        ("locales/en/main.ftl", ENGLISH),
        ("locales/pl/main.ftl", POLISH),
    ];
    Player::with(&[&files, more].concat(), |app| app)
}

fn speak(player: &mut Player, tag: &str) -> Result {
    player
        .game
        .transients_mut()
        .resource_mut::<Language>()?
        .set(tag)
}

#[test]
fn a_change_of_language_shows_at_once_with_plurals_and_changes_no_checksum() -> Result {
    let mut player = player(&[]);
    let before = player.game.checksum()?;
    assert_eq!(
        player.texts(),
        ["Hello, [i]Ada", "22 apples", "Mine", "Back"]
    );
    speak(&mut player, "pl-PL")?;
    assert_eq!(player.texts(), ["Witaj, [i]Ada", "owoce", "Mine", "Wstecz"]);
    assert_eq!(player.game.checksum()?, before);
    assert_has(
        &speak(&mut player, "de").unwrap_err().to_string(),
        &["`de`", "`en`, `pl`"],
    );
    Ok(())
}

#[test]
fn right_to_left_mirrors_the_layout() -> Result {
    let mut player = player(&[("locales/ar/main.ftl", ENGLISH)]);
    let before = ["first", "second"].map(|it| player.middle(it));
    speak(&mut player, "ar")?;
    for (name, before) in ["first", "second"].into_iter().zip(before) {
        assert!(
            player
                .middle(name)
                .distance(before.with_x(VIEW.x - before.x))
                < 0.01
        );
    }
    Ok(())
}

#[test]
fn a_check_lists_missing_keys_missing_glyphs_and_bad_files() {
    let mut player = player(&[
        ("locales/ja/main.ftl", "greeting = こん\n"),
        ("locales/fr/main.ftl", "a = 1\ngreeting = { $name\n"),
    ]);
    player.game.local_world_mut().spawn(Label::key("greting"));
    let expected = [
        "locales/pl: it lacks `only-english`",
        "locales/ja: no font has 'こ', 'ん'",
        "fr/main.ftl:",
        "no language has the key `greting`",
    ];
    assert_has(&player.problems(), &expected);
}

#[test]
fn the_flag_chooses_the_language_of_a_picture() {
    let level = r#"{ "position": [10, 50], "text": { "key": "greeting" } }"#;
    let folder = folder_of(&[
        ("level.json", level),
        ("locales/en/a.ftl", "greeting = Hello"),
        ("locales/fr/a.ftl", "greeting = Bonjour"),
    ]);
    let [own, english, french] = ["", "--language en-GB", "--language fr"].map(|flag| {
        let outcome = folder.run(&format!(
            "run level.json --headless --ticks 0 --screenshot out.png {flag}"
        ));
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        folder.read("out.png")
    });
    assert!(own == english && english != french);
    folder
        .run("run level.json --headless --ticks 0 --language xx")
        .assert_fails(1, "it has `en`, `fr`");
}

#[test]
fn a_number_has_at_most_nine_decimals() {
    let message = "n = { NUMBER($n, minimumFractionDigits: 20) ->\n *[other] { NUMBER($n, minimumFractionDigits: 9999999999) }\n}\n";
    let mut player = player(&[("locales/en/more.ftl", message)]);
    assert_eq!(
        player.said(Words::key("n").with_arg("n", 1.5)),
        "1.500000000"
    );
}

#[test]
fn a_check_finds_a_key_twice_a_missing_term_and_a_misspelt_variable() {
    let mut player = player(&[(
        "locales/de/a.ftl",
        "greeting = Hallo { $nmae }\napples = { -apfel }\nb = 1\nb = 2\n",
    )]);
    assert_has(
        &player.problems(),
        &[
            "`greeting`: the default language's has no `$nmae`",
            "there is no `-apfel`",
            "`b`: it is there twice",
        ],
    );
}

#[test]
fn a_languages_font_changes_no_other_languages_text() -> Result {
    let [mut plain, mut with_font] = [(); 2].map(|()| {
        folder_of(&[
            ("level.json", &showing(UI)),
            ("locales/en/a.ftl", ENGLISH),
            ("locales/pl/a.ftl", ENGLISH),
        ])
    });
    with_font.write("locales/pl/own.ttf", epaint_default_fonts::HACK_REGULAR);
    let width = |folder: &mut Folder, tag| {
        let mut player = Player {
            game: app_in(folder).start().unwrap(),
            folder: Folder::with(&[]),
        };
        speak(&mut player, tag).unwrap();
        player.wait(2);
        player.bounds("first")[2]
    };
    assert_eq!(width(&mut with_font, "en"), width(&mut plain, "en"));
    assert_ne!(width(&mut with_font, "pl"), width(&mut plain, "pl"));
    Ok(())
}
