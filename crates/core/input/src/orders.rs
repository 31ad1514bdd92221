//! The system parameters that send orders from this machine, and read everyone's in a tick.

use std::marker::PhantomData;

use quadrille_ecs::{Data, Event, ParamGroup, Res, ResMut, Result, SystemParam};

use crate::controls::Controls;
use crate::player::Input;

/// Sends orders: `#[event]`s that travel in a player's input, and so are recorded and reach every machine. They are
/// the local world's only way to change the simulation.
///
/// A tick carries 256 bytes of one machine's orders, and the rest wait for the next.
#[derive(SystemParam)]
pub struct Orders<'w> {
    controls: ResMut<'w, Controls>,
}

impl Orders<'_> {
    /// Sends one as the first player at this machine. It is an error if it takes more than 256 bytes, or if 1,024 are
    /// waiting.
    pub fn send<O: Event + Data>(&mut self, order: O) -> Result {
        self.controls.send(order)
    }

    /// Sends one as any of the players at this machine, who count from 0 as in a widget's events.
    pub fn send_as<O: Event + Data>(&mut self, player: usize, order: O) -> Result {
        self.controls.send_as(player, order)
    }
}

/// Reads this tick's orders of one type. One that does not fit the type is dropped, on every machine alike. What it
/// asks for is the game's to check, as a changed program can send anything.
pub struct OrderReader<'w, O> {
    input: Res<'w, Input>,
    order: PhantomData<O>,
}

impl<O: Event + Data> OrderReader<'_, O> {
    /// Each order after the number of the player who sent it, by player and then in the order sent.
    pub fn iter(&self) -> impl Iterator<Item = (usize, O)> {
        let players = self.input.players().iter().enumerate();
        players.flat_map(|(player, input)| input.messages().map(move |order| (player, order)))
    }
}

impl<O: Event + Data> ParamGroup for OrderReader<'_, O> {
    type Fields = Res<'static, Input>;
    type Group<'w> = OrderReader<'w, O>;

    fn group<'w>(input: <Self::Fields as SystemParam>::Item<'w>) -> Self::Group<'w> {
        OrderReader {
            input,
            order: PhantomData,
        }
    }
}
