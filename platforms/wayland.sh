#!/usr/bin/env bash
# Opens the window under Weston, which itself draws to a private X server whose pixels can be read.
# shellcheck source=platforms/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Saves a shader that paints one colour, or white while the W key is held.
paint() {
    echo "void mainImage(out vec4 c, vec2 p) { c = vec4($1, 1) + texelFetch(iKeyboard, ivec2(87, 0), 0).x; }" \
        >"$scratch/sketch/image.glsl"
}

# Whether the screen has this colour, in hexadecimal, at a point away from Weston's pointer.
shows() {
    local grab=(-f x11grab -video_size 2x2 -grab_x 200 -grab_y 200 -i "$DISPLAY" -frames:v 1)
    [[ $(ffmpeg -v error "${grab[@]}" -f rawvideo -pix_fmt rgb24 - | od -An -tx1 -N3 | tr -d ' ') == "$1" ]]
}

start_display
weston --backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --width=800 --height=600 --no-config \
    --socket=wayland-test --log="$scratch/weston.log" &
started+=($!)
wait_for "Weston's socket" test -S "$XDG_RUNTIME_DIR/wayland-test"

mkdir "$scratch/sketch"
paint '1, 0, 0'
env -u DISPLAY WAYLAND_DISPLAY=wayland-test WAYLAND_DEBUG=client "$wetpaint" "$scratch/sketch" --no-ui --max-fps 10 \
    2>"$scratch/protocol.log" &
started+=($!)

wait_for "the picture" shows ff0000
paint '0, 1, 0'
wait_for "the saved edit" shows 00ff00
xdotool mousemove 400 300 click 1 keydown w
wait_for "the held key" shows ffffff
xdotool keyup w
grep -q 'set_app_id("wetpaint")' "$scratch/protocol.log" || fail "the window has no app id"
echo "wayland: the window opens with its app id, follows a save and takes a key"
