//! Signal handling on Windows: Ctrl-C, Ctrl-Break, and the console's close, logoff and shutdown
//! events.

use std::future::poll_fn;
use std::io;
use std::task::Poll;

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_logoff, ctrl_shutdown};

/// The status of a process that Windows ends for Ctrl-C.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

#[derive(Clone, Copy)]
pub struct Signal {
    is_ctrl_c: bool,
}

impl Signal {
    pub fn is_ctrl_c(self) -> bool {
        self.is_ctrl_c
    }

    /// Does what the event does to a process with no handler.
    pub fn end_process(self) {
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    }
}

/// Calls `receive` with each event, on a thread of its own.
pub fn listen(mut receive: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (mut interrupt, mut pause) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut logoff, mut shutdown) = (ctrl_close()?, ctrl_logoff()?, ctrl_shutdown()?);
    let events = poll_fn(move |context| {
        while interrupt.poll_recv(context).is_ready() || pause.poll_recv(context).is_ready() {
            receive(Signal { is_ctrl_c: true });
        }
        while close.poll_recv(context).is_ready()
            || logoff.poll_recv(context).is_ready()
            || shutdown.poll_recv(context).is_ready()
        {
            receive(Signal { is_ctrl_c: false });
        }
        Poll::<()>::Pending
    });
    let thread = std::thread::Builder::new().name("signals".into());
    thread.spawn(move || runtime.block_on(events)).map(drop)
}
