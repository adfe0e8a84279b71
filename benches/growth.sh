#!/usr/bin/env bash
# usage: growth.sh WETPAINT
# Times each command and panel on a sketch of a usual size and on one ten times as large. It needs a display.
set -euo pipefail
wetpaint=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MESA_SHADER_CACHE_DISABLE=true XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config

paint() { echo "void mainImage(out vec4 c, in vec2 p) { c = vec4($1); }"; }

timed() {
    /usr/bin/time -f "$1: %e s, %M KiB" "$wetpaint" "${@:2}" >/dev/null
}

# The window thread's processor time for a frame, at 10 a second, with the panel that a key opens.
timed_panel() {
    local label=$1 key=$2 window before
    rm -rf config
    "$wetpaint" "${@:3}" --size 1280x720 --scale 0.05 --max-fps 10 &
    window=$!
    spent() { cut -d ' ' -f 1 "/proc/$window/schedstat"; }
    sleep 3 && xdotool search --sync --name wetpaint windowfocus --sync key --window 0 "$key" && sleep 2
    before=$(spent) && sleep 3
    echo "$label: $((($(spent) - before) / 30000)) us a frame"
    kill "$window" && wait "$window"
}

for times in 1 10; do
    rm -rf -- * && mkdir lines passes files trail points agents media model

    echo 'float f0(float x) { return x; }' >lines/image.glsl
    for ((n = 1; n <= 100 * times; n++)); do
        printf 'float f%d(float x) {\n  float y = sin(x * %d.5);\n  y += cos(y + x);\n  return 0.4 * y;\n}\n' "$n" "$n"
    done >>lines/image.glsl
    {
        echo 'float all_of(float x) {'
        seq -f '  x += f%g(x);' $((100 * times))
        echo '  return x; }'
        paint 'all_of(p.x)'
    } >>lines/image.glsl
    timed "check, $((600 * times)) lines" check lines
    timed "render, $((600 * times)) lines" render lines --size 64x64 -o out.png
    { head -n -1 lines/image.glsl && paint 'sin(iTime)'; } >lines/unused.glsl
    timed_panel "source, $((600 * times)) lines" s lines/unused.glsl

    paint 'sin(iTime)' >passes/p0.glsl
    for ((n = 1; n < 5 * times; n++)); do
        { echo "uniform sampler2D p$((n - 1));" && paint "texture(p$((n - 1)), p / iResolution.xy) + $n.0"; } >"passes/p$n.glsl"
    done
    timed "render, $((5 * times)) passes" render passes --size 640x360 --frames 10 -o out.png
    for panel in strip:f graph:g inspector:i; do
        timed_panel "${panel%:*}, $((5 * times)) passes" "${panel#*:}" passes
    done

    for ((n = 0; n < 50 * times; n++)); do paint "$n" >"files/s$n.glsl"; done
    timed "render, $((50 * times)) files" render files --target s0 --size 640x360 -o out.png
    timed "check, $((50 * times)) files" check files

    size=$((times == 1 ? 1216 : 3840))x$((times == 1 ? 684 : 2160))
    timed "render, $size" render passes --target p2 --size "$size" -o out.png
    timed "probe, $size" probe passes --target p2 --size "$size" --pixel 9,9

    paint 'texture(iTrail, p / iResolution.xy)' >trail/image.glsl
    awk -v count=$((10000 * times)) 'BEGIN { for (n = 0; n < count; n++)
        printf "{\"t\": %f, \"pointer\": [%f, %f]}\n", n / count, 0.5 + 0.4 * sin(9 * n / count), n / count }' >events.jsonl
    timed "render, $((10000 * times)) trail events" render trail --size 640x360 --frames 60 --input events.jsonl -o out.png

    echo 'attribute float vertexId; uniform float vertexCount;
    void main() { gl_Position = vec4(sin(vertexId), vertexId / vertexCount, 0, 1); gl_PointSize = 1.; }' >points/image.vert
    echo "out vec4 c; void main() { c = vec4(1); }" >points/image.frag
    printf '[pass.image]\ncount = %d\n' $((100000 * times)) >points/sketch.toml
    timed "render, $((100000 * times)) points" render points --size 640x360 -o out.png

    echo "var<storage, read_write> agents: array<vec2f, $((100000 * times))>;" >agents/common.wgsl
    echo '@compute @workgroup_size(64) fn walk(@builtin(global_invocation_id) id: vec3u) {
        agents[id.x] += sin(agents[id.x].yx + f32(id.x)); }' >agents/walk.wgsl
    echo 'fn mainImage(p: vec2f) -> vec4f { return agents[u32(p.x)].xyxy; }' >agents/image.wgsl
    timed "render, $((100000 * times)) agents" render agents --size 640x360 --frames 60 -o out.png
    timed_panel "table, $((100000 * times)) agents" 1 agents

    awk -v cells=$((times == 1 ? 224 : 708)) 'BEGIN { side = cells + 1
        for (n = 0; n < side * side; n++) print "v", n % side, int(n / side), 9 * sin(n % side / 20)
        for (n = 1; n < cells * side; n++) if (n % side) print "f", n, n + 1, n + side + 1, n + side }' >model/waves.obj
    paint 'vNormal, 1' >model/image.glsl
    printf '[pass.image]\nmesh = "waves.obj"\n' >model/sketch.toml
    timed "render, $((100000 * times)) triangles" render model --size 640x360 -o out.png

    ffmpeg -v error -f lavfi -i "sine=duration=$((30 * times))" media/song.mp3 -f lavfi -i testsrc=size=640x360:rate=30 \
        -map 1 -t $((2 * times)) media/clip.mp4
    { echo 'uniform sampler2D clip;' && paint 'texture(clip, p / iResolution.xy) + texture(iAudio, p / 640.0)'; } >media/image.glsl
    timed "render, $((30 * times)) s of song" render media --size 640x360 -o out.png
    for format in mp4 gif; do
        timed "render, $((2 * times)) s of $format" render media --size 640x360 --fps 30 --duration $((2 * times)) -o "out.$format"
    done
done
