// The numbers that stand for the variants of `benilla_frame::codes` in records.
// The build script puts their declarations in front of this file.
