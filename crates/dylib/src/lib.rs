//! The engine and all its dependencies as one shared library. With the `dynamic` feature of
//! `quadrille`, a development build links to this, which takes a fraction of the time. It has no
//! items of its own.

use quadrille_engine as _;
