//! Turns a file's bytes into stereo frames, with symphonia. kira's own use of it refuses more than
//! two channels, and waits for ever on a file that is shorter than its header says.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use kira::Frame;
use quadrille_ecs::{Error, Result};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::tags::Untagged;
use crate::output::params::clamp_or;

const RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
const MAX_HOURS: u64 = 4;
/// A program that writes WAV to a pipe cannot go back to the header, and leaves a huge length there.
const UNKNOWN_LENGTH: u64 = 1 << 27;
const FORMATS: &str = "\n  help: a sound is WAV (PCM or float), Ogg Vorbis, MP3 or FLAC";
const CUT_SHORT: &str = "the file is cut short";

pub(super) struct SoundDecoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The number of frames according to the header.
    declared_frames: Option<u64>,
    /// An MP3 is a run of frames that may start or stop anywhere, and its length is a guess.
    is_mp3: bool,
    pub rate: u32,
    samples: Vec<f32>,
}

fn is_end(fault: &SymphoniaError) -> bool {
    matches!(fault, SymphoniaError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}

fn explain(fault: SymphoniaError) -> Error {
    Error::new(match fault {
        SymphoniaError::Unsupported(_) => format!("it is not a sound of a known format{FORMATS}"),
        SymphoniaError::ResetRequired => {
            "it holds several sounds in a row, which is not supported".into()
        }
        _ if is_end(&fault) => CUT_SHORT.into(),
        _ => format!("the sound is damaged: {fault}"),
    })
}

impl SoundDecoder {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self> {
        let sound = Cursor::new(Untagged::new(bytes));
        let source = MediaSourceStream::new(Box::new(sound), Default::default());
        let (hint, options) = Default::default();
        let reader =
            symphonia::default::get_probe().probe(&hint, source, options, Default::default());
        let reader = reader.map_err(explain)?;
        let unknown = || explain(SymphoniaError::Unsupported(""));
        let track = reader.default_track(TrackType::Audio).ok_or_else(unknown)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(unknown());
        };
        let rate = parameters.sample_rate.unwrap_or_default();
        if !RATES.contains(&rate) {
            let (low, high) = RATES.into_inner();
            return Err(format!("its rate of {rate} Hz is not within {low} to {high}").into());
        }
        let codec =
            symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
        Ok(Self {
            codec: codec.map_err(explain)?,
            track: track.id,
            declared_frames: (track.num_frames).filter(|&frames| frames < UNKNOWN_LENGTH),
            is_mp3: parameters.codec == CODEC_ID_MP3,
            rate,
            samples: Vec::new(),
            reader,
        })
    }

    fn packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                Err(fault) if is_end(&fault) && (self.is_mp3 || self.declared_frames.is_none()) => {
                    return Ok(None);
                }
                packet => return packet.map_err(explain),
            }
        }
    }

    /// Counts the frames without decoding them.
    pub fn measure(mut self) -> Result<usize> {
        let mut frames = 0u64;
        while let Some(packet) = self.packet()? {
            frames = frames.saturating_add(packet.dur.get());
            if frames > MAX_HOURS * 3600 * u64::from(self.rate) {
                return Err(format!("it is longer than the limit of {MAX_HOURS} hours").into());
            }
        }
        match self.declared_frames {
            Some(declared_frames) if !self.is_mp3 && frames < declared_frames => {
                Err(CUT_SHORT.into())
            }
            _ => Ok(frames as usize),
        }
    }

    /// At least one frame, or `None` at the end.
    pub fn next(&mut self) -> Result<Option<Vec<Frame>>> {
        while let Some(packet) = self.packet()? {
            let buffer = match self.codec.decode(&packet) {
                Err(SymphoniaError::DecodeError(_)) if self.is_mp3 => continue,
                decoded => decoded.map_err(explain)?,
            };
            if buffer.is_empty() || buffer.num_planes() == 0 {
                continue;
            }
            let weights = downmix_weights(buffer.spec().channels(), buffer.num_planes());
            buffer.copy_to_vec_interleaved(&mut self.samples);
            let mix = |samples: &[f32]| {
                let parts = samples.iter().zip(&weights);
                // A float file may hold anything, and one NaN would silence the whole mix.
                parts.fold(Frame::ZERO, |sum, (&sample, &weight)| {
                    sum + weight * clamp_or(sample, -4.0, 4.0, 0.0)
                })
            };
            return Ok(Some(self.samples.chunks(weights.len()).map(mix).collect()));
        }
        Ok(None)
    }
}

/// How much of each channel goes to the left and to the right.
fn downmix_weights(channels: &Channels, count: usize) -> Vec<Frame> {
    let (left, right) = (Frame::new(1.0, 0.0), Frame::new(0.0, 1.0));
    let centre = Frame::from_mono(std::f32::consts::FRAC_1_SQRT_2);
    let on_left = Position::FRONT_LEFT | Position::REAR_LEFT | Position::SIDE_LEFT;
    let on_right = Position::FRONT_RIGHT | Position::REAR_RIGHT | Position::SIDE_RIGHT;
    let weights = match channels {
        _ if count == 1 => vec![Frame::from_mono(1.0)],
        Channels::Positioned(places) if count > 2 && channels.count() == count => {
            Vec::from_iter(places.iter().map(|place| match place {
                _ if on_left.contains(place) => left,
                _ if on_right.contains(place) => right,
                _ => centre,
            }))
        }
        _ => Vec::from_iter([left, right].into_iter().cycle().take(count)),
    };
    let total = weights
        .iter()
        .fold(Frame::ZERO, |sum, &weight| sum + weight);
    let most = total.left.max(total.right);
    Vec::from_iter(weights.into_iter().map(|weight| weight / most))
}
