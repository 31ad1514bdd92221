//! Sends kira's mix to the default sound device, whichever that is and whenever there is one.
//!
//! kira's own backend looks for a new device only once after it loses one. This one keeps looking, and
//! meanwhile mixes into nothing, so that sounds end on time and do not all burst out when it returns.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind};
use kira::backend::{Backend, Renderer};

/// How often a missing device is looked for.
const RETRY: Duration = Duration::from_millis(500);
/// How often the mix advances while there is no device.
const UNHEARD_STEP: Duration = Duration::from_millis(20);
/// The sample rate while there is no device.
const UNHEARD_RATE: u32 = 8000;

enum Message {
    /// The stream of this number has stopped.
    Failed(u64, cpal::Error),
    Close,
}

/// A thread looks after the device until this is dropped.
pub(crate) struct Speakers(Option<Sender<Message>>);

impl Backend for Speakers {
    type Settings = ();
    type Error = std::io::Error;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(None), UNHEARD_RATE))
    }

    /// Returns after the first try for a device, so that the first sound is heard from its start.
    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        let ((sender, messages), (has_tried, first_try)) = (mpsc::channel(), mpsc::channel());
        let connection = Connection {
            renderer: Arc::new(Mutex::new(renderer)),
            sender: self.0.insert(sender).clone(),
            messages,
        };
        thread::Builder::new()
            .name("speakers".into())
            .spawn(move || connection.run(&has_tried))?;
        _ = first_try.recv();
        Ok(())
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        _ = self.0.take().map(|sender| sender.send(Message::Close));
    }
}

struct Connection {
    /// Only one thread at a time uses it: the stream's, or this one while there is no stream.
    renderer: Arc<Mutex<Renderer>>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Connection {
    /// The thread's loop: opens the device, and opens it again whenever it fails.
    fn run(self, has_tried: &Sender<()>) {
        let mut is_missing = false;
        for number in 0.. {
            let stream = self.open(number);
            match (&stream, std::mem::replace(&mut is_missing, stream.is_err())) {
                (Err(cause), false) => tracing::warn!(
                    "there is no sound device, so the game is silent until there is one: {cause}"
                ),
                (Ok(_), true) => tracing::info!("found a sound device"),
                _ => {}
            }
            if number == 0 {
                _ = has_tried.send(());
            }
            // A device that fails as soon as it opens is tried no more often than a missing one.
            let next_try = Instant::now() + RETRY;
            if let Ok(_playing) = stream
                && !self.wait_for_failure(number)
            {
                return;
            }
            if !self.mix_unheard_until(next_try) {
                return;
            }
        }
    }

    fn open(&self, number: u64) -> Result<cpal::Stream, cpal::Error> {
        // ALSA prints eight lines of its own for a missing card. This keeps them in a buffer.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = device.default_output_config()?.config();
        let channels = config.channels;
        lock(&self.renderer).on_change_sample_rate(config.sample_rate);
        let (renderer, mut sender) = (Arc::clone(&self.renderer), Some(self.sender.clone()));
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            // This covers a sound server that has ended, and a new default device on Windows.
            _ => {
                _ = sender
                    .take()
                    .map(|it| it.send(Message::Failed(number, error)))
            }
        };
        let on_data = move |samples: &mut [f32], _: &_| mix(&renderer, samples, channels);
        let stream = device.build_output_stream(config, on_data, on_error, None)?;
        stream.play()?;
        Ok(stream)
    }

    /// Returns `false` if the speakers are closed first.
    fn wait_for_failure(&self, stream: u64) -> bool {
        for message in &self.messages {
            match message {
                Message::Failed(number, cause) if number == stream => {
                    tracing::debug!("the sound device has stopped: {cause}");
                    return true;
                }
                Message::Failed(..) => {}
                Message::Close => break,
            }
        }
        false
    }

    /// Returns `false` if the speakers are closed first.
    fn mix_unheard_until(&self, end: Instant) -> bool {
        lock(&self.renderer).on_change_sample_rate(UNHEARD_RATE);
        let (mut last, mut samples) = (Instant::now(), Vec::new());
        while last < end {
            match self.messages.recv_timeout(UNHEARD_STEP) {
                Ok(Message::Close) | Err(RecvTimeoutError::Disconnected) => return false,
                Ok(Message::Failed(..)) | Err(RecvTimeoutError::Timeout) => {}
            }
            let before = std::mem::replace(&mut last, Instant::now());
            let seconds = (last - before).min(RETRY).as_secs_f32();
            samples.resize((seconds * UNHEARD_RATE as f32).round() as usize, 0.0);
            mix(&self.renderer, &mut samples, 1);
        }
        true
    }
}

fn lock(renderer: &Mutex<Renderer>) -> MutexGuard<'_, Renderer> {
    renderer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn mix(renderer: &Mutex<Renderer>, samples: &mut [f32], channels: u16) {
    let mut renderer = lock(renderer);
    renderer.on_start_processing();
    renderer.process(samples, channels);
}
