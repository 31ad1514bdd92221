//! The one error type of the library, and of systems.

use std::fmt;

/// The result of anything in Quadrille that can fail.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Says what happened, to what, and what to do about it.
///
/// Any standard error converts to it with `?`, as do strings and whatever else converts to a
/// `Box<dyn Error + Send + Sync>`. `Debug` prints the same text as `Display`, so a `main` that
/// returns it reports it well.
pub struct Error(Box<Report>);

struct Report {
    message: String,
    cause: Option<Cause>,
}

impl Error {
    /// An error with this text.
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        let (message, cause) = (message.to_string(), None);
        Self(Box::new(Report { message, cause }))
    }

    /// Puts `context: ` in front of the text.
    #[cold]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// The error that this one was converted from, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.cause.as_ref()?.downcast_ref()
    }

    pub(crate) fn help(mut self, advice: impl fmt::Display) -> Self {
        self.0.message += &format!("\n  help: {advice}");
        self
    }

    /// Reports this error on the lines after the `earlier` one, or as the first.
    pub(crate) fn add_to(self, earlier: &mut Option<Error>) {
        match earlier {
            Some(earlier) => earlier.0.message += &format!("\n{self}"),
            None => *earlier = Some(self),
        }
    }
}

impl<E> From<E> for Error
where
    Cause: From<E>,
{
    #[cold]
    fn from(cause: E) -> Self {
        let cause = Cause::from(cause);
        let (message, cause) = (cause.to_string(), Some(cause));
        Self(Box::new(Report { message, cause }))
    }
}

impl From<Error> for Box<dyn std::error::Error> {
    fn from(error: Error) -> Self {
        error.0.message.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
