//! The score, the news and each player's gauges. They are in the local world, and read the game.

use quadrille::ecs::value::{Value, to_value};
use quadrille::language::Language;
use quadrille::local::{LocalPrefab, Owner, SimEvents, Simulation};
use quadrille::prelude::*;
use quadrille::text::{Arg, Args, Words};

use crate::crew::{COLORS, Crew, Pilot};
use crate::damage::{Armor, Shield};
use crate::flight::PlayerSteering;
use crate::power_ups::{Enthralled, Ghost, Invisible};
use crate::score::{self, Score};
use crate::waves::Waves;

const ARMOR_COLOR: Color = Color::rgb(255, 170, 70);

/// What a label or a bar shows. The last three are a player's, and are in that player's [`Gauges`].
#[component(version = 2, migrate = any_readout)]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Readout {
    Score,
    Best,
    Progress,
    Shield,
    Armor,
    Powers,
}

/// Which one a saved readout was does not matter, as [`replace_saved_widgets`] despawns it.
fn any_readout(_from: u32, value: &mut Value) -> Result {
    *value = to_value(&Readout::Score)?;
    Ok(())
}

#[component]
pub struct Gauges(usize);

/// What the game has to tell its players.
#[event]
pub enum News {
    /// In the middle of the screen.
    Banner(Words),
    /// At the bottom, by its key.
    Hint(String),
}

#[component]
pub struct Hint;

/// A hint takes the place of the last one, which may not have faded yet.
pub fn show_news(news: SimEvents<News>, hints: Query<Entity, With<Hint>>, mut commands: Commands) {
    let mut hint = None;
    for news in news.iter() {
        match news {
            News::Banner(words) => {
                _ = commands.spawn_prefab("banner", Label::of(words.clone()).with_size(46.0))
            }
            News::Hint(key) => hint = Some(key),
        }
    }
    if let Some(key) = hint {
        hints.iter().for_each(|old| commands.despawn(old));
        commands.spawn_prefab("hint", (Hint, Label::key(key)));
    }
}

/// They go with the sector.
pub fn add_gauges(
    gauges: Query<&Gauges>,
    simulation: Res<Simulation>,
    mut commands: Commands,
) -> Result {
    let Some(sector) = simulation.query_ref::<Entity, With<Waves>>().iter().next() else {
        return Ok(());
    };
    for player in (0..simulation.resource::<Crew>()?.players.min(4))
        .filter(|&player| !gauges.iter().any(|it| it.0 == player))
    {
        let corner = Dock::new([Side::BottomLeft, Side::BottomRight][player % 2])
            .with_offset(0.0, 76.0 * (player / 2) as f32);
        commands.spawn_prefab("gauges", (Gauges(player), Owner(sector), corner));
    }
    Ok(())
}

type Status<'a> = (
    &'a Pilot,
    &'a Shield,
    &'a Armor,
    Option<&'a Invisible>,
    Option<&'a Ghost>,
);

pub fn fill_gauges(
    mut widgets: Query<(Entity, &Readout, Option<&mut Bar>, Option<&mut Label>)>,
    (gauges, tree): (Query<&Gauges>, Tree),
    (simulation, language): (Res<Simulation>, Res<Language>),
    mut colors: Column<Color>,
) -> Result {
    let (ships, thralls) = (
        simulation.query_ref::<Status, ()>(),
        simulation.query_ref::<(&PlayerSteering, &Enthralled), ()>(),
    );
    for (widget, &readout, bar, label) in &mut widgets {
        let Some(&Gauges(player)) = tree.ancestors(widget).find_map(|it| gauges.get(it)) else {
            continue;
        };
        let ship = ships.iter().find(|ship| ship.0.0 == player);
        if readout != Readout::Armor {
            colors.insert(widget, COLORS[player % 2])?;
        }
        if let Some(bar) = bar {
            *bar = match (readout, ship) {
                (Readout::Shield, Some((_, shield, ..))) => Bar::new(shield.cur, shield.max),
                (_, Some((_, _, armor, ..))) => Bar::new(armor.cur, armor.max),
                (_, None) => Bar::new(0.0, 1.0),
            };
        }
        if let Some(label) = label {
            let timers = [
                ("invisible-for", ship.and_then(|it| Some(it.3?.0))),
                ("ghost-for", ship.and_then(|it| Some(it.4?.0))),
                (
                    "mind-control-for",
                    thralls.iter().find(|it| it.0.0 == player).map(|it| it.1.0),
                ),
            ];
            let left = timers
                .into_iter()
                .filter_map(|(key, timer)| Some((key, timer?.remaining().ceil())));
            label.text = Vec::from_iter(left.map(|(key, seconds)| {
                language.text(key, &Args::default().with("seconds", seconds))
            }))
            .join("   ");
        }
    }
    Ok(())
}

pub fn fill_labels(
    mut labels: Query<(&Readout, &mut Label)>,
    simulation: Res<Simulation>,
    profile: Res<Profile>,
) -> Result {
    let (score, sectors) = (
        simulation.resource::<Score>()?,
        simulation.query_ref::<&Waves, ()>(),
    );
    let progress = |it: &Waves| {
        let name = if it.name.key.is_empty() {
            Arg::from(&*it.name.text)
        } else {
            Arg::key(&it.name.key)
        };
        Words::key("progress")
            .with_arg("sector", name)
            .with_arg("wave", it.sent.max(1))
            .with_arg("waves", it.list.len())
    };
    for (readout, label) in &mut labels {
        let words = match readout {
            Readout::Score if score.multiplier() > 1 => {
                format!("{}  ×{}", score.points, score.multiplier()).into()
            }
            Readout::Score => score.points.to_string().into(),
            Readout::Best => score::best(&profile)
                .map(|it| Words::key("best-score").with_arg("points", it))
                .unwrap_or_default(),
            Readout::Progress => sectors.iter().next().map(progress).unwrap_or_default(),
            Readout::Shield | Readout::Armor | Readout::Powers => continue,
        };
        (label.text, label.key, label.args) = (words.text, words.key, words.args);
    }
    Ok(())
}

/// Over whatever is tough and has been hurt.
pub fn draw_hurts(
    mut draw: Draw,
    hurt: Query<(Entity, &Armor, &Size, Option<&Shield>)>,
    poses: Poses,
) {
    for (entity, armor, size, shield) in hurt.iter().filter(|it| it.1.max >= 50.0) {
        let shield = shield.map(|it| (it.cur / it.max, COLORS[0]));
        let is_hurt = shield.map_or(armor.cur < armor.max, |(part, _)| part < 1.0);
        let Some(pose) = poses.get(entity).filter(|_| is_hurt) else {
            continue;
        };
        let (mut corner, whole) = (
            pose.position() + size.0 * vec2(-0.4, 0.65),
            vec2(size.0.x * 0.8, 3.0),
        );
        for (part, color) in [(armor.cur / armor.max, ARMOR_COLOR)]
            .into_iter()
            .chain(shield)
        {
            draw.rect(corner, whole, Color::rgba(255, 255, 255, 40));
            draw.rect(
                corner,
                whole * vec2(math::clamp(part, 0.0, 1.0), 1.0),
                color,
            );
            corner.y += 5.0;
        }
    }
}

/// A save from the game's first release has its HUD and its menu in the simulation. They make way for today's.
pub fn replace_saved_widgets(
    (readouts, menus): (Query<Entity, With<Readout>>, Query<Entity, With<Menu>>),
    (locals, tree): (Query<(Entity, &LocalPrefab)>, Tree),
    mut commands: Commands,
) {
    let top = |entity| tree.ancestors(entity).last().unwrap_or(entity);
    let old = Set::from_iter(readouts.iter().chain(menus.iter()).map(top));
    if old.is_empty() {
        return;
    }
    old.iter().for_each(|&entity| commands.despawn(entity));
    if !locals
        .iter()
        .any(|(entity, prefab)| prefab.0 == "readouts" && !old.contains(&entity))
    {
        commands.spawn_prefab("hud", ());
    }
    if !menus.is_empty() {
        commands.spawn_prefab("paused", ());
    }
}
