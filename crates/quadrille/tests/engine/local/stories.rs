//! Conversations.

use quadrille::story::*;

use super::*;

const GUARD: &str = "VAR name = \"you\"
VAR gold = 0
VAR power = 0
-> gate
== gate
Halt, [b]{name}[/b]! # speaker: Guard # key: halt
* [Bribe]
    ~ gold -= 5
    ~ power = POW(2, 10)
    You have {gold} left, and roll {RANDOM(1, 1000000)}. # bribed
+ [Leave]
    Good.
- -> END
";

fn at_gate(conversation: &str, more: &[(&str, &str)]) -> Player {
    let level = format!(
        r#"{{ "resources": {{ "story_variables": {{ "name": "[i]Ann", "gold": 12 }} }},
            "entities": [{{ "name": "Guard", "position": [400, 300], "conversation": {conversation} }}] }}"#
    );
    Player::with(
        &[&[("level.json", &*level), ("guard.ink", GUARD)], more].concat(),
        |app| app,
    )
}

fn line(game: &Game) -> Option<String> {
    game.world()
        .query_ref::<&Conversation, ()>()
        .iter()
        .next()
        .map(|it| it.line.text.text.clone())
}

const RICH: &str = r#"{ "file": "guard.ink", "rich": true }"#;

#[test]
fn the_box_reveals_a_line_offers_choices_and_shares_variables() -> Result {
    let mut player = at_gate(RICH, &[]);
    assert_eq!(player.texts(), ["Guard", "Halt, [i]Ann!", "Next"]);
    player.tap("Enter");
    assert_eq!(player.texts()[2..], ["Bribe", "Leave"]);
    player.tap("Enter");
    assert_has(&player.texts()[1], &["You have 7 left"]);
    let variables = player.game.world().resource::<StoryVariables>()?;
    assert_eq!(
        (
            variables.number("gold"),
            variables.number("power"),
            variables.text("name")
        ),
        (Some(7.0), Some(1024.0), Some("[i]Ann"))
    );
    player.tap("Enter Enter");
    assert_eq!((line(&player.game), player.texts().len()), (None, 0));

    // A choice that is offered once stays used.
    player
        .game
        .world_mut()
        .spawn(Conversation::new("guard.ink").at("gate"));
    player.wait(60);
    assert_eq!(player.texts()[2..], ["Leave"]);
    Ok(())
}

#[test]
fn a_line_is_translated_by_its_key_with_the_variables() {
    let mut player = at_gate(
        RICH,
        &[(
            "locales/fr/a.ftl",
            "halt = Halte, { $name } ({ $gold })\nspeaker-Guard = Garde",
        )],
    );
    assert_eq!(player.texts()[..2], ["Garde", "Halte, [i]Ann (12)"]);
    assert_eq!(player.problems(), "");
    assert_has(&at_gate(RICH, &[]).problems(), &["guard.ink", "`halt`"]);
}

#[test]
fn a_save_and_a_rewind_in_mid_line_go_on_alike() -> Result {
    let mut player = at_gate(RICH, &[]);
    player.wait(5);
    let (save, snapshot) = (player.game.save()?, player.game.snapshot()?);
    let finish = |player: &mut Player| {
        player.wait(1);
        let shown = player.get::<quadrille::text::Reveal>("line").count();
        player.wait(60);
        player.tap("Enter");
        (shown, line(&player.game), player.game.checksum().unwrap())
    };
    let expected = finish(&mut player);
    assert!((1..12).contains(&expected.0));
    player.game.restore(&snapshot)?;
    assert_eq!(finish(&mut player), expected);
    let mut other = at_gate(RICH, &[]);
    let file = other.folder.0.path().join("mid.save");
    quadrille::files::write_save(&file, &save)?;
    other.game.load(&quadrille::files::read_save(file)?)?;
    assert_eq!(finish(&mut other), expected);
    Ok(())
}

#[test]
fn an_answer_that_is_late_wrong_or_another_players_is_dropped() -> Result {
    let mut player = at_gate(r#"{ "file": "guard.ink", "player": 1 }"#, &[]);
    player
        .game
        .world_mut()
        .resource_mut::<Bindings>()?
        .set_players(2);
    let (conversation, first) = (
        player.game.world().tree().lookup("/Guard").unwrap(),
        line(&player.game),
    );
    let mut answer = |from, number, choice| {
        player
            .game
            .controls()
            .send_as(
                from,
                AnswerOrder {
                    conversation,
                    number,
                    choice,
                },
            )
            .unwrap();
        player.wait(2);
        line(&player.game)
    };
    for (from, number, choice) in [
        (0, 1, Some(1)),
        (1, 2, Some(1)),
        (1, 1, Some(2)),
        (1, 1, None),
    ] {
        assert_eq!(answer(from, number, choice), first);
    }
    assert_eq!(answer(1, 1, Some(1)).as_deref(), Some("Good."));
    Ok(())
}

#[test]
fn lines_in_bubbles_go_by_over_their_speaker() {
    let mut player = at_gate(
        r#"{ "file": "chat.ink", "bubbles": true }"#,
        &[("chat.ink", "One. # speaker: Guard\nTwo.")],
    );
    assert_eq!(player.texts(), ["One."]);
    let bubble = player.middle("line");
    assert!(bubble.x == 400.0 && bubble.y > 316.0, "{bubble}");
    player.wait(110);
    assert_eq!(player.texts(), ["Two."]);
    player.wait(110);
    assert_eq!((line(&player.game), player.texts().len()), (None, 0));
}

#[test]
fn an_edited_story_reaches_a_saved_game_in_mid_conversation() -> Result {
    let mut player = at_gate(RICH, &[]);
    let save = player.game.save()?;
    player
        .folder
        .write("guard.ink", GUARD.replace("Good.", "Very good."));
    player.game.load(&save)?;
    player.wait(60);
    player.tap("Down Enter");
    assert_eq!(line(&player.game).as_deref(), Some("Very good."));
    Ok(())
}

#[test]
fn a_bad_story_is_refused_with_its_file_and_line() {
    let deep = format!("Hi\n{}", "{true:".repeat(5000));
    let bad = [
        ("Hi\n-> nowhere", &["bad.ink:2", "nowhere"][..]),
        (&deep, &["bad.ink:2", "nested"]),
        (
            "VAR gold = 1\n{glod}",
            &["bad.ink:2", "unknown variable `glod`", "gold"],
        ),
        ("Hi\n~ coins = 1", &["bad.ink:2", "`coins`"]),
        ("Hi\n{nope()}", &["bad.ink:2", "unknown function `nope`"]),
        ("LIST a = x = 1, y = 1\nHi", &["bad.ink:1", "same value"]),
        ("INCLUDE gone.ink", &["bad.ink", "gone.ink"]),
        ("INCLUDE bad.ink", &["bad.ink", "INCLUDE"]),
    ];
    for (text, expected) in bad {
        let folder = folder_of(&[
            ("level.json", r#"{ "conversation": "bad.ink" }"#),
            ("bad.ink", text),
        ]);
        assert_has(
            &app_in(&folder).start().err().unwrap().to_string(),
            expected,
        );
    }
}

#[test]
fn a_story_that_never_comes_to_a_line_ends_with_a_problem() {
    let endless = "VAR n = 0\n-> top\n== top\n~ n++\n-> top";
    for (conversation, cause) in [
        (r#""loop.ink""#, "100000 steps"),
        (
            r#"{ "file": "guard.ink", "knot": "door" }"#,
            "no knot `door`",
        ),
    ] {
        let mut player = at_gate(conversation, &[("loop.ink", endless)]);
        assert_eq!(line(&player.game), None);
        assert_has(&player.problems(), &["`conversation` on `/Guard`", cause]);
    }
}

fn first_line(story: &str) -> (Option<String>, String) {
    let mut player = at_gate(r#""own.ink""#, &[("own.ink", story)]);
    (
        line(&player.game),
        player.game.problems().join("\n") + &player.problems(),
    )
}

#[test]
fn operators_give_what_ink_says_and_lists_break_ties_by_name() {
    let sums = "VAR a = 7\n{a + 2} {a - 9} {a * 1.5} {a / 2} {a % 4} {\"x\" + a} {twice(a) + 1} {RANDOM(3, 3)}\n== function twice(n)\n~ return n * 2";
    assert_eq!(first_line(sums).0.as_deref(), Some("9 -2 10.5 3 3 x7 15 3"));
    let lists = "LIST b = (b1), (b2)\nLIST a = (a1), (a2), a3\n{LIST_MIN(b + a)} {LIST_MAX(a + b)} {LIST_MAX(a) + 1} {LIST_RANDOM(a + b)} {LIST_RANDOM(a + b)}";
    let lines = Set::from_iter((0..8).map(|_| first_line(lists).0.unwrap()));
    assert!(
        lines.len() == 1 && lines.iter().all(|it| it.starts_with("a1 b2 a3 ")),
        "{lines:?}"
    );
}

#[test]
fn bad_arithmetic_ends_the_conversation_and_not_the_game() {
    for (story, cause) in [
        ("VAR x = 0\n{10 / x}", "divided by 0"),
        ("VAR x = 0\n{10 % x}", "divided by 0"),
        ("VAR x = 2147483647\n{x + 1}", "too large"),
        ("{RANDOM(0, 2147483647)}", "too large"),
        ("VAR x = 0.0\n~ x = 1.0 / x\nHi", "gives no number"),
        (
            "VAR x = \"ab\"\n- (top)\n~ x = x + x\n-> top",
            "65536 bytes",
        ),
    ] {
        let (line, problems) = first_line(story);
        assert_eq!(line, None);
        assert_has(&problems, &["own.ink", cause]);
    }
}

#[test]
fn a_conversation_whose_knot_was_rewritten_ends_and_repeats_nothing() -> Result {
    let mut player = at_gate(RICH, &[]);
    let save = player.game.save()?;
    player.folder.write(
        "guard.ink",
        GUARD.replace(
            "    ~ gold -= 5",
            "    Hm.\n    Well.\n    So be it.\n    ~ gold -= 5",
        ),
    );
    player.game.load(&save)?;
    player.wait(1);
    player.tap("Enter Enter Enter Enter Enter Enter");
    assert_eq!(
        (
            line(&player.game),
            player
                .game
                .world()
                .resource::<StoryVariables>()?
                .number("gold")
        ),
        (None, Some(12.0))
    );
    assert_has(&player.problems(), &["has been edited"]);
    Ok(())
}

#[test]
fn an_authors_note_is_not_said_and_a_story_with_no_top_is_a_problem() {
    assert_eq!(first_line("TODO: fix\nHi").0.as_deref(), Some("Hi"));
    assert_has(
        &first_line("== a\nHi\n-> END").1,
        &["says nothing at its top"],
    );
}

#[test]
fn labels_temporaries_functions_and_tunnels_are_not_taken_for_mistakes() {
    let story = "LIST mood = (calm), cross
CONST MOST = 3
VAR next = -> end
-> meet(2) -> next
== meet(times)
~ temp left = MOST - times
~ raise(left)
- (top) {top} {meet} {left} {mood == calm} {mood ? mood.cross} {meet.top}
->->
== function raise(ref n)
~ n++
== end
-> END";
    let (line, problems) = first_line(story);
    assert_eq!(
        (line.as_deref(), &*problems),
        (Some("1 1 2 true false 1"), "")
    );
}

#[test]
fn a_bubble_is_over_its_speaker_and_stays_on_the_screen() {
    let level = r#"{ "position": [790, 100], "size": [10, 200], "speech": { "key": "Over here, at the edge" } }"#;
    let [x, y, width, _] = Player::with(&[("level.json", level)], |app| app).bounds("line");
    assert!(x + width < VIEW.x && y > 300.0, "{x} {y} {width}");
}
