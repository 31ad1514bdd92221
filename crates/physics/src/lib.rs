//! Quadrille's rigid bodies and character controller, on rapier2d.
