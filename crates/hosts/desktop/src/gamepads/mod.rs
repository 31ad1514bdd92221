//! Reads gamepads and runs their motors, through gilrs.

mod layout;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat};
use quadrille_ecs::Map;
use quadrille_window::{PadEvent, Vibration};

/// The machine's gamepads, as they come and go.
pub(crate) struct Gamepads {
    /// `None` if the system gives no access to them.
    gilrs: Option<gilrs::Gilrs>,
    /// The pads that were there from the start, for which gilrs has no event, until they are reported.
    unreported: Vec<usize>,
    /// What each pad's motors were last told. Dropping one stops it.
    effects: Map<usize, Effect>,
}

impl Gamepads {
    pub(crate) fn new() -> Self {
        let gilrs = gilrs::GilrsBuilder::new()
            .with_default_filters(false)
            .build()
            .inspect_err(|cause| tracing::warn!("gamepads will not work: {cause}"))
            .ok();
        let pads = gilrs.iter().flat_map(gilrs::Gilrs::gamepads);
        Self {
            unreported: pads.map(|(id, _)| id.into()).collect(),
            gilrs,
            effects: Map::new(),
        }
    }

    /// Reports all that has happened since the last call, each with its pad's id.
    pub(crate) fn poll(&mut self, mut report: impl FnMut(usize, PadEvent)) {
        let Some(gilrs) = &mut self.gilrs else { return };
        (self.unreported.drain(..)).for_each(|id| report(id, PadEvent::Plugged));
        while let Some(event) = gilrs.next_event() {
            if let Some(pad_event) = layout::convert(event.event, &gilrs.gamepad(event.id)) {
                report(event.id.into(), pad_event);
            }
        }
    }

    /// A pad that has gone or has no motors is left alone.
    pub(crate) fn vibrate(&mut self, pad: usize, vibration: Vibration) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let mut ids = gilrs.gamepads().map(|(id, _)| id);
        let Some(id) = ids.find(|&id| usize::from(id) == pad) else {
            return;
        };
        let [strong, weak] =
            [vibration.strong, vibration.weak].map(|part| (part * f32::from(u16::MAX)) as u16);
        let motor = |kind| BaseEffect {
            kind,
            ..BaseEffect::default()
        };
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Strong { magnitude: strong }))
            .add_effect(motor(BaseEffectType::Weak { magnitude: weak }))
            .repeat(Repeat::For(vibration.duration.into()))
            .gamepads(&[id])
            .finish(gilrs);
        // gilrs adds up the effects on a pad, so the old one goes first.
        self.effects.remove(&pad);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => _ = self.effects.insert(pad, effect),
            Err(cause) => tracing::debug!("a gamepad cannot rumble: {cause}"),
        }
    }
}
