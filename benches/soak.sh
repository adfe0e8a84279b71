#!/usr/bin/env bash
# usage: soak.sh WETPAINT [SECONDS] [FPS] [WxH] [OPTION...]
# Plays a set on a private Xvfb, with moving controls, a switch every 3 seconds and a sketch that is broken and mended.
# Prints its memory over time, and what a grab of the output window saw. Fails on a black frame or an early end.
set -euo pipefail
wetpaint=$(realpath "$1")
seconds=${2:-1200}
fps=${3:-10}
size=${4:-96x54}
work=$(mktemp -d)
children=()
trap 'kill "${children[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config XDG_STATE_HOME=$work/state
unset WAYLAND_DISPLAY

# Every sketch is bright, and has a corner that changes on each frame, so that a repeated frame can be told.
paint() {
    mkdir -p "$1"
    cat >"$1/.next" <<END
uniform float knob = 50.0; // 0..100
void mainImage(out vec4 c, in vec2 p) {
    vec2 uv = p / iResolution.xy;
    c = vec4(0.3 + 0.7 * clamp(vec3($2), 0.0, 1.0), 1.0);
    if (p.x < 8.0) c.g = 0.3 + float(iFrame % 64) / 100.0;
}
END
    mv "$1/.next" "$1/image.glsl"
}

paint waves 'sin(9.0 * uv.x + iTime), uv.y, knob / 100.0'
paint smear 'mix(texture(iPrev, 0.98 * uv + 0.01).rgb - 0.3, vec3(sin(iTime), uv.x, knob / 100.0), 0.1)'
paint meter 'texture(iAudio, vec2(uv.x, 0.25)).r, uv.y, knob / 100.0'
echo 'effects = ["glow"]' >meter/sketch.toml
paint broken 'oops'
ffmpeg -v error -f lavfi -i 'sine=220:beep_factor=4:duration=30' song.wav

Xvfb -screen 0 "$((${size%x*} + 640))x$((${size#*x} + 360))x24" -nolisten tcp -nocursor -displayfd 3 3>display 2>/dev/null &
children+=($!)
until [[ -s display ]]; do sleep 0.1; done
DISPLAY=:$(<display)
export DISPLAY

"$wetpaint" waves smear broken meter --audio song.wav --mute --osc 0 --size 640x360 --max-fps "$fps" --fade 0.5 \
    --output-window="$size" "${@:5}" 2>log &
player=$!
children+=("$player")
timeout 120 xdotool search --sync --onlyvisible --name 'wetpaint output' windowmove --sync 640 0
port=$(sed -n 's/^note: listening for OSC on 127.0.0.1://p' log)

grab() { ffmpeg -nostdin -hide_banner -nostats -f x11grab -draw_mouse 0 -video_size "$size" "$@"; }
is_black() { grab -i "$DISPLAY+640,0" -frames:v 1 -vf blackframe -f null - 2>&1 | grep pblack >/dev/null; }
while is_black; do kill -0 "$player" && sleep 0.5; done

# Sends one whole number below 256 to an address, which is padded with zeros to a multiple of four bytes.
osc() {
    local padding='\0\0\0\0' number
    printf -v number '\\x%02x' "$2"
    printf '%s%b' "$1" "${padding:2*(${#1} % 4)},i\\0\\0\\0\\0\\0$number" | dd status=none iflag=fullblock >"/dev/udp/127.0.0.1/$port"
}

grab -framerate $((3 * fps)) -i "$DISPLAY+640,0" -t "$seconds" -vf blackframe -f framecrc frames 2>grabs &
grabber=$!
children+=("$grabber")

began=$SECONDS switches=0 turns=0 samples=0
echo 'seconds  resident MiB  threads  open files'
while ((SECONDS - began < seconds)); do
    kill -0 "$player" || { cat log && exit 1; }
    osc /knob $((turns++ % 100))
    if ((SECONDS - began >= 3 * switches)); then
        ((++switches % 2)) && how='fade' || how='cut'
        osc "/set/$how" $((switches * 3 % 4 + 1))
        case $((switches % 10)) in
        3) paint waves 'oops' ;;
        8) paint waves "sin($switches.0 * uv.x + iTime), uv.y, knob / 100.0" ;;
        esac
    fi
    if ((SECONDS - began >= samples * seconds / 20)); then
        files=("/proc/$player/fd/"*)
        awk -v at=$((SECONDS - began)) -v files=${#files[@]} '/^VmRSS/ { kib = $2 } /^Threads/ { threads = $2 }
            END { printf "%7d  %12.1f  %7d  %10d\n", at, kib / 1024, threads, files }' "/proc/$player/status"
        samples=$((samples + 1))
    fi
    sleep 0.25
done
wait "$grabber"

# A grab's time is counted in thirds of a frame.
black=$(grep -c pblack grabs || true)
awk -F ', *' -v switches=$switches -v black="$black" '!/^#/ {
        grabs++
        if ($6 == last) next
        if (pictures++) { gap = ($3 - changed) / 3; if (gap > longest) longest = gap; if (gap > 2) long++ }
        last = $6; changed = $3
    }
    END { printf "%d switches, %d grabs, %d pictures, %d black, %d gaps over two frames, longest %.1f frames\n",
        switches, grabs, pictures, black, long, longest }' frames
((black == 0))
