//! Builds a window's pipelines before they are needed, so that the first flash or explosion does not stall
//! the game. It has a thread for that where it can, and else builds one after each frame.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError};
use std::thread::JoinHandle;

use quadrille_draw_list::{BlendMode, DrawList, Shader};
use quadrille_ecs::Result;

use crate::pipelines::{PipelineKey, Pipelines};

type Job = (PipelineKey, Option<Shader>);

pub(crate) struct WarmUp {
    pipelines: Arc<Pipelines>,
    waiting: VecDeque<Job>,
    /// The pipelines of the game's shaders that have had their turn or are waiting for it.
    known: HashSet<PipelineKey>,
    thread: Option<(SyncSender<Job>, JoinHandle<()>)>,
}

impl WarmUp {
    pub fn new(pipelines: Arc<Pipelines>) -> Result<Self> {
        let blends = [BlendMode::Over, BlendMode::Multiply, BlendMode::Screen];
        let plain =
            [0, 1, 2, 4, 8].map(|slots| [false, true].map(|it| PipelineKey::plain(slots, it)));
        let keys = (blends.into_iter())
            .flat_map(|blend| {
                [
                    PipelineKey::Styled(None, blend),
                    PipelineKey::Post(Some(blend)),
                ]
            })
            .chain([PipelineKey::Post(None), PipelineKey::Lights])
            .chain(plain.into_iter().flatten());
        Ok(Self {
            thread: (pipelines
                .can_build_aside()
                .then(|| start_thread(&pipelines)))
            .transpose()?,
            pipelines,
            waiting: keys.map(|key| (key, None)).collect(),
            known: HashSet::new(),
        })
    }

    /// Is called after each frame. The game's own shaders go first: with the usual blend, and with any other that an
    /// entity has, in view or not.
    pub fn go_on(&mut self, list: &DrawList) {
        let usual = list.shaders.iter().map(|shader| (shader, BlendMode::Over));
        let states = list.states.iter();
        let used = states.filter_map(|it| Some((&list.shaders[it.shader? as usize], it.blend)));
        for (shader, blend) in usual.chain(used) {
            let key = PipelineKey::Styled(Some(shader.id()), blend);
            if self.known.insert(key) {
                self.waiting.push_front((key, Some(shader.clone())));
            }
        }
        match (self.waiting.pop_front(), &self.thread) {
            (Some(job), None) => build(&self.pipelines, job),
            (Some(job), Some((jobs, _))) => {
                if let Err(TrySendError::Full(job)) = jobs.try_send(job) {
                    self.waiting.push_front(job);
                }
            }
            (None, _) => {}
        }
    }
}

/// An error is reported by whoever needs the pipeline.
fn build(pipelines: &Pipelines, (key, shader): Job) {
    _ = pipelines.get(key, shader.as_ref());
}

#[cfg(not(target_family = "wasm"))]
fn start_thread(pipelines: &Arc<Pipelines>) -> Result<(SyncSender<Job>, JoinHandle<()>)> {
    let ((jobs, queue), pipelines) = (std::sync::mpsc::sync_channel(0), Arc::clone(pipelines));
    let work = move || queue.into_iter().for_each(|job| build(&pipelines, job));
    Ok((
        jobs,
        std::thread::Builder::new()
            .name("shaders".into())
            .spawn(work)?,
    ))
}

#[cfg(target_family = "wasm")]
fn start_thread(_: &Arc<Pipelines>) -> Result<(SyncSender<Job>, JoinHandle<()>)> {
    Err("a browser has one thread".into())
}

/// The thread must be done with the device before that is closed.
impl Drop for WarmUp {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}
