//! Conversations written in ink, and sequences of steps. Both are saved, rewound and networked in mid-line.
//!
//! ```
//! use quadrille::prelude::*;
//! use quadrille::story::{Sequence, SequenceStep};
//!
//! let mut game = App::new("Entrance").start()?;
//! let hero = game.world_mut().spawn(Position::default());
//! let steps = [SequenceStep::move_to(hero, vec2(90.0, 0.0), 0.5), SequenceStep::say(hero, "Here at last")];
//! game.world_mut().spawn(Sequence::new(steps));
//! game.run_ticks(30)?;
//! assert_eq!(game.world().get(hero), Some(&Position::new(90.0, 0.0)));
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_story::{
    AnswerOrder, Conversation, ConversationEnded, MoveStep, PlayStep, Said, SayStep, Sequence,
    SequenceEnded, SequenceStep, Speech, StoryValue, StoryVariables,
};
