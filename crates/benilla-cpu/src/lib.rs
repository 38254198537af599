//! Replays a benilla frame in software: the reference for parity.
