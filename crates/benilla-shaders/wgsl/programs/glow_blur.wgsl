//#program glow_blur ALIGNED=false
//#program glow_blur_aligned ALIGNED=true
//#import formulas/glow

// The downsample and both Gauss passes in one dispatch. A workgroup downsamples its tile and a margin
// into workgroup memory, and blurs it there.

@group(0) @binding(0) var<uniform> params: GlowParams;
@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> blur: array<vec2u>;

const THREADS = 256u;
const TILE = vec2(GLOW_BLUR_TILE[0], GLOW_BLUR_TILE[1]);
const MARGIN = 3u;
const REGION = TILE + 2u * MARGIN;
// An invocation blurs this many texels in a line, which share most of their taps.
const RUN = 4u;
const_assert TILE.x / RUN * REGION.y <= THREADS;

var<workgroup> region: array<vec2u, REGION.x * REGION.y>;

fn texel(x: i32, y: i32) -> vec3u {
    return glow_channels(textureLoad(frame, clamp(vec2(x, y), vec2(0), vec2i(params.frame) - 1), 0)).rgb;
}

fn box_row(x: GlowTap, y: i32) -> vec3u {
    if ALIGNED {
        return glow_box4(texel(x.first, y), vec3(0u), texel(x.first + 2, y), vec3(0u), 0u);
    }
    return glow_box4(texel(x.first, y), texel(x.first + 1, y), texel(x.first + 2, y), texel(x.first + 3, y), x.fraction);
}

fn box(at: vec2u) -> vec3u {
    let x = glow_tap_down(at.x, params.down.x);
    let y = glow_tap_down(at.y, params.down.y);
    if ALIGNED {
        return glow_box4(box_row(x, y.first), vec3(0u), box_row(x, y.first + 2), vec3(0u), 0u);
    }
    return glow_box4(box_row(x, y.first), box_row(x, y.first + 1), box_row(x, y.first + 2), box_row(x, y.first + 3), y.fraction);
}

// The blur of a run, from the ten texels of the region that start at `first`.
fn gauss_run(first: u32, stride: u32) -> array<vec2u, RUN> {
    let a = glow_unpack(region[first]);
    let b = glow_unpack(region[first + stride]);
    let c = glow_unpack(region[first + 2u * stride]);
    let d = glow_unpack(region[first + 3u * stride]);
    let e = glow_unpack(region[first + 4u * stride]);
    let f = glow_unpack(region[first + 5u * stride]);
    let g = glow_unpack(region[first + 6u * stride]);
    let h = glow_unpack(region[first + 7u * stride]);
    let i = glow_unpack(region[first + 8u * stride]);
    let j = glow_unpack(region[first + 9u * stride]);
    return array(
        glow_pack(glow_gauss4(a, b, c, d, e, f, g)),
        glow_pack(glow_gauss4(b, c, d, e, f, g, h)),
        glow_pack(glow_gauss4(c, d, e, f, g, h, i)),
        glow_pack(glow_gauss4(d, e, f, g, h, i, j)),
    );
}

fn store(x: u32, y: u32, words: vec2u) {
    if x < params.blur.x && y < params.blur.y {
        blur[y * params.blur.x + x] = words;
    }
}

@compute @workgroup_size(THREADS)
fn compute(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let corner = group.xy * TILE;
    var place = thread;
    loop {
        let row = place / REGION.x;
        let at = max(corner + vec2(place - row * REGION.x, row), vec2(MARGIN)) - MARGIN;
        region[place] = glow_pack(box(min(at, params.blur - 1u)));
        continuing {
            place += THREADS;
            break if place >= REGION.x * REGION.y;
        }
    }
    workgroupBarrier();

    // This blurs across, in place: each result moves left by the margin.
    let row = thread / (TILE.x / RUN);
    let first = min(row, REGION.y - 1u) * REGION.x + thread % (TILE.x / RUN) * RUN;
    let across = gauss_run(first, 1u);
    workgroupBarrier();
    if row < REGION.y {
        region[first] = across[0];
        region[first + 1u] = across[1];
        region[first + 2u] = across[2];
        region[first + 3u] = across[3];
    }
    workgroupBarrier();

    let top = vec2(thread % TILE.x, thread / TILE.x * RUN);
    if top.y < TILE.y {
        let down = gauss_run(top.y * REGION.x + top.x, REGION.x);
        let at = corner + top;
        store(at.x, at.y, down[0]);
        store(at.x, at.y + 1u, down[1]);
        store(at.x, at.y + 2u, down[2]);
        store(at.x, at.y + 3u, down[3]);
    }
}
