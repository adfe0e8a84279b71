fn main() -> std::process::ExitCode {
    quieten_mesa();
    wetpaint::command_line()
}

/// With no login session, Mesa's device-picking layer prints an error each time that it looks for Wayland.
/// wgpu picks the device itself, so the layer can go.
#[allow(unsafe_code, reason = "the Vulkan loader takes this setting from the environment only")]
fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
