//! Quadrille's spatial grid, steering and pathfinding.
