//! Plays an entity's clips on its sprite.

use quadrille_ecs::prelude::*;

use super::clip::Source;
use super::laps::advance;
use super::sheets::Sheets;
use super::{Clip, Clips};
use crate::{Region, Sprite, Time};

/// Which of the entity's [`Clips`] plays, and how far it has got. It sets the [`Sprite`]'s region.
#[component(name = "quadrille:animation")]
#[derive(PartialEq)]
#[serde(rename = "Animation=clip", default, deny_unknown_fields)]
pub struct Animation {
    /// If this is empty, the clip whose name comes first plays.
    clip: String,
    speed: f32,
    /// `None` until the first frame has been shown, so that it gets its whole time.
    elapsed: Option<f64>,
    laps: u32,
    finished: bool,
}

impl Default for Animation {
    fn default() -> Self {
        Self::new("")
    }
}

impl Animation {
    /// Plays this clip.
    pub fn new(clip: impl Into<String>) -> Self {
        Self {
            clip: clip.into(),
            speed: 1.0,
            elapsed: None,
            laps: 0,
            finished: false,
        }
    }

    /// Changes to this clip. If it is the present one it goes on, so this can be called in every tick.
    pub fn play(&mut self, clip: &str) {
        if self.clip != clip {
            clip.clone_into(&mut self.clip);
            self.restart();
        }
    }

    /// Starts the present clip again.
    pub fn restart(&mut self) {
        (self.elapsed, self.laps, self.finished) = (None, 0, false);
    }

    /// The name of the present clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Whether a clip that does not loop has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Plays faster or slower, by a factor. At 0 it stands still.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Returns the frame to show, and whether a lap ended.
    fn advance(&mut self, clip: &Clip, delta: f32) -> (Option<Region>, bool) {
        let is_last = |laps: u32| clip.play.is_over_after(laps.saturating_add(1));
        let delta = self.elapsed.map_or(0.0, |_| delta * self.speed);
        let elapsed = self.elapsed.get_or_insert(0.0);
        let laps = advance(elapsed, delta, clip.length(is_last(self.laps)));
        self.laps = self.laps.saturating_add(laps);
        self.finished = clip.play.is_over_after(self.laps);
        let time = if self.finished { f64::MAX } else { *elapsed };
        (clip.frame_at(time, is_last(self.laps)), laps > 0)
    }
}

/// A clip has shown its last frame for all of its time. One that loops sends this after each lap.
#[event(name = "quadrille:animation_ended")]
#[derive(PartialEq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The animated entity.
    pub entity: Entity,
    /// The clip's name.
    pub clip: String,
}

type Animated<'a> = (
    Entity,
    &'a Clips,
    Mut<'a, Animation>,
    Option<Mut<'a, Sprite>>,
);

pub(super) fn play_clips(
    mut animated: Query<Animated>,
    sheets: Option<Res<Sheets>>,
    time: Res<Time>,
    tree: Tree,
    mut ended: EventWriter<AnimationEnded>,
) {
    animated.for_each(|(entity, clips, mut animation, sprite)| {
        let clips = match &clips.0 {
            Source::Listed(clips) => Some(&**clips),
            Source::Sheet(path) => sheets.as_ref().and_then(|sheets| sheets.0.get(path)),
        };
        let Some(clips) = clips.filter(|_| !animation.finished) else {
            return;
        };
        let found = match animation.clip() {
            "" => clips.iter().next(),
            name => clips.get_key_value(name),
        };
        let Some((name, clip)) = found else {
            let known = Vec::from_iter(clips.keys().map(String::as_str)).join("`, `");
            let (path, name) = (tree.path(entity), animation.clip());
            tracing::warn!("`{path}` has no clip `{name}`\n  help: it has `{known}`");
            animation.finished = true;
            return;
        };
        let (frame, has_ended) = animation.advance(clip, time.delta());
        if let Some((mut sprite, frame)) = sprite.zip(frame)
            && sprite.region != frame
        {
            sprite.region = frame;
        }
        if has_ended {
            let clip = name.clone();
            ended.send(AnimationEnded { entity, clip });
        }
    });
}
