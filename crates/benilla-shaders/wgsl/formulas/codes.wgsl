// The numbers by which a planner and its programs name things to each other.
