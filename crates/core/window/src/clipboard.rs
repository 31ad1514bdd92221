//! The `Clipboard` resource, which copies text and asks for it.

use quadrille_ecs::{Error, Result, resource};

use crate::inbox::{Inbox, News};

/// The system's clipboard, for text. Any system may use it, but a tick of a replay or of a network
/// match neither reads nor changes it.
///
/// ```
/// use quadrille_ecs::prelude::*;
/// use quadrille_input::{Input, Key};
/// use quadrille_window::Clipboard;
///
/// #[resource]
/// struct Code(String);
///
/// fn enter_code(input: Res<Input>, mut clipboard: ResMut<Clipboard>, mut code: ResMut<Code>) {
///     if input.held(Key::ControlLeft) && input.pressed(Key::V) {
///         clipboard.request_paste();
///     }
///     if let Some(Ok(text)) = clipboard.pasted() {
///         code.0 = text;
///     }
/// }
/// ```
#[resource(name = "quadrille:clipboard", transient)]
#[derive(Debug, Default)]
pub struct Clipboard {
    pub(crate) to_copy: Option<String>,
    pub(crate) wants_paste: bool,
    pub(crate) has_host: bool,
    pub(crate) inbox: Inbox<Pasted>,
}

/// The text that has arrived, or why there is none.
type Pasted = Option<Result<String, String>>;

impl News for Pasted {
    const KEY: &'static str = "quadrille:window/pasted";
}

impl Clipboard {
    /// The most bytes that are copied or pasted: 1 MiB.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Puts text on the clipboard. It is an error if it is longer than the [limit](Self::MAX_BYTES).
    pub fn copy(&mut self, text: impl Into<String>) -> Result {
        let text = within_limit(text.into())?;
        if self.inbox.is_local() {
            self.to_copy = Some(text);
        }
        Ok(())
    }

    /// Asks for the clipboard's text, which arrives later in [`pasted`](Self::pasted).
    pub fn request_paste(&mut self) {
        match (self.inbox.is_local(), self.has_host) {
            (false, _) => {}
            (true, true) => self.wants_paste = true,
            (true, false) => self.deliver(Err(Error::new("the game has no window"))),
        }
    }

    /// The answer to a request, for exactly one tick and one frame. It is an error if the clipboard
    /// has no text or too much, or if the system refuses. What a tick reads is recorded in replays.
    pub fn pasted(&self) -> Option<Result<String>> {
        (self.inbox.read()).map(|pasted| pasted.map_err(Error::new))
    }

    pub(crate) fn deliver(&mut self, text: Result<String>) {
        let text = text.and_then(within_limit);
        let text = text.map_err(|cause| format!("cannot paste: {cause}"));
        self.inbox.report(|news| *news = Some(text.clone()));
    }
}

fn within_limit(text: String) -> Result<String> {
    match text.len() {
        ..=Clipboard::MAX_BYTES => Ok(text),
        bytes => Err(Error::new(format!(
            "the text has {bytes} bytes, and the clipboard's limit is {}",
            Clipboard::MAX_BYTES
        ))),
    }
}
