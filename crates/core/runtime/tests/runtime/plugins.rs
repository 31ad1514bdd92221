use quadrille_ecs::prelude::*;
use quadrille_runtime::{Flag, Game, Phase, Plugin, Tick};

#[resource]
#[derive(Default)]
struct Turns(Vec<String>);

fn say(game: &mut Game, phase: Phase, word: &'static str) -> Result {
    let say = move |mut turns: ResMut<Turns>| turns.0.push(word.into());
    game.world_mut().resource_or_default::<Turns>();
    game.add_systems(phase, say.named(word))
}

fn turns(game: &mut Game) -> Result<String> {
    game.tick()?;
    Ok(std::mem::take(&mut game.world_mut().resource_mut::<Turns>()?.0).join(" "))
}

#[test]
fn phases_run_in_their_order_whatever_order_they_are_filled_in() -> Result {
    const WIND: Phase = Phase::PHYSICS.after("wind");
    let phases = [
        (Phase::INPUT.before("first"), "first"),
        (Phase::INPUT, "input"),
        (Tick, "tick"),
        (Phase::MOTION, "motion"),
        (Phase::PHYSICS.before("forces"), "forces"),
        (Phase::PHYSICS, "physics"),
        (Phase::PHYSICS.after("damage"), "damage"),
        (WIND.before("gusts"), "gusts"),
        (WIND, "wind"),
        (WIND.after("leaves"), "leaves"),
        (Phase::PHYSICS.after("wind-chill"), "chill"),
        (Phase::ANIMATION, "animation"),
        (Phase::CAMERAS, "cameras"),
    ];
    let expected = phases.map(|it| it.1).join(" ");
    for stride in [1, 5, 12] {
        let mut game = Game::new("");
        for step in 0..phases.len() {
            let (phase, word) = phases[step * stride % phases.len()];
            say(&mut game, phase, word)?;
        }
        assert_eq!(turns(&mut game)?, expected);
    }
    Ok(())
}

#[test]
fn system_added_after_the_start_takes_its_phases_place() -> Result {
    let mut game = Game::new("");
    say(&mut game, Phase::PHYSICS, "physics")?;
    assert_eq!(turns(&mut game)?, "physics");
    say(&mut game, Tick, "tick")?;
    assert_eq!(turns(&mut game)?, "tick physics");
    Ok(())
}

struct Bell;

impl Plugin for Bell {
    const NAME: &str = "bell";

    fn build(self, game: &mut Game) -> Result {
        say(game, Tick, "ring")
    }
}

struct Tower(&'static str);

impl Plugin for Tower {
    const NAME: &str = "tower";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(Bell)?;
        say(game, Tick, self.0)
    }
}

#[test]
fn each_plug_in_has_its_own_names_and_is_built_once() -> Result {
    let mut game = Game::new("");
    game.add_plugin(Tower("ring"))?;
    game.add_plugin(Bell)?;
    say(&mut game, Tick, "ring")?;
    assert_eq!(turns(&mut game)?, "ring ring ring");
    let graph = game.schedule(Tick).graph()?;
    let names = graph.lines().filter(|line| !line.starts_with(' '));
    assert_eq!(Vec::from_iter(names), ["bell:ring", "tower:ring", "ring"]);
    Ok(())
}

#[test]
fn clashes_are_refused_by_name() -> Result {
    struct Impostor;
    impl Plugin for Impostor {
        const NAME: &str = "bell";

        fn build(self, _: &mut Game) -> Result {
            Ok(())
        }
    }
    let error = |outcome: Result| outcome.unwrap_err().to_string();
    let mut game = Game::new("");
    game.add_plugin(Tower("a"))?;
    assert!(error(game.add_plugin(Tower("b"))).starts_with("plug-in `tower` was added twice"));
    assert_eq!(
        error(game.add_plugin(Impostor)),
        "two plug-ins are named `bell`"
    );
    let flag = |name| Flag::switch(name, "", |_| Ok(()));
    game.add_flag(flag("loud"))?;
    assert_eq!(
        error(game.add_flag(flag("loud"))),
        "two flags are named `--loud`"
    );
    assert!(error(game.add_flag(flag("--x"))).starts_with("a flag cannot be named"));
    assert!(error(Game::new("").add_plugin(Tower("a/b"))).starts_with("plug-in `tower`: "));
    Ok(())
}

#[test]
fn kept_transient_is_rewound_and_a_load_resets_it() -> Result {
    #[resource(transient)]
    #[derive(Clone, Default)]
    struct Bookmark(u32);

    let mut game = Game::new("");
    game.keep_in_snapshots::<Bookmark>();
    game.transients_mut().insert_resource(Bookmark(1));
    let (snapshot, save) = (game.snapshot()?, game.save()?);
    game.transients_mut().insert_resource(Bookmark(2));
    assert_eq!(game.checksum()?, snapshot.checksum());
    game.restore(&snapshot)?;
    assert_eq!(game.world().resource::<Bookmark>()?.0, 1);
    game.load(&save)?;
    assert_eq!(game.world().resource::<Bookmark>()?.0, 0);
    Ok(())
}

#[test]
fn game_with_no_drawer_says_what_to_add() {
    let error = Game::new("").draw_still().unwrap_err().to_string();
    assert!(error.ends_with("add `DrawPlugin` to it"), "{error}");
}

#[test]
#[should_panic = "`turns` is saved"]
fn saved_resource_cannot_be_kept_as_a_transient() {
    Game::new("").keep_in_snapshots::<Turns>();
}

#[test]
fn required_resource_keeps_its_setting_through_a_save_made_without_it() -> Result {
    let save = Game::new("").save()?;
    let mut game = Game::new("");
    game.require_resource::<Turns>();
    game.world_mut().insert_resource(Turns(vec!["set".into()]));
    game.load(&save)?;
    assert_eq!(game.world().resource::<Turns>()?.0, ["set"]);
    Ok(())
}
