//! A list of passes that are called directly. Each keeps its own cached query.
//!
//! A direct call is cheaper than any peer's scheduler, so those run only `schedule`, and frames on
//! several threads.

type Pass<W> = Box<dyn FnMut(&mut W)>;

pub struct Passes<W> {
    list: Vec<Pass<W>>,
    /// Whether the passes of a frame take their parallel form.
    pub parallel: bool,
}

impl<W> Default for Passes<W> {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            parallel: false,
        }
    }
}

impl<W> Passes<W> {
    pub fn set_threads(&mut self, threads: usize) {
        self.parallel = threads > 1;
        if self.parallel {
            crate::threads::start_pool(threads);
        }
    }

    pub fn add(&mut self, pass: impl FnMut(&mut W) + 'static) {
        self.list.push(Box::new(pass));
    }

    pub fn run(&mut self, world: &mut W) {
        self.list.iter_mut().for_each(|pass| pass(world));
    }
}

/// Slices as parameters tell the compiler that they do not overlap.
#[inline]
pub fn zip<W, R>(written: &mut [W], read: &[R], rule: impl Fn(&mut W, &R)) {
    written.iter_mut().zip(read).for_each(|(w, r)| rule(w, r));
}

#[inline]
pub fn zip3<W, A, B>(written: &mut [W], a: &[A], b: &[B], rule: impl Fn(&mut W, &A, &B)) {
    written
        .iter_mut()
        .zip(a)
        .zip(b)
        .for_each(|((w, a), b)| rule(w, a, b));
}
