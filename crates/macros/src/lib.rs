//! The attributes that declare Quadrille's data types.
