//! The events that other threads send to the event loop.

pub(crate) enum Wake {
    /// A frame has been rendered, so there may be room for the next.
    Rendered,
    /// The game's next step is late.
    Overdue,
}
