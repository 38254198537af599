//! The World of Warcraft 1.12.1 frame as a library that needs no game engine.
