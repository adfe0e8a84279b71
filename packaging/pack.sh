#!/usr/bin/env bash
# Builds a release for this machine, and packs it as target/dist/wetpaint-TARGET.tar.gz, or .zip on Windows.
# Given a binary and its target, it only packs: pack.sh [BINARY TARGET]
#
# [package.metadata.binstall] in Cargo.toml follows these names and layouts.
set -euo pipefail
binary=${1:+$(realpath "$1")}
cd "$(dirname "${BASH_SOURCE[0]}")/.."

DXC_ARCHIVE=https://github.com/microsoft/DirectXShaderCompiler/releases/download/v1.8.2505.1/dxc_2025_07_14.zip
DXC_SHA256=9ad895a6b039e3a8f8c22a1009f866800b840a74b50db9218d13319e215ea8a4

target=${2:-$(rustc --print host-tuple)}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
name=wetpaint-$target
dist=target/dist
folder=$dist/$name

build() {
    local link=()
    binary=target/$target/release/wetpaint
    case $target in
    *-windows-msvc)
        # With the C and C++ runtimes linked in, there is nothing to install.
        export RUSTFLAGS='-C target-feature=+crt-static'
        (cd packaging/windows && llvm-rc -no-preprocess -fo "../../$dist/wetpaint.res" wetpaint.rc)
        link=(-C "link-arg=$dist/wetpaint.res")
        binary+=.exe
        ;;
    *-apple-darwin) export MACOSX_DEPLOYMENT_TARGET=14.2 ;;
    esac
    cargo rustc --locked --release --features devices --target "$target" --bin wetpaint -- ${link[@]+"${link[@]}"}
}

# The layout is that of a prefix such as ~/.local.
lay_out_for_linux() {
    install -D "$binary" "$folder/bin/wetpaint"
    install -D -m 644 -t "$folder/share/applications" packaging/linux/wetpaint.desktop
    install -D -m 644 -t "$folder/share/icons/hicolor/scalable/apps" packaging/wetpaint.svg
}

lay_out_for_macos() {
    local contents=$folder/wetpaint.app/Contents
    mkdir -p "$contents/MacOS" "$contents/Resources"
    cp "$binary" "$contents/MacOS/wetpaint"
    cp packaging/macos/wetpaint.icns "$contents/Resources"
    sed "s/@VERSION@/$version/" packaging/macos/Info.plist >"$contents/Info.plist"
    # The bundle's signature covers the files beside the program, so the copy for a terminal has its own.
    cp "$binary" "$folder/wetpaint"
    # Without a signature of some kind, macOS calls a downloaded bundle damaged.
    codesign --force --sign - "$folder/wetpaint.app"
}

# wgpu uses DXC in place of FXC when it finds the library beside the program.
lay_out_for_windows() {
    cp "$binary" "$folder/wetpaint.exe"
    curl --fail --location --silent --show-error --retry 3 --output "$dist/dxc.zip" "$DXC_ARCHIVE"
    echo "$DXC_SHA256  $dist/dxc.zip" | sha256sum --check --quiet
    7z e "$dist/dxc.zip" "-o$folder" bin/x64/dxcompiler.dll
    7z e "$dist/dxc.zip" "-o$folder/dxc-licenses" 'LICENSE*'
    rm "$dist/dxc.zip"
    test -f "$folder/dxcompiler.dll"
}

rm -rf "$folder" "$folder.zip"
mkdir -p "$folder"
[[ -n $binary ]] || build
cp -R README.md CHANGELOG.md LICENSE-* docs "$folder"
case $target in
*-windows-*) lay_out_for_windows ;;
*-apple-*) lay_out_for_macos ;;
*) lay_out_for_linux ;;
esac

cd $dist
if [[ $target == *-windows-* ]]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
