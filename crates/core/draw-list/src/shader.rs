//! A game's shader, checked and ready for a renderer.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// The asset that a `.wgsl` file gives. Clones share the program.
#[derive(Clone, Debug)]
pub struct Shader {
    id: u64,
    program: Arc<ShaderProgram>,
}

/// What a [`Shader`] holds.
#[derive(Debug, Default)]
pub struct ShaderProgram {
    /// Its file's name, for messages.
    pub name: String,
    /// A whole WGSL module: the game's text and the engine's.
    pub source: String,
    /// The values that a material may set.
    pub values: Vec<ValueSlot>,
    /// The bits of all the values' numbers, as the shader declares them.
    pub defaults: Vec<u32>,
    /// Whether it has a `vertex` function.
    pub moves_vertices: bool,
    /// Whether it reads the picture that has been drawn so far.
    pub reads_behind: bool,
}

/// One of a shader's values.
#[derive(Clone, Debug)]
pub struct ValueSlot {
    /// What materials call it.
    pub name: String,
    /// Where its one to four numbers lie among the [`defaults`](ShaderProgram::defaults).
    pub words: Range<usize>,
}

impl Shader {
    /// Gives a program an id.
    pub fn new(program: ShaderProgram) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (id, program) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), Arc::new(program));
        Self { id, program }
    }

    /// An id that is unique within this process.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A handle that tells whether any clone of it is left.
    pub fn downgrade(&self) -> Weak<ShaderProgram> {
        Arc::downgrade(&self.program)
    }
}

impl Deref for Shader {
    type Target = ShaderProgram;

    fn deref(&self) -> &ShaderProgram {
        &self.program
    }
}
