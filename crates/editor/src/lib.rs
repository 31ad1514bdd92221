//! An editor for any running Quadrille game, in egui.
