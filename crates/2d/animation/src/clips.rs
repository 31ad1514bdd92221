//! The components that give an entity its clips, and say which one plays.

use std::fmt::{self, Display};
use std::sync::Arc;

use quadrille_draw::Region;
use quadrille_ecs::prelude::*;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::help;
use serde::de::IntoDeserializer;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::clip::Clip;
use crate::laps::advance;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Listed(Arc<Map<String, Clip>>),
    Sheet(AssetPath),
}

/// The clips that an entity's [`Animation`] chooses from. Clones share them.
#[component(name = "quadrille:clips", requires(Animation))]
#[derive(PartialEq)]
#[serde(transparent)]
pub struct Clips(pub(crate) Source);

impl Clips {
    /// These clips, by name.
    pub fn new(clips: impl IntoIterator<Item = (impl Into<String>, Clip)>) -> Self {
        let named = clips.into_iter().map(|(name, clip)| (name.into(), clip));
        Self(Source::Listed(Arc::new(named.collect())))
    }

    /// The tags of an Aseprite file, or of its JSON export. The file is read once, at the end of
    /// the tick in which it is first named.
    pub fn sheet(path: impl Into<AssetPath>) -> Self {
        Self(Source::Sheet(path.into()))
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Listed(clips) => (**clips).serialize(serializer),
            Self::Sheet(path) => path.serialize(serializer),
        }
    }
}

impl HasSchema for Source {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[
            <Map<String, Clip>>::schema,
            AssetPath::schema,
        ]))
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SourceVisitor)
    }
}

struct SourceVisitor;

impl<'de> de::Visitor<'de> for SourceVisitor {
    type Value = Source;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of clips by name, or the path of a sheet")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<Source, E> {
        AssetPath::deserialize(path.into_deserializer()).map(Source::Sheet)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Source, A::Error> {
        let clips = Map::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Source::Listed(Arc::new(clips)))
    }
}

/// Which of the entity's [`Clips`] plays, and how far it has got. It sets the `Sprite`'s region.
#[component(name = "quadrille:animation")]
#[derive(PartialEq)]
#[serde(rename = "Animation=clip", default, deny_unknown_fields)]
pub struct Animation {
    /// If this is empty, the clip whose name comes first plays.
    clip: String,
    speed: f32,
    /// `None` until the first frame has been shown, so that it gets its whole time.
    pub(crate) elapsed: Option<f64>,
    laps: u32,
    pub(crate) finished: bool,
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

    pub(crate) fn choice<'a>(
        &self,
        clips: &'a Map<String, Clip>,
    ) -> Option<(&'a String, &'a Clip)> {
        match self.clip() {
            "" => clips.iter().next(),
            name => clips.get_key_value(name),
        }
    }

    pub(crate) fn missing_clip_message(
        &self,
        holder: impl Display,
        clips: &Map<String, Clip>,
    ) -> String {
        let names = || clips.keys().map(String::as_str);
        let all = match clips.is_empty() {
            true => "it has no clips yet".to_owned(),
            false => format!("it has `{}`", Vec::from_iter(names()).join("`, `")),
        };
        let help = help(self.clip(), names(), &all);
        format!("`{holder}` has no clip `{}`{help}", self.clip())
    }

    /// Advances by `delta` seconds. Returns the frame to show, and whether a lap of the clip ended.
    pub(crate) fn advance(&mut self, clip: &Clip, delta: f32) -> (Option<Region>, bool) {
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
