#!/usr/bin/env bash
# Draws and traces every preset under Vulkan's validation layer, with its checks of synchronisation.
# shellcheck source=platforms/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_conda validation vulkan-validation-layers
layer=$tools/validation

# naga gives arrays a stride even outside buffers. wgpu knows of this, and leaves the same message out of its own log.
export VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER=VUID-StandaloneSpirv-None-10684

validated() {
    local log=$scratch/log
    # The layer needs a newer C++ library than the system may have, and without it fails to load in silence.
    LD_PRELOAD=$layer/lib/libstdc++.so.6 LD_LIBRARY_PATH=$layer/lib \
        VK_LAYER_PATH=$layer/share/vulkan/explicit_layer.d VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
        VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true VK_KHRONOS_VALIDATION_REPORT_FLAGS=error,warn,info \
        "$wetpaint" "$@" >"$log" 2>&1 || fail "wetpaint $*: $(tail -n 20 "$log")"
    grep -q 'Layer Active' "$log" || fail "the validation layer did not load"
    if grep -A 8 -m 3 -E 'Validation (Error|Warning)' "$log"; then
        fail "the validation layer objects to: wetpaint $*"
    fi
}

count=0
for preset in presets/*/; do
    validated render "$preset" --size 96x54 --frames 3 --supersample 2 -o "$scratch/out.png"
    validated probe "$preset" --size 96x54 --pixel 40,20 --trace
    count=$((count + 1))
done
echo "validation: $count presets draw and trace with no new error or warning"
