#!/usr/bin/env bash
# Builds for Windows with MinGW, and runs the tests under Wine, on Vulkan. Further arguments go to the tests.
# shellcheck source=platforms/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

TARGET=x86_64-pc-windows-gnu
MINGW=x86_64-w64-mingw32

# conda-forge has no standard library for this target, so it is built from its source.
install_rust() {
    local version objects part
    version=$(grep -oP '^rust-version = "\K[^"]+' Cargo.toml)
    install_conda "rust-$version" "rust=$version" "rust-src=$version"
    rust=$tools/rust-$version
    objects=$rust/lib/rustlib/$TARGET/lib
    mkdir -p "$objects"
    for part in rsbegin rsend; do
        [[ -f $objects/$part.o ]] || RUSTC_BOOTSTRAP=1 "$rust/bin/rustc" --target $TARGET --emit=obj -o "$objects/$part.o" \
            "$rust/lib/rustlib/src/rust/library/rtstartup/$part.rs"
    done
}

prepare_wine() {
    local windows=$tools/wine/drive_c/windows library
    # Wine 8 draws wrongly on Direct3D 12.
    export WINEPREFIX=$tools/wine WINEDEBUG=-all WGPU_BACKEND=vulkan
    wineboot --init 2>/dev/null
    $MINGW-gcc-posix -shared -o "$windows/system32/bcryptprimitives.dll" platforms/process_prng.c
    for library in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
        cp "$($MINGW-g++-posix -print-file-name=$library)" "$windows/system32"
    done
    # A test shapes Korean with an installed font.
    cp /usr/share/fonts/truetype/nanum/NanumGothic.ttf "$windows/Fonts"
}

# Only the shader compiler is optimised, since the build takes longer than the tests.
cargo_for_windows() {
    PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$tools/windows-target \
        CC_x86_64_pc_windows_gnu=$MINGW-gcc-posix CXX_x86_64_pc_windows_gnu=$MINGW-g++-posix \
        CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$MINGW-gcc-posix CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
        "$rust/bin/cargo" -Zbuild-std=std,panic_unwind \
        --config 'profile.dev.opt-level=0' --config 'profile.dev.debug=false' \
        --config 'profile.dev.package."*".opt-level=0' --config 'profile.dev.package.glslang-sys.opt-level=1' "$@"
}

install_rust
start_display
prepare_wine
cargo_for_windows test --locked --features devices --target $TARGET --lib --tests --no-run
log=$scratch/tests.log
RUST_BACKTRACE=0 cargo_for_windows test --locked --features devices --target $TARGET --lib --tests --no-fail-fast \
    -- "${@:2}" 2>&1 | tee "$log" || true
wineserver --wait

# No ffmpeg or sox for Windows is installed, so the tests that stop for want of one are counted apart.
binaries=$(grep -c '^ *Running ' "$log")
finished=$(grep -c '^test result: ' "$log" || true)
((finished == binaries)) || fail "only $finished of $binaries test programs ran to their end"
read -r passed failed < <(awk '/^test result: / { passed += $4; failed += $6 } END { print passed, failed }' "$log")
lacking=$(awk '/^---- / { test = $2 } /^failures:/ { test = "" } test && /ffmpeg|sox/ { print test }' "$log" | sort -u | wc -l)
((passed > 0 && failed == lacking)) || fail "$((failed - lacking)) tests fail under Wine, and $passed pass"
echo "windows: $passed tests pass under Wine, and $lacking could not run without ffmpeg or sox"
