//! The event, components and resource by which a game asks for sound.

use std::borrow::Cow;

use glam::Vec2;
use quadrille_ecs::{component, event, resource};
use quadrille_formats::asset_path::AssetPath;

const RANGE: f32 = 1000.0;
pub(crate) const EFFECTS_BUS: &str = "effects";

/// Plays a sound once. An event is heard once, even if a rollback runs its tick again and moves it.
#[event(name = "quadrille:play_sound", shown_by = file)]
#[derive(PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlaySound {
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    #[schema(asset = "sound")]
    pub file: AssetPath,
    /// Multiplies the samples: 1 unless set.
    #[schema(range = 0.0..)]
    pub volume: f32,
    /// 2 plays it twice as fast and an octave higher.
    pub speed: f32,
    /// Where in the world it happens. With `None` it is as loud everywhere, and centred.
    pub position: Option<Vec2>,
    /// How far from the listener it falls silent: 1,000 unless set.
    pub range: f32,
    /// The bus whose volume it follows: `effects` unless set.
    pub bus: Cow<'static, str>,
}

impl Default for PlaySound {
    fn default() -> Self {
        Self::new(AssetPath::NONE)
    }
}

impl PlaySound {
    /// The file as it is, with no place.
    pub fn new(file: impl Into<AssetPath>) -> Self {
        Self {
            file: file.into(),
            volume: 1.0,
            speed: 1.0,
            position: None,
            range: RANGE,
            bus: EFFECTS_BUS.into(),
        }
    }

    /// Sets the [`position`](Self::position).
    #[must_use]
    pub fn at(mut self, position: Vec2) -> Self {
        self.position = Some(position);
        self
    }
}

/// A sound that plays while its entity has this. It is heard from the entity's place, if it has a
/// `Position`. A change to any field is heard at once.
#[component(name = "quadrille:sound")]
#[derive(PartialEq)]
#[serde(rename = "Sound=file", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sound {
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    #[schema(asset = "sound")]
    pub file: AssetPath,
    /// Multiplies the samples: 1 unless set.
    #[schema(range = 0.0..)]
    pub volume: f32,
    /// 2 plays it twice as fast and an octave higher.
    pub speed: f32,
    /// Whether it ends with the file, and does not loop.
    pub once: bool,
    /// Whether it waits where it is.
    pub paused: bool,
    /// The seconds over which it comes in, and goes out when the component does.
    pub fade: f32,
    /// How far from the listener it falls silent: 1,000 unless set.
    pub range: f32,
    /// The bus whose volume it follows: `effects` unless set.
    pub bus: Cow<'static, str>,
}

impl Default for Sound {
    fn default() -> Self {
        Self::new(AssetPath::NONE)
    }
}

impl Sound {
    /// The file as it is, in a loop.
    pub fn new(file: impl Into<AssetPath>) -> Self {
        Self {
            file: file.into(),
            volume: 1.0,
            speed: 1.0,
            once: false,
            paused: false,
            fade: 0.0,
            range: RANGE,
            bus: EFFECTS_BUS.into(),
        }
    }
}

/// The music, which is on the bus `music`. Another file cross-fades with it, and an empty one, or
/// removing the resource, fades it out.
#[resource(name = "quadrille:music")]
#[derive(PartialEq)]
#[serde(rename = "Music=file", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Music {
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    #[schema(asset = "sound")]
    pub file: AssetPath,
    /// Multiplies the samples: 1 unless set.
    #[schema(range = 0.0..)]
    pub volume: f32,
    /// Whether it ends with the file, and does not loop.
    pub once: bool,
    /// Whether it waits where it is.
    pub paused: bool,
    /// The seconds over which it comes in and the music before it goes out: 1 unless set.
    pub fade: f32,
}

impl Default for Music {
    fn default() -> Self {
        Self::new(AssetPath::NONE)
    }
}

impl Music {
    /// The file as it is, in a loop.
    pub fn new(file: impl Into<AssetPath>) -> Self {
        Self {
            file: file.into(),
            volume: 1.0,
            once: false,
            paused: false,
            fade: 1.0,
        }
    }
}

macro_rules! setters {
    ($($Type:ident { $($method:ident($field:ident: $value:ty) $(.$convert:ident)?),* })*) => {$(
        impl $Type {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $method(mut self, $field: $value) -> Self {
                self.$field = $field $(.$convert())?;
                self
            }
        )*}
    )*};
}

setters! {
    PlaySound {
        with_volume(volume: f32),
        with_speed(speed: f32),
        with_range(range: f32),
        with_bus(bus: impl Into<Cow<'static, str>>).into
    }
    Sound {
        with_volume(volume: f32),
        with_speed(speed: f32),
        with_once(once: bool),
        with_fade(fade: f32),
        with_range(range: f32),
        with_bus(bus: impl Into<Cow<'static, str>>).into
    }
    Music { with_volume(volume: f32), with_once(once: bool), with_fade(fade: f32) }
}

/// Marks where sounds are heard from. Of several, the nearest to each sound hears it. With none,
/// the cameras do.
#[component(name = "quadrille:listener")]
#[derive(Clone, Copy, Default)]
pub struct Listener;
