// Light, fog, sky, ground and solids. A software renderer pays for every pixel, so light is worked out at the vertices.

struct Globals {
    clip_from_world: mat4x4f,
    ahead: vec4f,
    right: vec4f,
    up: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    fog: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

struct Corner {
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    // Two bones, the share of the second, and the kind.
    @location(3) brush: vec4u,
    @location(4) origin: vec3f,
    @location(5) axis: vec2f,
    @location(6) tint: vec4f,
    @location(7) rig: u32,
}

struct Plain {
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec4f,
    @location(1) fog: f32,
}

// Toward the sun, in the south-west. The shadows of the scenery fall the other way.
const SUN = vec3f(-0.42, 0.76, 0.5);

// Sky, sun, and a fill from the camera that keeps every face readable.
fn light(normal: vec3f) -> vec3f {
    let sky = mix(vec3f(0.47, 0.44, 0.44), vec3f(0.60, 0.62, 0.66), normal.y * 0.5 + 0.5);
    let sun = smoothstep(-0.25, 1.0, dot(normal, SUN)) * vec3f(0.37, 0.34, 0.29);
    return sky + sun + 0.25 * max(-dot(normal, globals.ahead.xyz), 0.0) * (1.0 - 0.7 * abs(normal.y));
}

fn fog_at(clip: vec4f) -> f32 {
    return (clip.w - globals.fog.x) * globals.fog.y;
}

fn fogged(color: vec3f, fog: f32) -> vec3f {
    let clear = 1.0 - saturate(fog);
    return mix(globals.horizon.rgb, color, clear * clear);
}

fn turned(v: vec3f, axis: vec2f) -> vec3f {
    return vec3f(v.x * axis.x - v.z * axis.y, v.y, v.x * axis.y + v.z * axis.x);
}

fn placed(corner: Corner) -> vec4f {
    return globals.clip_from_world * vec4f(corner.origin + turned(corner.at, corner.axis), 1.0);
}

@vertex
fn place_solid(corner: Corner) -> Plain {
    let clip = placed(corner);
    let color = corner.color.rgb * select(vec3f(1.0), corner.tint.rgb, corner.brush.w == 1u);
    // Walls in the shade get light from all that is around them.
    let lit = light(normalize(turned(corner.normal, corner.axis)));
    return Plain(clip, vec4f(color * mix(lit, vec3f(1.0, 0.98, 0.94), 0.22), 1.0), fog_at(clip));
}

@vertex
fn place_decal(corner: Corner) -> Plain {
    let clip = placed(corner);
    return Plain(clip, corner.color * corner.tint, fog_at(clip));
}

@fragment
fn paint_plain(in: Plain) -> @location(0) vec4f {
    return vec4f(fogged(in.color.rgb, in.fog), in.color.a);
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    @location(1) fog: f32,
    // In tiles.
    @location(2) at: vec2f,
    // How dark the joints are, how much the tiles differ, and how far each row is shifted.
    @location(3) @interpolate(flat) pattern: vec3f,
    // Half the width of a joint, in tiles.
    @location(4) @interpolate(flat) joint: vec2f,
}

@vertex
fn place_ground(corner: Corner) -> Ground {
    // Paving, boards, tiles and turf.
    var tiles_per_m = array(vec2f(1.1, 1.65), vec2f(0.6, 6.0), vec2f(2.2, 2.2), vec2f(2.6, 3.4));
    var patterns = array(vec3f(0.17, 0.06, 0.5), vec3f(0.2, 0.11, 0.37), vec3f(0.14, 0.04, 0.0), vec3f(0.0, 0.055, 0.41));
    let clip = placed(corner);
    let color = corner.color.rgb * light(turned(corner.normal, corner.axis));
    let scale = tiles_per_m[corner.brush.w];
    return Ground(clip, color, fog_at(clip), corner.at.xz * scale, patterns[corner.brush.w], scale * 0.007);
}

@fragment
fn paint_ground(in: Ground) -> @location(0) vec4f {
    let pixel = fwidth(in.at);
    let at = vec2f(in.at.x + floor(in.at.y) * in.pattern.z, in.at.y);
    let tile = floor(at);
    let scatter = fract(tile * vec2f(0.3719, 0.6173));
    let shade = fract((scatter.x + 0.31) * (scatter.y + 0.57) * 91.7) - 0.5;
    let joint = saturate((abs(at - tile - 0.5) - 0.5 + in.joint) / pixel + 0.5) * saturate(3.0 * in.joint / pixel);
    // The pattern fades where its tiles near the size of a pixel, and would shimmer.
    let strength = saturate(1.2 - 1.6 * max(pixel.x, pixel.y));
    let brightness = 1.0 + strength * (shade * in.pattern.y - max(joint.x, joint.y) * in.pattern.x);
    return vec4f(fogged(in.color * brightness, in.fog), 1.0);
}

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn place_sky(corner: Corner) -> Sky {
    let ray = globals.ahead + corner.at.x * globals.right + corner.at.y * globals.up;
    return Sky(vec4f(corner.at.xy, 0.0, 1.0), ray.xyz);
}

@fragment
fn paint_sky(in: Sky) -> @location(0) vec4f {
    let low = 1.0 - saturate(normalize(in.ray).y);
    return mix(globals.zenith, globals.horizon, low * low * low * low);
}
