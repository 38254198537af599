//! benilla's retained scene, its planner, and the frame that every backend replays.
