//! The score, and each player's gauges.

use quadrille::prelude::*;

use crate::crew::{COLORS, Crew, Pilot};
use crate::damage::{Armor, Shield};
use crate::flight::PlayerSteering;
use crate::power_ups::{Enthralled, Ghost, Invisible};
use crate::score::Score;
use crate::waves::Waves;

const CAPTION_COLOR: Color = Color::rgb(184, 196, 224);
const ARMOR_COLOR: Color = Color::rgb(255, 170, 70);

/// What a label or a bar shows. The numbers are players.
#[component]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Readout {
    Score,
    FinalScore,
    Progress,
    Spares,
    Shield(usize),
    Armor(usize),
    Powers(usize),
}

#[component]
pub struct Hint;

/// It takes the place of the last one, which may not have faded yet.
pub fn show_hint(text: &str, commands: &mut Commands) {
    commands.run(|world: &mut World| {
        for old in Vec::from_iter(world.query_filtered::<Entity, With<Hint>>()) {
            _ = world.despawn(old);
        }
    });
    commands.spawn_prefab("hint", (Hint, Label::new(text)));
}

pub fn add_panels(
    (readouts, sectors): (Query<&Readout>, Query<&Waves>),
    crew: Res<Crew>,
    mut commands: Commands,
) {
    let lacks_one = |&player: &usize| !readouts.iter().any(|it| *it == Readout::Shield(player));
    for player in (0..crew.players.min(4))
        .filter(lacks_one)
        .filter(|_| !sectors.is_empty())
    {
        let corner = Dock::new([Side::BottomLeft, Side::BottomRight][player % 2]);
        let up = |by: f32| corner.with_offset(0.0, by + 76.0 * (player / 2) as f32);
        for (text, height) in [("armour", -3.0), ("shield", 15.0)] {
            let mut beside = up(height);
            beside.offset.x = [228.0, -228.0][player % 2];
            commands.spawn((Label::new(text).with_size(14.0), CAPTION_COLOR, beside));
        }
        let (bar, color) = (Bar::default(), COLORS[player % 2]);
        commands.spawn((
            Readout::Armor(player),
            bar,
            ARMOR_COLOR,
            up(0.0).with_size(220.0, 12.0),
        ));
        commands.spawn((
            Readout::Shield(player),
            bar,
            color,
            up(18.0).with_size(220.0, 12.0),
        ));
        commands.spawn((
            Readout::Powers(player),
            Label::new("").with_size(16.0),
            color,
            up(34.0),
        ));
    }
}

type Status<'a> = (
    &'a Pilot,
    &'a Shield,
    &'a Armor,
    Option<&'a Invisible>,
    Option<&'a Ghost>,
);

pub fn update(
    mut labels: Query<(&Readout, &mut Label)>,
    mut bars: Query<(&Readout, &mut Bar)>,
    (ships, thralls): (Query<Status>, Query<(&PlayerSteering, &Enthralled)>),
    (score, crew, sectors): (Res<Score>, Res<Crew>, Query<&Waves>),
) {
    let ship = |player| ships.iter().find(|ship| ship.0.0 == player);
    for (&readout, bar) in &mut bars {
        let gauge = match readout {
            Readout::Shield(player) => ship(player).map(|it| Bar::new(it.1.cur, it.1.max)),
            Readout::Armor(player) => ship(player).map(|it| Bar::new(it.2.cur, it.2.max)),
            _ => None,
        };
        *bar = gauge.unwrap_or(Bar::new(0.0, 1.0));
    }
    let powers = |player| {
        let (.., invisible, ghost) = ship(player)?;
        let thrall = thralls.iter().find(|it| it.0.0 == player);
        let timers = [
            invisible.map(|it| it.0),
            ghost.map(|it| it.0),
            thrall.map(|it| it.1.0),
        ];
        let named = ["Invisible", "Ghost", "Mind control"]
            .into_iter()
            .zip(timers);
        let left =
            named.filter_map(|(name, timer)| Some(format!("{name} {}", timer?.remaining().ceil())));
        Some(Vec::from_iter(left).join("   "))
    };
    let progress =
        |it: &Waves| format!("{}\nWave {} of {}", it.name, it.sent.max(1), it.list.len());
    for (&readout, label) in &mut labels {
        label.text = match readout {
            Readout::Score if score.multiplier() > 1 => {
                format!("{}  ×{}", score.points, score.multiplier())
            }
            Readout::Score => score.points.to_string(),
            Readout::FinalScore => format!("Score {}", score.points),
            Readout::Progress => sectors.iter().next().map(progress).unwrap_or_default(),
            Readout::Spares => format!("Spare ships {}", crew.spares),
            Readout::Powers(player) => powers(player).unwrap_or_default(),
            Readout::Shield(_) | Readout::Armor(_) => continue,
        };
    }
}

/// Over whatever is tough and has been hurt.
pub fn draw_gauges(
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
