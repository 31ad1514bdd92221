//! Quadrille's entity-component-system library.
