#!/usr/bin/env bash
# Counts how many of the tests of Tint, which is Chromium's WGSL compiler, pass `wetpaint check`.
#
# usage: benches/tint_tests.sh WETPAINT DAWN OUT [STEP]
#
# DAWN is a checkout of google/dawn. OUT gets a sketch for each test, and the errors in errors.txt. With a STEP, only
# one test in that many is taken.
set -euo pipefail
wetpaint=$(realpath "${1:?name the wetpaint program}")
tests=$(realpath "${2:?name a checkout of Dawn}")/test/tint
out=${3:?name a folder for the sketches}
step=${4:-1}
mkdir -p "$out"
cd "$out"

# These tests need an extension that is still an experiment, or values from Tint's command line.
experiments='chromium_|texel_buffer|multisampled_array|binding_array|atomic_vec2u|subgroup_size_control'
experiments+='|print\(|--overrides'
mapfile -t files < <(grep -rLE --include='*.wgsl' --exclude='*.expected.*' "$experiments" "$tests" | LC_ALL=C sort)

sketches=()
for ((index = 0; index < ${#files[@]}; index += step)); do
    name=${files[index]#"$tests"/}
    sketches+=("${name%.wgsl}")
done
printf '%s\0' "${sketches[@]}" | xargs -0 mkdir -p

for sketch in "${sketches[@]}"; do
    IFS= read -r -d '' text <"$tests/$sketch.wgsl" || true
    # A file with no such entry point would be taken for a library, and not be compiled.
    [[ $text =~ @(fragment|compute) ]] || text+=$'\n@fragment fn added_entry_point() {}'
    printf '%s\n' "$text" >"$sketch/image.wgsl"
done

printf '%s\0' "${sketches[@]}" | xargs -0 -n 100 "$wetpaint" check >passed.txt 2>errors.txt || true
echo "$(grep -c ': ok$' passed.txt) of ${#sketches[@]} pass"
