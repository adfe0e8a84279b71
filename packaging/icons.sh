#!/usr/bin/env bash
# Draws the Windows and macOS icons from wetpaint.svg. It needs Debian's librsvg2-bin, icoutils and icnsutils.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for size in 16 32 48 128 256 512; do
    rsvg-convert --width $size --height $size wetpaint.svg --output "$scratch/$size.png"
done
icotool --create --output windows/wetpaint.ico --raw="$scratch/256.png" "$scratch"/{16,32,48}.png
png2icns macos/wetpaint.icns "$scratch"/{16,32,128,256,512}.png
