//! Quadrille's sound, on kira.
