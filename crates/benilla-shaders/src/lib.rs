//! The WGSL twins of benilla's formulas, and the programs built on them.
