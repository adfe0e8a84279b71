#!/usr/bin/env bash
# Renders each shader of a collection as it is, and lays the pictures out on one sheet for a person to judge.
#
# usage: benches/contact_sheet.sh WETPAINT OUT SHADER...
#
# OUT gets sheet.png, and each shader's picture and messages under its number. A line for each shader says whether it
# failed, drew one flat colour, or drew something else. RENDER_OPTIONS holds further options for `wetpaint render`.
set -euo pipefail
wetpaint=${1:?name the wetpaint program}
out=${2:?name a folder for the pictures}
shift 2
read -ra options <<<"${RENDER_OPTIONS:-}"
mkdir -p "$out"

number=0
tiles=()
for shader in "$@"; do
    number=$((number + 1))
    picture=$out/$number.png
    log=$out/$number.txt
    if "$wetpaint" render "$shader" -o "$picture" --size 160x90 --time 2.5 --frames 3 "${options[@]}" >"$log" 2>&1; then
        colours=$(convert "$picture" -alpha off -format %k info:)
        if ((colours > 1)); then verdict=drawn; else verdict=flat; fi
    else
        verdict="failed: $(grep -m 1 '^error' "$log" || true)"
        convert -size 160x90 xc:magenta "$picture"
    fi
    echo "$number $shader: $verdict"
    name=$(basename "$shader")
    tiles+=(-label "$number ${name:0:22}" "$picture")
done
montage -pointsize 11 "${tiles[@]}" -alpha off -tile 8x -geometry 160x90+2+2 "$out/sheet.png"
