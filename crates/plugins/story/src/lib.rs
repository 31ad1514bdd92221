//! Conversations written in ink, and sequences of steps. Both are components that run in `Tick`, so they are saved, rewound and
//! networked in mid-line. Each machine shows them in its own local world.
//!
//! ```
//! use quadrille_story::{Conversation, StoryPlugin};
//!
//! let mut game = quadrille_runtime::Game::new("Talk");
//! game.add_plugin(StoryPlugin)?;
//! game.embed(quadrille_assets::Embedded::new(&[("guard.ink", b"Halt!\n* Run\n* Stay\n- -> END")]));
//! let guard = game.world_mut().spawn(Conversation::new("guard.ink"));
//! game.run_ticks(2)?;
//! let conversation = game.world().get::<Conversation>(guard).unwrap();
//! assert_eq!((&*conversation.line.text.text, conversation.choices.len()), ("Halt!", 2));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod boxes;
mod conversation;
mod faults;
mod files;
mod ink;
mod operators;
mod sequence;
mod sequencing;
mod speech;
mod talking;

use quadrille_animation::AnimationPlugin;
use quadrille_ecs::{IntoSystems, Result};
use quadrille_runtime::{Game, Phase, Plugin};
use quadrille_ui::UiPlugin;

pub use conversation::{
    AnswerOrder, Conversation, ConversationEnded, Said, StoryValue, StoryVariables,
};
pub use sequence::{MoveStep, PlayStep, SayStep, Sequence, SequenceEnded, SequenceStep};
pub use speech::Speech;

/// After the game's own systems, so that what they start begins in the same tick.
const STORY: Phase = Phase::STEERING.before("quadrille:story");

/// Runs conversations and sequences, and shows them in a box or in speech bubbles.
pub struct StoryPlugin;

impl Plugin for StoryPlugin {
    const NAME: &str = "quadrille:story";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(AnimationPlugin)?;
        game.add_plugin(UiPlugin)?;
        game.add_importer(files::InkImporter);
        game.add_check(sequencing::check);
        game.add_check(files::check);
        let systems = (
            speech::go_on
                .run_if(speech::is_any)
                .named("quadrille:speak"),
            talking::take_answers.named("quadrille:take_answers"),
            sequencing::run
                .run_if(sequencing::is_any)
                .named("quadrille:run_sequences"),
            talking::run
                .run_if(talking::is_any)
                .named("quadrille:run_conversations"),
        );
        game.add_systems(STORY, systems)?;
        game.use_local_world_when(boxes::is_needed);
        game.local_setup()
            .add_prefabs("the prefabs for dialogue", include_str!("prefabs.json"));
        let show = (
            boxes::answer.named("quadrille:answer"),
            boxes::show.named("quadrille:show_dialogue"),
        );
        game.add_systems(STORY.in_local_world(), show)
    }
}
