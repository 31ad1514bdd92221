//! Labels, bars, buttons, sliders and menus for Quadrille games.
