//! The ranges of the values that physics accepts, and the errors for those outside. Within these
//! ranges, no sum or product in the solver overflows.

use std::ops::RangeInclusive;

use glam::Vec2;
use quadrille_ecs::{Entity, Error, Result, World};

/// Positions, angles, speeds and accelerations.
pub const MOTION_RANGE: RangeInclusive<f32> = -1e12..=1e12;
/// Scales, and a shape's points.
pub const OFFSET_RANGE: RangeInclusive<f32> = -1e7..=1e7;
/// Sizes, and the properties of materials.
pub const AMOUNT_RANGE: RangeInclusive<f32> = 0.0..=1e7;
/// A faster body is slowed to this.
pub const TOP_SPEED: f32 = 100_000.0;

/// `what` names the value in the error.
pub fn check_range(what: &str, value: f32, range: RangeInclusive<f32>) -> Result {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::new(format!(
        "{what} must be from {least:?} to {most:?}, not {value:?}"
    )))
}

pub fn check_range_xy(what: &str, value: Vec2, range: RangeInclusive<f32>) -> Result {
    check_range(what, value.x, range.clone())?;
    check_range(what, value.y, range)
}

/// The first error of a tick. Entities with bad values are left out, and the rest go on.
#[derive(Default)]
pub struct FirstError(Option<Error>);

impl FirstError {
    pub fn record(&mut self, world: &World, entity: Entity, error: Error) {
        self.0.get_or_insert_with(|| {
            error.context(format!("physics refuses `{}`", world.tree().path(entity)))
        });
    }

    pub fn into_result(self) -> Result {
        self.0.map_or(Ok(()), Err)
    }
}
