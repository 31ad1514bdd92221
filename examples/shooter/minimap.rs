//! The marks on the minimap. The prefabs `arena` and `readouts` have its camera, and the image that shows it.

use quadrille::prelude::*;

use crate::crew::{COLORS, Pilot};
use crate::damage::Wreck;
use crate::enemies::Hunter;
use crate::power_ups::PowerUp;

/// The bit that the minimap's camera shows.
const MINIMAP: u32 = 2;

type OnTheMap = Or<(With<Wreck>, With<PowerUp>)>;
type Marked<'a> = (
    &'a Position,
    &'a Size,
    Option<&'a Pilot>,
    Option<&'a Hunter>,
    Option<&'a PowerUp>,
);

pub fn draw_marks(mut draw: Draw, things: Query<Marked, OnTheMap>) {
    let mut map = draw.visible_to(MINIMAP);
    for (position, size, pilot, hunter, power_up) in &things {
        let (radius, color) = match (pilot, hunter, power_up) {
            (Some(pilot), ..) => (28.0, COLORS[pilot.0 % 2]),
            (_, Some(_), _) => (size.0.x * 0.4, Color::rgb(255, 90, 70)),
            (.., Some(_)) => (22.0, Color::rgb(120, 255, 150)),
            _ => (size.0.x * 0.35, Color::rgb(140, 130, 125)),
        };
        map.circle(position.0, radius, color);
    }
}
