//! Reads Tiled, LDtk, Aseprite and TexturePacker files into Quadrille.
