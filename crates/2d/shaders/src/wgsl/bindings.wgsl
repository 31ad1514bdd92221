// What styled quads and shaped lights read, besides the plain shader's images. WebGL2 has no storage
// buffers, so the draw list's words are in a texture.

const QD_SLOTS = 8u;
const QD_SHAPES = true;
const QD_WORDS_IN_A_ROW = 2048u;

@group(2) @binding(0) var qd_extra_0: texture_2d<f32>;
@group(2) @binding(1) var qd_extra_1: texture_2d<f32>;
@group(2) @binding(2) var qd_extra_2: texture_2d<f32>;
@group(2) @binding(3) var qd_extra_3: texture_2d<f32>;
@group(2) @binding(4) var qd_normal_map: texture_2d<f32>;
@group(2) @binding(5) var qd_behind: texture_2d<f32>;
@group(2) @binding(6) var qd_words: texture_2d<u32>;
@group(2) @binding(7) var qd_repeating: sampler;

fn qd_word(place: u32) -> u32 {
    return textureLoad(qd_words, vec2(i32(place % QD_WORDS_IN_A_ROW), i32(place / QD_WORDS_IN_A_ROW)), 0).x;
}

fn qd_number(place: u32) -> f32 {
    return bitcast<f32>(qd_word(place));
}

fn qd_pair(place: u32) -> vec2f {
    return vec2(qd_number(place), qd_number(place + 1u));
}

fn qd_color(word: u32) -> vec4f {
    return vec4f((vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}
