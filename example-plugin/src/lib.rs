//! Wind for a Quadrille game. It pushes what is [`Blown`], follows a [`Forecast`], and shows in a
//! [`Windsock`]. A game adds it with `.plugin(weather::WeatherPlugin)`.
#![warn(missing_docs)]

mod forecast;
mod tools;

use quadrille::plugin::*;
use quadrille::prelude::*;

pub use forecast::Forecast;

// Levels and saves call this crate's types `weather:wind` and so on.
quadrille::namespace!("weather");

/// Where the wind blows. Other plug-ins can put their systems before or after it.
pub const WIND: Phase = Phase::PHYSICS.after("weather");

/// The air's velocity.
#[resource]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wind(pub Vec2);

/// The share of the gap to the wind's velocity that an entity makes up in a second.
#[component(requires(Velocity))]
pub struct Blown(pub f32);

/// Draws a pole of this height, with a sock that points down the wind.
#[component(requires(Position))]
pub struct Windsock(pub f32);

/// Adds the wind.
pub struct WeatherPlugin;

impl Plugin for WeatherPlugin {
    const NAME: &str = "weather";

    fn build(self, game: &mut Game) -> Result {
        game.require_resource::<Wind>();
        game.add_systems(WIND, (forecast::follow, blow))?;
        game.add_importer(forecast::ForecastImporter);
        // What was read from a file is not the player's progress.
        let read = ComponentType::of::<forecast::Changes>();
        game.merge_rules()?.derived.push(read);
        game.add_painter(paint_windsock);
        tools::add(game)
    }
}

fn blow(velocity: &mut Velocity, blown: &Blown, wind: Res<Wind>, time: Res<Time>) {
    velocity.0 += (wind.0 - velocity.0) * math::min(blown.0 * time.delta(), 1.0);
}

fn paint_windsock(&Windsock(height): &Windsock, pen: &mut Pen) {
    let wind = pen.world().find_resource::<Wind>().copied();
    let top = vec2(0.0, height);
    let tip = top + (wind.unwrap_or_default().0 * 0.5).clamp_length_max(height);
    if pen.extent(tip.min(Vec2::ZERO) - 6.0, tip.max(top) + 6.0) {
        pen.line(Vec2::ZERO, top, 4.0, Color::WHITE);
        pen.line(top, tip, 12.0, Color::RED);
    }
}
