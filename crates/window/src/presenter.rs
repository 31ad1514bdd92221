//! The render thread. Two draw lists go round: one is rendered while the other is filled, and with
//! neither free the game draws nothing, so it never runs far ahead of the display.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use quadrille_app::DrawList;
use quadrille_ecs::{Error, Result};
use quadrille_render::{Presented, Screen};

use crate::Cover;

/// A list, what covers it, the window's size in physical pixels, and whether to wait for the display.
type Job = (DrawList, Option<Cover>, [u32; 2], bool);

pub(crate) struct Presenter {
    worker: Worker,
    done: Receiver<(DrawList, Result<Presented>)>,
    free: Vec<DrawList>,
}

enum Worker {
    /// A game held to one thread renders between its frames.
    Inline(Box<dyn FnMut(Job)>),
    Thread {
        jobs: Option<Sender<Job>>,
        thread: Option<JoinHandle<()>>,
    },
}

impl Presenter {
    /// `wake` is called whenever a list comes free.
    pub(crate) fn new(
        mut screen: Screen,
        threaded: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (finished, done) = mpsc::channel();
        let render = move |(list, cover, pixels, vsync): Job| {
            screen.set_vsync(vsync);
            let outcome = match cover {
                Some(Cover { area, paint }) => screen.present_with(&list, pixels, area, paint),
                None => screen.present(&list, pixels),
            };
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
        })
    }

    /// Takes back the lists that have been rendered. Returns whether the screen still works.
    pub(crate) fn collect(&mut self) -> Result<bool> {
        loop {
            match self.done.try_recv() {
                Ok((list, outcome)) => {
                    self.free.push(list);
                    if outcome? == Presented::Lost {
                        return Ok(false);
                    }
                }
                Err(mpsc::TryRecvError::Empty) => return Ok(true),
                Err(mpsc::TryRecvError::Disconnected) => {
                    return Err(Error::new("the render thread panicked"));
                }
            }
        }
    }

    pub(crate) fn is_ready(&self) -> bool {
        !self.free.is_empty()
    }

    /// If a list is free, has `fill` fill it and sends it to the screen.
    pub(crate) fn show(
        &mut self,
        pixels: [u32; 2],
        vsync: bool,
        fill: impl FnOnce(&mut DrawList) -> Result<Option<Cover>>,
    ) -> Result {
        let Some(mut list) = self.free.pop() else {
            return Ok(());
        };
        let cover = fill(&mut list)?;
        let job = (list, cover, pixels, vsync);
        match &mut self.worker {
            Worker::Inline(render) => render(job),
            // A dead thread is reported by `collect`.
            Worker::Thread { jobs, .. } => drop(jobs.as_ref().map(|jobs| jobs.send(job))),
        }
        Ok(())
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
