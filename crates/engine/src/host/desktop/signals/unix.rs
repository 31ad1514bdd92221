//! Signal handling on Unix: SIGINT, SIGTERM and SIGHUP.

use std::ffi::c_int;
use std::io::{self, IsTerminal};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

#[derive(Clone, Copy)]
pub struct Signal(c_int);

impl Signal {
    pub fn is_ctrl_c(self) -> bool {
        self.0 == SIGINT
    }

    /// Does what the signal does to a process with no handler.
    pub fn end_process(self) {
        _ = signal_hook::low_level::emulate_default_handler(self.0);
    }
}

/// Calls `receive` with each signal, on a thread of its own.
pub fn listen(mut receive: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new::<_, c_int>([])?;
    let handle = signals.handle();
    // A handler with no thread behind it would swallow its signal, so the thread comes first.
    (std::thread::Builder::new().name("signals".into()))
        .spawn(move || signals.forever().for_each(|number| receive(Signal(number))))?;
    let is_free =
        |&signal: &c_int| !has_own_handler(signal) && (signal != SIGHUP || !is_under_nohup());
    let mut free = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_free);
    free.try_for_each(|signal| handle.add_signal(signal))
}

/// Whether the program already handles this signal, in which case the engine leaves it alone.
fn has_own_handler(signal: c_int) -> bool {
    is_in_mask("SigCgt:", signal).unwrap_or(false)
}

/// Whether SIGHUP is ignored, as under `nohup`. Where the system does not report that, this guesses
/// from the output, which `nohup` redirects away from the terminal.
fn is_under_nohup() -> bool {
    is_in_mask("SigIgn:", SIGHUP)
        .unwrap_or_else(|| !io::stdout().is_terminal() && !io::stderr().is_terminal())
}

/// Whether the signal is in the named mask of Linux's `/proc/self/status`. `None` if that cannot be
/// read.
fn is_in_mask(name: &str, signal: c_int) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix(name))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
