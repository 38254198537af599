// The transform that an instance's bones give a vertex.
//#import formulas/model programs/world

// The transform of one of a vertex's four bones. A bone with no weight may have any index, so the
// palette's first entry is read in its place.
fn bone(palette: u32, bones: u32, weights: u32, which: u32) -> Rows {
    let weighs = model_weights(weights)[which] > 0.0;
    let at = palette + select(0u, 3u * ((bones >> (8u * which)) & 255u), weighs);
    return Rows(vectors[at], vectors[at + 1u], vectors[at + 2u]);
}

fn skin_of(palette: u32, bones: u32, weights: u32) -> Rows {
    let first = bone(palette, bones, weights, 0u);
    let second = bone(palette, bones, weights, 1u);
    let third = bone(palette, bones, weights, 2u);
    let fourth = bone(palette, bones, weights, 3u);
    return model_skin(weights, first, second, third, fourth);
}
