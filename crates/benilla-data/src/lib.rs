//! Reads World of Warcraft 1.12.1 files into a benilla scene, and generates a demo world.
