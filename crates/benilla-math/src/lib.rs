//! The formulas of the World of Warcraft 1.12.1 frame, without std.
