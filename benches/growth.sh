#!/usr/bin/env bash
# usage: growth.sh WETPAINT
# Times each command on a sketch of a usual size and on one ten times as large.
set -euo pipefail
wetpaint=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MESA_SHADER_CACHE_DISABLE=true

paint() { echo "void mainImage(out vec4 c, in vec2 p) { c = vec4($1); }"; }

timed() {
    /usr/bin/time -f "$1: %e s, %M KiB" "$wetpaint" "${@:2}" >/dev/null
}

for times in 1 10; do
    rm -rf -- * && mkdir lines passes files trail points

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

    paint 'sin(iTime)' >passes/p0.glsl
    for ((n = 1; n < 5 * times; n++)); do
        { echo "uniform sampler2D p$((n - 1));" && paint "texture(p$((n - 1)), p / iResolution.xy) + $n.0"; } >"passes/p$n.glsl"
    done
    timed "render, $((5 * times)) passes" render passes --size 640x360 --frames 10 -o out.png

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
done
