#!/usr/bin/env bash
# usage: edit_loop.sh WETPAINT DIR [PEER]
# Times wetpaint, and a glslViewer beside it, from outside. DIR holds tools/save_to_pixels.py and the scenes in bench/.
# SCENES, SEEDS, SAVES and STARTS narrow or lengthen the run.
set -euo pipefail
wetpaint=$1 references=$(realpath "$2") peer=${3:+$(realpath "$3")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MESA_SHADER_CACHE_DISABLE=true XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config

# Sets `file`, `template` and `window` for one tool and scene.
prepare() {
    local tool=$1 scene=$2
    rm -rf sketch frames && mkdir sketch frames
    if [[ $tool == peer ]]; then
        file=$work/sketch/live.frag template=$references/bench/$scene.glslviewer.tmpl
        window=("$peer" "$file" -x 0 -y 0 -w 640 -h 360 --noncurses)
    else
        file=$work/sketch/image.glsl template=$references/bench/$scene.glsl.tmpl
        window=("$wetpaint" sketch --size 640x360 --no-ui)
        if [[ -d $references/bench/$scene ]]; then
            cp "$references/bench/$scene"/*.glsl sketch
            template=$references/bench/$scene/image.glsl.tmpl
        fi
    fi
}

# The raymarcher, frozen in a pass of its own, under a picture that moves.
prepare_layered() {
    local tool=$1 frozen
    prepare "$tool" raymarch
    frozen=$(sed '/^#define iTime/d; s/iTime/1.0/g; s/{{COLOR}}/0, 0, 0/' "$template")
    local picture='vec4(gl_FragCoord.x < 32.0 ? vec3({{COLOR}}) : gl_FragCoord.x < 64.0 ? fract(u_time * vec3(3.9, 0.37, 0.05))
        : texture2D(u_buffer0, gl_FragCoord.xy / u_resolution).rgb, 1.0)'
    local top="uniform sampler2D u_buffer0; uniform vec2 u_resolution; uniform float u_time;
        void main() { gl_FragColor = $picture; }"
    template=$work/layered.tmpl
    if [[ $tool == peer ]]; then
        printf '#if defined(BUFFER_0)\n%s\n#else\n%s\n#endif\n' "$frozen" "${top//; /;$'\n'}" >"$template"
    else
        echo "$frozen" >sketch/u_buffer0.glsl
        echo "$top" >"$template"
    fi
}

time_window() {
    local label=$1
    python3 "$references/tools/save_to_pixels.py" --file "$file" --template "$template" --heartbeat 48,180 \
        --pause 0.7 --saves "${SAVES:-21}" --json samples.json "${@:2}" -- "${window[@]}" >/dev/null || true
    jq -r --arg name "$label" 'del(.load_average) | to_entries
        | map(select(.value != [] and .value != 0) | .key + " " + ([.value] | flatten | sort | .[length / 2 | floor] * 10 | round / 10 | tostring))
        | $name + ": " + join(", ")' samples.json
}

# The median of five. Start-up is included, for both tools.
time_export() {
    local label=$1 frames=30 command
    sed 's/{{COLOR}}/1.0, 0.0, 0.0/' "$template" >"$file"
    command=("$wetpaint" render ../sketch --size 1280x720 --frames "$frames" --fps "$frames" -o %04d.png)
    [[ $label == peer* ]] && command=("$peer" "$file" -w 1280 -h 720 --headless --noncurses -E "sequence,0,1,$frames")
    rm -f seconds
    for _ in 1 2 3 4 5; do
        rm -f frames/*
        (cd frames && xvfb-run -a /usr/bin/time -qa -f %e -o ../seconds timeout 60 "${command[@]}" </dev/null >/dev/null 2>&1) || true
    done
    jq -rs --arg name "$label" --argjson files "$(find frames -name '*.png' | wc -l)" \
        '"\($name): files \($files), fps \($files / sort[2] * 10 | round / 10)"' seconds
}

# Panels never size the picture, so both are 640x360.
time_panels() {
    prepare wetpaint raymarch
    time_window "wetpaint without panels" --starts 5 --saves 0 --steady 3
    window=("$wetpaint" sketch --size 640x360)
    time_window "wetpaint with panels" --starts 5 --saves 0 --steady 3
}

# From file to validated IR, for every pass of each public shader: all of a reload that is not the driver's.
time_front_end() {
    "$wetpaint" check --media "$references/corpus/media" "$references"/corpus/shadertoy/*.json 2>/dev/null |
        while read -r _; do echo "$EPOCHREALTIME"; done |
        jq -rs '[range(1; length) as $n | .[$n] - .[$n - 1]] | sort | "wetpaint front end: median_ms \(.[length / 2 | floor] * 1e4 | round / 10)"' || true
}

# Random public shaders, in both tools. A shader that wetpaint fails to show is named in the output.
time_public_shaders() {
    local seed
    for seed in ${SEEDS:-1 2 3}; do
        python3 "$references/tools/real_speed.py" "$wetpaint" "$peer" --count 4 --seed "$seed" || true
    done
}

for scene in ${SCENES:-gradient raymarch feedback static layered panels corpus public}; do
    for tool in wetpaint ${peer:+peer}; do
        case $scene in
        corpus) [[ $tool == peer ]] || time_front_end ;;
        public) [[ $tool == wetpaint ]] || time_public_shaders ;;
        panels) [[ $tool == peer ]] || time_panels ;;
        static) prepare "$tool" static && time_window "$tool static" --starts 1 --saves 0 --steady 3 ;;
        layered) prepare_layered "$tool" && time_window "$tool layered" --starts 1 --saves 0 --steady 3 ;;
        *)
            prepare "$tool" "$scene"
            time_window "$tool $scene number" --starts "${STARTS:-7}" --steady 1
            time_window "$tool $scene code" --starts 1 --edit code --rename
            time_export "$tool $scene export"
            ;;
        esac
    done
done
