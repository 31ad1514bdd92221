//! Sound on the desktop: symphonia decodes it, and kira mixes it on the device's thread.

mod clip;
mod decoder;
mod device;
mod speakers;
mod stream;
mod tags;
mod voice;

pub(crate) use clip::{SoundFile, add_formats};
pub(crate) use device::Device;
pub use device::Microphone;
pub(crate) use voice::Voice;
