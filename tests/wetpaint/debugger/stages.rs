//! Traces of compute and vertex shaders, and hunts that pass through them.

use serde_json::{Value, json};

use crate::support::*;

/// Returns each hit of a trace as its name and its values.
fn values(answer: &Value) -> Vec<(String, Value)> {
    let hits = answer["trace"].as_array().unwrap().iter();
    hits.map(|hit| (hit["name"].as_str().unwrap().to_owned(), hit["value"].clone())).collect()
}

fn named(hits: &[(&str, Value)]) -> Vec<(String, Value)> {
    hits.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect()
}

/// Returns each step of a hunt as its file, line and name, and the keys that say where it is.
fn path(answer: &Value) -> Vec<String> {
    let step = |clue: &Value| {
        let place = ["invocation", "vertex", "pixel"].into_iter().find(|key| !clue[key].is_null()).unwrap();
        let [file, name] = ["file", "name"].map(|key| clue[key].as_str().unwrap());
        format!("{file}:{} {name} {place} {} frame {}", clue["line"], clue[place], clue["frame"])
    };
    answer["non_finite_path"].as_array().unwrap().iter().map(step).collect()
}

const SUMS: [(&str, &str); 2] = [
    (
        "sums.wgsl",
        "struct Cell { sum: f32, turns: u32 }
var<storage, read_write> cells: array<Cell, 64>;
var<workgroup> seeds: array<f32, 4>;
@compute @workgroup_size(2, 2) fn add(@builtin(global_invocation_id) id: vec3u) {
    let row = 8u * id.y + id.x;
    seeds[row % 2u + 2u * (id.y % 2u)] = f32(row);
    workgroupBarrier();
    var sum = cells[row].sum;
    for (var i = 0; i < 4; i++) {
        sum += 0.5 * seeds[i];
    }
    cells[row].sum = sum;
}",
    ),
    (
        "sums.comp",
        "struct Cell { float sum; uint turns; };
layout(local_size_x = 2, local_size_y = 2) in; buffer Cells { Cell cells[64]; };
shared float seeds[4];
void main() { uvec3 id = gl_GlobalInvocationID;
    uint row = 8u * id.y + id.x;
    seeds[row % 2u + 2u * (id.y % 2u)] = float(row);
    barrier();
    float sum = cells[row].sum;
    for (int i = 0; i < 4; i++) {
        sum += 0.5 * seeds[i];
    }
    cells[row].sum = sum;
}",
    ),
];

#[test]
fn an_invocations_trace_equals_the_cpus_in_both_languages() {
    let seeds = [20.0, 21.0, 28.0, 29.0];
    let mut sum = 2.0 * 0.5 * seeds.iter().sum::<f64>();
    let mut expected = vec![
        ("id", json!([5, 2, 0])),
        ("row", json!([21])),
        ("seeds[]", json!([21.0])),
        ("sum", json!([sum])),
        ("i", json!([0])),
    ];
    for (turn, seed) in seeds.into_iter().enumerate() {
        sum += 0.5 * seed;
        expected.extend([("sum", json!([sum])), ("i", json!([turn + 1]))]);
    }
    expected.push(("cells[].sum", json!([sum])));

    for pass in SUMS {
        let folder = Folder::new(&[pass, ("sketch.toml", "pass.sums.groups = [4, 4, 1]")]);
        let answer = folder.probe(". --target sums --frames 3 --invocation 5,2,0 --trace");
        assert_eq!(values(&answer), named(&expected), "{}", pass.0);
        assert_eq!(answer["trace"][5]["line"], 10);

        let answer = folder.probe(". --target sums --frames 3 --row 21 --trace");
        assert_eq!(answer["value"], json!({ "sum": sum, "turns": 0 }));
        assert_eq!(answer["traced"], json!({ "target": "sums", "invocation": [5, 2, 0] }));
        assert_eq!(values(&answer), named(&expected));
    }
}

#[test]
fn a_texel_leads_to_the_invocation_that_wrote_it() {
    let source = "var image: texture_storage_2d<rgba32float, write>;
        @compute @workgroup_size(4, 4) fn paint(@builtin(global_invocation_id) id: vec3u) {
            if id.x > 0u { textureStore(image, vec2u(id.y, 7u - id.x), vec4f(vec3f(id), 1.0)); }
        }";
    let folder = Folder::new(&[("image.wgsl", source)]);
    let answer = folder.probe(". --size 8x8 --pixel 6,2 --trace");
    assert_eq!(answer["traced"]["invocation"], json!([5, 6, 0]));
    assert_eq!(values(&answer).last().unwrap().1, answer["value"]);
    let unwritten = folder.probe(". --size 8x8 --pixel 6,7 --trace");
    assert_eq!((&unwritten["traced"], &unwritten["trace"]), (&Value::Null, &json!([])));

    let toy = "@compute @workgroup_size(4, 4) fn main_image(@builtin(global_invocation_id) id: uint3) {
        textureStore(screen, id.xy, float4(1.0)); }";
    let answer = Folder::new(&[("toy.wgsl", toy)]).probe("toy.wgsl --size 8x8 --pixel 6,2 --trace");
    assert_eq!(answer["traced"]["invocation"], json!([6, 5, 0]));
}

#[test]
fn a_vertexs_trace_equals_the_cpus_in_both_languages() {
    let in_glsl = [
        (
            "image.vert",
            "out float level;\nvoid main() { int index = gl_VertexID; int copy = gl_InstanceID;
                float x = 0.0;
                for (int i = 0; i < 700; i++) x += float(index + copy);
                gl_PointSize = 2.0;
                level = x; gl_Position = vec4(x / 4096.0, 0, 0, 1); }",
        ),
        ("image.frag", "in float level; out vec4 color; void main() { color = vec4(level); }"),
    ];
    let in_wgsl = [(
        "image.wgsl",
        "var<private> level: f32;
        @vertex fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) copy: u32) -> @builtin(position) vec4f {
            var x = 0.0;
            for (var i = 0; i < 700; i++) { x += f32(index + copy); }
            iPointSize = 2.0;
            level = x; return vec4f(x / 4096.0, 0, 0, 1); }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }",
    )];
    for (files, result) in [(&in_glsl[..], "gl_Position"), (&in_wgsl[..], "return")] {
        let mut expected = vec![("index", json!([3])), ("copy", json!([2])), ("x", json!([0.0])), ("i", json!([0]))];
        for turn in 1..=700 {
            expected.extend([("x", json!([5.0 * f64::from(turn)])), ("i", json!([turn]))]);
        }
        let folder = Folder::new(files);
        folder.write("sketch.toml", "pass.image = { count = 4, instances = 3 }");
        let answer = folder.probe(". --size 8x8 --vertex 3 --instance 2 --trace");
        let mut traced = values(&answer);
        traced.retain(|(name, _)| !matches!(name.as_str(), "gl_VertexID" | "gl_InstanceID"));
        let ending = traced.split_off(expected.len());
        assert_eq!(traced, named(&expected));
        let position = json!([0.8544922, 0.0, 0.0, 1.0]);
        assert_eq!(ending[1..], named(&[("level", json!([3500.0])), (result, position)]));
    }
}

#[test]
fn what_cannot_be_traced_is_refused_by_name() {
    let folder = Folder::new(&[SUMS[0], ("image.glsl", &glsl("1")), ("sketch.toml", "pass.sums.groups = [4, 4, 1]")]);
    folder.fail("probe . --target sums --invocation 8,0,0", 2, "outside `sums`, which runs 8x8x1");
    folder.fail("probe . --target sums --vertex 0", 2, "is a compute pass");
    folder.fail("probe . --target sums --row 64", 2, "has 64 rows");
    folder.fail("probe . --invocation 0", 2, "not a compute pass");
    folder.fail("probe . --vertex 0", 2, "no vertex shader");
    folder.fail("probe . --row 0", 2, "has no rows");
    folder.fail("probe . --size 2x2 --pixel 0,0 --fragment 1", 2, "the pixel has 1");
    folder.fail("probe . --pixel 0,0 --vertex 1", 2, "cannot be used with");
}

const AGENTS: [&[(&str, &str)]; 2] = [
    &[
        (
            "walk.wgsl",
            "struct Agent { x: f32, heat: vec2f }
var<storage, read_write> agents: array<Agent, 8>;
@compute @workgroup_size(4) fn walk(@builtin(global_invocation_id) id: vec3u) {
    var agent = agents[id.x];
    let gain = 1.0 / (abs(f32(iFrame) - 70.0) + abs(f32(id.x) - 5.0));
    agent.heat.y += gain;
    agent.x = (f32(id.x) + 0.5) / 4.0 - 1.0;
    agents[id.x] = agent;
}",
        ),
        (
            "dots.wgsl",
            "struct Agent { x: f32, heat: vec2f }
var<storage> agents: array<Agent, 8>;
struct Dot { @builtin(position) place: vec4f, @location(0) heat: f32 }
@vertex fn place(@builtin(vertex_index) index: u32) -> Dot {
    return Dot(vec4f(agents[index].x, 0.0, 0.0, 1.0), agents[index].heat.y);
}
@fragment fn paint(dot: Dot) -> @location(0) vec4f { return vec4f(dot.heat); }",
        ),
    ],
    &[
        (
            "walk.comp",
            "struct Agent { float x; vec2 heat; };
layout(local_size_x = 4) in; layout(std430) buffer agents { Agent list[8]; };
void main() { uint id = gl_GlobalInvocationID.x;
    Agent agent = list[id];
    float gain = 1.0 / (abs(float(iFrame) - 70.0) + abs(float(id) - 5.0));
    agent.heat.y += gain;
    agent.x = (float(id) + 0.5) / 4.0 - 1.0;
    list[id] = agent;
}",
        ),
        (
            "dots.vert",
            "struct Agent { float x; vec2 heat; };
layout(std430) readonly buffer agents { Agent list[8]; };
out float heat;
void main() { gl_Position = vec4(list[gl_VertexID].x, 0, 0, 1);
    heat = list[gl_VertexID].heat.y; }",
        ),
        ("dots.frag", "in float heat; out vec4 color; void main() { color = vec4(heat); }"),
    ],
];

#[test]
fn a_nan_planted_in_a_compute_pass_is_followed_from_the_picture_through_a_vertex_pass() {
    let steps =
        [("dots.wgsl:7 dot.heat", "dots.wgsl:5", "walk.wgsl"), ("dots.frag:1 heat", "dots.vert:5", "walk.comp")];
    for (files, (fragment, vertex, walk)) in AGENTS.into_iter().zip(steps) {
        let folder = Folder::new(files);
        folder.write("image.glsl", reading("dots", "at(dots)"));
        folder.write("sketch.toml", "pass.dots = { mode = 'points', count = 8 }");
        let path = path(&folder.probe(". --size 8x1 --frames 130 --pixel 5,0 --trace"));
        let expected = [
            "image.glsl:3 dots pixel [5,0] frame 129".to_owned(),
            format!("{fragment} pixel [5,0] frame 129"),
            format!("{vertex} agents vertex 5 frame 129"),
            format!("{walk}:4 agents invocation [5,0,0] frame 129"),
            format!("{walk}:4 agents invocation [5,0,0] frame 128"),
            format!("{walk}:5 gain invocation [5,0,0] frame 70"),
        ];
        assert_eq!(path, expected);
    }
}

#[test]
fn a_hunt_passes_through_workgroup_memory_storage_textures_and_a_pass_that_ran_once() {
    let source = "var heat: texture_storage_2d<r32float, read_write>;
var<storage, read_write> total: array<f32, 1>;
var<workgroup> parts: array<f32, 4>;
@compute @workgroup_size(2, 2) fn seed(@builtin(global_invocation_id) id: vec3u) {
    let root = sqrt(2.5 - f32(id.x + 2u * id.y));
    textureStore(heat, id.xy, vec4f(root));
}
@compute @workgroup_size(4) fn gather(@builtin(local_invocation_index) lane: u32) {
    parts[lane] = textureLoad(heat, vec2u(lane % 2u, lane / 2u)).x;
    workgroupBarrier();
    if lane == 0u { total[0] = parts[0] + parts[1] + parts[2] + parts[3]; }
}
fn mainImage(p: vec2f) -> vec4f { return vec4f(total[0]); }";
    let folder = Folder::new(&[("a.wgsl", source), ("sketch.toml", "pass.'a/seed'.once = true")]);
    let expected = [
        "a.wgsl:13 total pixel [0,0] frame 4",
        "a.wgsl:11 parts invocation [0,0,0] frame 4",
        "a.wgsl:9 heat invocation [3,0,0] frame 4",
        "a.wgsl:5 root invocation [1,1,0] frame 0",
    ];
    assert_eq!(path(&folder.probe(". --size 2x2 --frames 5 --pixel 0,0 --trace")), expected);
    folder.fail("probe . --size 2x2 --frames 2 --target a/seed --invocation 0", 1, "runs once");
}

#[test]
fn an_effects_stages_are_traced_and_a_hunt_leads_through_it_to_the_sketch() {
    let effect = "var<storage, read_write> sums: array<f32, 2>;
@compute @workgroup_size(2) fn add(@builtin(global_invocation_id) id: vec3u) {
    sums[id.x] += textureLoad(iChannel0, vec2u(id.x, 0u), 0).x;
}
fn mainImage(p: vec2f) -> vec4f { return vec4f(sums[u32(p.x)]); }";
    let folder = Folder::new(&[
        ("image.glsl", &glsl("1.0 / (abs(float(iFrame) - 3.0) + abs(p.x - 1.5))")),
        ("sum/total.wgsl", effect),
        ("sketch.toml", "effects = ['sum']"),
    ]);
    let answer = folder.probe(". --size 2x1 --frames 3 --target sum/total/add --invocation 1");
    assert_eq!(values(&answer).last().unwrap().1, json!([1.8333334]));
    let path = path(&folder.probe(". --size 2x1 --frames 8 --pixel 1,0 --trace"));
    assert_eq!(path.last().unwrap(), "image.glsl:1 c pixel [1,0] frame 3");
}

#[test]
fn a_meshs_vertex_has_its_own_attributes_in_any_mode() {
    let vertex = "void main() { vec3 place = position; gl_PointSize = 3.0; gl_Position = vec4(place, 2); }";
    let folder = Folder::new(&[
        ("image.vert", vertex),
        ("image.frag", "void main() { gl_FragColor = vec4(1); }"),
        ("fan.obj", "v -1 0 0\nv 1 0 0\nv 0 1 0\nv 0 -1 0\nf 1 2 3\nf 1 4 2\n"),
    ]);
    for mode in ["triangles", "lines", "points"] {
        folder.write("sketch.toml", format!("pass.image = {{ mesh = 'fan.obj', mode = '{mode}' }}"));
        let traced = values(&folder.probe(". --size 8x8 --vertex 2"));
        assert!(traced.contains(&("place".into(), json!([0.0, 1.0, 0.0]))), "{mode}: {traced:?}");
    }
    folder.fail("probe . --vertex 4", 2, "has 4 vertices");

    let stock = Folder::new(&[("image.glsl", &glsl("1")), ("sketch.toml", "pass.image.mesh = 'cube'")]);
    assert!(values(&stock.probe(". --size 8x8 --vertex 2")).iter().any(|(name, _)| name == "position"));
}
