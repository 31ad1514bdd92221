//! Rollback multiplayer for Quadrille, on GGRS.
