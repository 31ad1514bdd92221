//! The render thread. Two draw lists alternate: one is rendered while the other is filled. With
//! neither free the game draws nothing, so it never runs far ahead of the display.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use quadrille_draw_list::DrawList;
use quadrille_ecs::{Error, Result};
use quadrille_gpu::{Presented, WindowSurface};
use winit::event::WindowEvent;
use winit::window::Window;

use crate::overlay::OverlayFrame;
use crate::throttle::Throttle;

/// A draw list, its overlay, the window's size in physical pixels, and whether to wait for vsync.
type Job = (DrawList, Option<OverlayFrame>, [u32; 2], bool);

pub(crate) struct Presenter {
    worker: Worker,
    done: Receiver<(DrawList, Result<Presented>)>,
    free: Vec<DrawList>,
    /// A frame that has not been sent to the worker yet.
    filled: Option<(DrawList, Option<OverlayFrame>)>,
    throttle: Option<Throttle>,
    window: Arc<Window>,
    is_software: bool,
    can_skip_vsync: bool,
}

enum Worker {
    /// A game limited to one thread renders between its frames.
    Inline(Box<dyn FnMut(Job)>),
    Thread {
        jobs: Option<Sender<Job>>,
        thread: Option<JoinHandle<()>>,
    },
}

impl Presenter {
    /// `wake` is called whenever a list comes free.
    pub(crate) fn new(
        mut surface: WindowSurface,
        window: Arc<Window>,
        throttle: Option<Throttle>,
        threaded: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (is_software, can_skip_vsync) = (surface.is_software(), surface.can_skip_vsync());
        let (finished, done) = mpsc::channel();
        let shown_on = Arc::clone(&window);
        let render = move |(list, overlay_frame, pixels, vsync): Job| {
            surface.set_vsync(vsync);
            let area = (overlay_frame.as_ref())
                .map_or([0, 0, pixels[0], pixels[1]], |overlay_frame| {
                    overlay_frame.area
                });
            let outcome = surface.present(&list, pixels, area, |device, queue, target, format| {
                if let Some(overlay_frame) = overlay_frame {
                    (overlay_frame.paint)(device, queue, target, format);
                }
                // On Wayland, this asks the compositor to signal when it wants the next frame.
                shown_on.pre_present_notify();
            });
            // Nobody is listening once the game has ended.
            let _ = finished.send((list, outcome));
            wake();
        };
        let worker = if threaded {
            let (jobs, queue) = mpsc::channel();
            let thread = thread::Builder::new()
                .name("render".into())
                .spawn(move || queue.into_iter().for_each(render))?;
            Worker::Thread {
                jobs: Some(jobs),
                thread: Some(thread),
            }
        } else {
            Worker::Inline(Box::new(render))
        };
        Ok(Self {
            worker,
            done,
            free: vec![DrawList::default(); 2],
            filled: None,
            throttle,
            window,
            is_software,
            can_skip_vsync,
        })
    }

    pub(crate) fn is_software(&self) -> bool {
        self.is_software
    }

    pub(crate) fn handle_event(&mut self, event: &WindowEvent, now: Duration) {
        if let Some(throttle) = &mut self.throttle {
            throttle.handle_event(event, now);
        }
    }

    /// Takes back a list that has been rendered, if there is one, and says what became of it.
    pub(crate) fn collect(&mut self, now: Duration) -> Result<Option<Presented>> {
        let (list, outcome) = match self.done.try_recv() {
            Ok((list, outcome)) => (list, outcome?),
            Err(mpsc::TryRecvError::Empty) => return Ok(None),
            Err(mpsc::TryRecvError::Disconnected) => {
                return Err(Error::new("the render thread panicked"));
            }
        };
        self.free.push(list);
        if let Some(throttle) = &mut self.throttle {
            throttle.finish(matches!(outcome, Presented::Shown), now);
            self.window.request_redraw();
        }
        Ok(Some(outcome))
    }

    /// Whether there is room for another frame.
    pub(crate) fn is_ready(&self) -> bool {
        !self.free.is_empty() && self.filled.is_none()
    }

    /// If a list is free, has `fill` fill it.
    pub(crate) fn fill(
        &mut self,
        fill: impl FnOnce(&mut DrawList) -> Result<Option<OverlayFrame>>,
    ) -> Result {
        if let Some(mut list) = self.free.pop() {
            let overlay_frame = fill(&mut list)?;
            self.filled = Some((list, overlay_frame));
        }
        Ok(())
    }

    /// Sends the filled list to be rendered, unless the throttle holds it back.
    pub(crate) fn send(&mut self, pixels: [u32; 2], vsync: bool, now: Duration) {
        let waits = vsync || !self.can_skip_vsync;
        let admit = |_: &mut _| (self.throttle.as_mut()).is_none_or(|it| it.admit(waits, now));
        let Some((list, overlay_frame)) = self.filled.take_if(admit) else {
            return;
        };
        let job = (list, overlay_frame, pixels, vsync);
        match &mut self.worker {
            Worker::Inline(render) => render(job),
            // A dead thread is reported by `collect`.
            Worker::Thread { jobs, .. } => _ = jobs.as_ref().map(|jobs| jobs.send(job).is_ok()),
        }
    }
}

/// The surface must be gone before its window is.
impl Drop for Worker {
    fn drop(&mut self) {
        if let Self::Thread { jobs, thread } = self {
            *jobs = None;
            let _ = thread.take().map(JoinHandle::join);
        }
    }
}
