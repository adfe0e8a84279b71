#!/usr/bin/env bash
# Draws every preset on conda-forge's Mesa, which is years newer than Debian's, and compares the two pictures.
# shellcheck source=platforms/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

LEAST_PSNR_DB=35

install_conda mesa mesa-lavapipe
manifests=("$tools"/mesa/share/vulkan/icd.d/lvp_icd*.json)

on_second_driver() {
    VK_ICD_FILENAMES=${manifests[0]} LD_LIBRARY_PATH=$tools/mesa/lib "$wetpaint" "$@"
}

count=0
for preset in presets/*/; do
    "$wetpaint" render "$preset" --size 160x90 --frames 4 -o "$scratch/first.png"
    on_second_driver render "$preset" --size 160x90 --frames 4 -o "$scratch/second.png"
    psnr=$(ffmpeg -i "$scratch/first.png" -i "$scratch/second.png" -lavfi psnr -f null - 2>&1 | grep -oP 'average:\K\S+')
    [[ $psnr == inf ]] || ((${psnr%.*} >= LEAST_PSNR_DB)) || fail "$preset differs between the drivers: $psnr dB"
    count=$((count + 1))
done

echo 'void mainImage(out vec4 c, vec2 p) { while (p.x > 0.0) p.x += 1.0; c = p.xyxy; }' >"$scratch/endless.glsl"
if on_second_driver render "$scratch/endless.glsl" --size 8x8 -o "$scratch/out.png" 2>"$scratch/log"; then
    fail "an endless loop went unnoticed"
fi
grep -q 'endless.glsl:1:' "$scratch/log" || fail "an endless loop was not named: $(<"$scratch/log")"
echo "second-driver: $count presets match, and an endless loop is stopped"
