//! What each workload holds. The peers compile this file too, so it uses only the standard library.

use std::time::{Duration, Instant};

/// What one turn of an entry gives.
#[derive(Clone, Copy)]
pub struct Round {
    /// The time of one frame, tick or rollback.
    pub time: Duration,
    /// A summary of the work done, on which all entries must agree.
    pub check: u64,
}

/// Adds the time that `work` takes to `total`.
pub fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *total += began.elapsed();
    result
}

/// Waits until the driver asks for a round. Returns `false` once it has gone.
pub fn is_asked() -> bool {
    (std::io::stdin().read_line(&mut String::new())).is_ok_and(|length| length > 0)
}

/// Tells the driver how a round went.
pub fn answer(round: Round) {
    println!("{} {}", round.time.as_nanos(), round.check);
}

/// Runs rounds for as long as the driver asks.
pub fn serve(mut round: impl FnMut() -> Round) {
    while is_asked() {
        answer(round());
    }
}

/// Finds the mean time of a program's whole frames, once they have run for a while.
#[derive(Default)]
pub struct FrameClock {
    began: Option<Instant>,
    frames: u32,
    is_warm: bool,
}

impl FrameClock {
    /// Call this once a frame. It gives the mean of at least a second and ten frames, which follow
    /// as many to warm up.
    pub fn count_frame(&mut self) -> Option<Duration> {
        let Some(began) = self.began else {
            self.began = Some(Instant::now());
            return None;
        };
        self.frames += 1;
        let time = began.elapsed();
        if self.frames < 10 || time < Duration::from_secs(1) {
            return None;
        }
        let mean = self.is_warm.then(|| time / self.frames);
        (self.began, self.frames, self.is_warm) = (Some(Instant::now()), 0, true);
        mean
    }
}

/// The `N` of the arguments `whole_frames N`, which ask a program to play that many sprites, print
/// the nanoseconds of a whole frame, and end.
pub fn whole_frames_asked() -> Option<usize> {
    let mut arguments = std::env::args().skip(1);
    (arguments.next()? == "whole_frames").then(|| arguments.next()?.parse().ok())?
}

/// A fixed point of the square from 0 to 1 for each index and purpose.
pub fn scatter(index: usize, purpose: u64) -> [f32; 2] {
    let mut bits = (index as u64 + (purpose << 32) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    [bits >> 40, bits >> 16 & 0xff_ffff].map(|part| part as f32 / (1 << 24) as f32)
}

/// A summary of some points that does not depend on their order.
pub fn check_of(points: impl Iterator<Item = [f32; 2]>) -> u64 {
    let bits = |[x, y]: [f32; 2]| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
    points.map(bits).fold(0, u64::wrapping_add)
}

/// Sprites from one atlas, which all move and all stay in view.
pub mod sprites {
    /// How many there are.
    pub const COUNT: usize = 100_000;
    /// The size of the picture.
    pub const VIEW: [f32; 2] = [800.0, 600.0];
    /// The width and height of a sprite.
    pub const CELL: u16 = 8;
    /// The atlas has this many columns, and as many rows.
    pub const COLUMNS: u16 = 4;
    /// The frames of a round.
    pub const FRAMES: u32 = 3;

    /// Which cell of the atlas a sprite shows.
    pub fn cell(index: usize) -> u16 {
        (index % usize::from(COLUMNS * COLUMNS)) as u16
    }

    /// The value that a sprite gives its material in a frame.
    pub fn amount(index: usize, frame: u32) -> u8 {
        (index as u32 + frame) as u8
    }

    /// For whole frames, in which moving is timed too: where a sprite starts, and its velocity.
    pub fn start(index: usize) -> ([f32; 2], [f32; 2]) {
        (position(index, 0), super::scatter(index, 1))
    }

    /// Moves a sprite by one frame. It leaves the view on one side and comes back on the other.
    #[inline]
    pub fn advance(position: [f32; 2], velocity: [f32; 2]) -> [f32; 2] {
        let wrap = |along: f32, side: f32| if along < side { along } else { along - side };
        [
            wrap(position[0] + velocity[0], VIEW[0]),
            wrap(position[1] + velocity[1], VIEW[1]),
        ]
    }

    /// Where a sprite's middle is in a frame, from the corner of the view.
    pub fn position(index: usize, frame: u32) -> [f32; 2] {
        let (start, speed) = (super::scatter(index, 0), super::scatter(index, 1));
        [0, 1].map(|axis| (start[axis] * VIEW[axis] + speed[axis] * frame as f32) % VIEW[axis])
    }
}

/// Enemies that chase one point and keep apart.
pub mod crowd {
    /// How many there are.
    pub const COUNT: usize = 20_000;
    /// They start anywhere in a square of this side.
    pub const FIELD: f32 = 2400.0;
    /// What they chase.
    pub const GOAL: [f32; 2] = [FIELD / 2.0; 2];
    /// The greatest speed.
    pub const SPEED: f32 = 100.0;
    /// The greatest change of velocity in a second.
    pub const ACCELERATION: f32 = 400.0;
    /// The distance within which they push each other.
    pub const RADIUS: f32 = 16.0;
    /// How much keeping apart counts beside chasing.
    pub const WEIGHT: f32 = 2.0;
    /// The ticks of a round.
    pub const TICKS: u32 = 10;

    /// Where an enemy starts.
    pub fn position(index: usize) -> [f32; 2] {
        super::scatter(index, 2).map(|share| share * FIELD)
    }
}

/// A world in which a few entities move, and the last ticks are run again.
pub mod rollback {
    /// How many have a position, a health and a velocity.
    pub const MOVING: usize = 10_000;
    /// How many have a position and a health.
    pub const STILL: usize = 90_000;
    /// How far each rollback goes.
    pub const TICKS: usize = 8;

    /// Where an entity starts, and its velocity if it has one.
    pub fn entity(index: usize) -> ([f32; 2], Option<[f32; 2]>) {
        let moves = index.is_multiple_of((MOVING + STILL) / MOVING);
        let far = |purpose| super::scatter(index, purpose).map(|share| share * 1000.0);
        (far(3), moves.then(|| far(4)))
    }
}

/// Rows of labels, all in view, of which one says something else in each frame.
pub mod labels {
    /// With the rows themselves, that makes 2,000 widgets.
    pub const ROWS: usize = 50;
    /// In each row.
    pub const LABELS: usize = 39;
    /// The size of their text.
    pub const TEXT_SIZE: f32 = 7.0;
    /// The space between them.
    pub const GAP: f32 = 1.0;
    /// How many frames a round has.
    pub const FRAMES: u32 = 20;

    /// What a label says at first.
    pub fn first(index: usize) -> String {
        (index % 90 + 10).to_string()
    }

    /// The label that changes in a frame, and what it then says.
    pub fn change(frame: usize) -> (usize, String) {
        (frame * 97 % (ROWS * LABELS), (frame * 37 % 500).to_string())
    }
}
