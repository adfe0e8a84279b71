#!/usr/bin/env bash
# usage: tail.sh WETPAINT DIR
# Times file to first picture on public shaders, in wetpaint and in Chromium on the same driver, and lists each that takes
# wetpaint over three times as long. DIR holds tools/browser_reference.py, whose Python needs playwright and pillow.
# COUNT and SEED choose the shaders.
set -euo pipefail
wetpaint=$(realpath "$1") references=$(realpath "$2")
corpus=$references/corpus
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MESA_SHADER_CACHE_DISABLE=true XDG_CACHE_HOME=$work/cache
longest_secs=20

seconds_for() {
    local began=$EPOCHREALTIME
    timeout -s KILL "$longest_secs" "$wetpaint" render "$1" --media "$corpus/media" --size 128x72 -o out.png >/dev/null 2>&1 || true
    awk -v began="$began" -v ended="$EPOCHREALTIME" 'BEGIN { print ended - began }'
}

mapfile -t shaders < <(awk -v seed="${SEED:-1}" -v folder="$corpus/shadertoy" \
    'BEGIN { srand(seed) } $2 == "picture" { print rand(), folder "/" $1 ".json" }' "$corpus/shadertoy/INDEX.tsv" |
    sort | sed -n "1,${COUNT:-300}s/^[^ ]* //p")
xvfb-run -a python3 "$references/tools/browser_reference.py" "${shaders[@]}" --out browser --driver llvmpipe --frames 1 \
    --limit "$longest_secs" >chromium.tsv

# Chromium's page is already open, so wetpaint's own start, as timed on a blank shader, is taken off.
echo 'void mainImage(out vec4 color, in vec2 pixel) { color = vec4(0); }' >blank.glsl
start_secs=$(for _ in 1 2 3 4 5; do seconds_for blank.glsl; done | sort -g | sed -n 3p)
while read -r name chromium_secs _; do
    echo "$name $chromium_secs $(seconds_for "$corpus/shadertoy/$name.json" </dev/null)"
done <chromium.tsv | awk -v start="$start_secs" '
    { own = $3 - start; own_sum += own; chromium_sum += $2 }
    own > 3 * $2 { slow++; printf "%s: %.2f s, and %.2f s in Chromium\n", $1, own, $2 }
    END { printf "%d of %d took over three times as long. In all: %.0f s, and %.0f s in Chromium. A start takes %.2f s\n",
        slow, NR, own_sum, chromium_sum, start }'
