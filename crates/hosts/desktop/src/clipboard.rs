//! The system's clipboard, through arboard. It is used on a thread of its own, which starts at the
//! first use, because the program that holds the text may take seconds to hand it over.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use quadrille_ecs::{Error, Result};

enum Request {
    Copy(String),
    Paste,
}

/// The system's clipboard, which never makes its caller wait.
pub struct SystemClipboard {
    worker: Option<(Sender<Request>, JoinHandle<()>)>,
    pasted: (Sender<Result<String>>, Receiver<Result<String>>),
}

impl Default for SystemClipboard {
    fn default() -> Self {
        Self {
            worker: None,
            pasted: channel(),
        }
    }
}

impl SystemClipboard {
    /// Puts a text on it.
    pub fn copy(&mut self, text: String) {
        if let Err(cause) = self.send(Request::Copy(text)) {
            tracing::warn!("cannot copy: {cause}");
        }
    }

    /// Asks for its text, which [`take_pasted`](Self::take_pasted) then gives.
    pub fn request_paste(&mut self) {
        if let Err(cause) = self.send(Request::Paste) {
            _ = self.pasted.0.send(Err(cause));
        }
    }

    /// The latest answer to a request, if one has come since the last call.
    pub fn take_pasted(&mut self) -> Option<Result<String>> {
        self.pasted.1.try_iter().last()
    }

    /// Waits for the last copy. On X11 that hands the text to the clipboard manager, if there is one.
    pub fn close(&mut self) {
        if let Some((requests, thread)) = self.worker.take() {
            drop(requests);
            _ = thread.join();
        }
    }

    fn send(&mut self, request: Request) -> Result {
        let (requests, _) = match &mut self.worker {
            Some(worker) => worker,
            none => {
                let ((sender, requests), pasted) = (channel(), self.pasted.0.clone());
                let thread = std::thread::Builder::new().name("clipboard".into());
                none.insert((sender, thread.spawn(move || serve(&requests, &pasted))?))
            }
        };
        (requests.send(request)).map_err(|_| Error::new("the clipboard's thread has ended"))
    }
}

fn serve(requests: &Receiver<Request>, pasted: &Sender<Result<String>>) {
    let mut clipboard = arboard::Clipboard::new();
    while let Ok(first) = requests.recv() {
        // Requests that have piled up behind a slow one count as one copy and one paste.
        let (mut to_copy, mut wants_paste) = (None, false);
        for request in [first].into_iter().chain(requests.try_iter()) {
            match request {
                Request::Copy(text) => to_copy = Some(text),
                Request::Paste => wants_paste = true,
            }
        }
        if let Some(Err(cause)) = to_copy.map(|text| with(&mut clipboard, |it| it.set_text(text))) {
            tracing::warn!("cannot copy: {cause}");
        }
        if wants_paste {
            _ = pasted.send(with(&mut clipboard, arboard::Clipboard::get_text));
        }
    }
}

fn with<T>(
    clipboard: &mut Result<arboard::Clipboard, arboard::Error>,
    run: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
) -> Result<T> {
    let unreachable = |cause| Error::new(format!("the clipboard cannot be reached: {cause}"));
    run(clipboard.as_mut().map_err(unreachable)?).map_err(|cause| match cause {
        arboard::Error::ContentNotAvailable => Error::new("the clipboard has no text"),
        cause => Error::new(cause.to_string()),
    })
}
