//! The boundary with glslang's C interface. The `glslang` crate cannot ask it for line numbers.

#![allow(unsafe_code, reason = "glslang is a C++ library")]

use std::ffi::{CStr, CString, c_char};
use std::sync::Once;

use glslang_sys as sys;

/// The text that glslang prints when it refuses a shader.
pub type GlslangLog = String;

/// These are deleted together, whichever way a compile ends.
struct Handles {
    shader: *mut sys::glslang_shader_t,
    program: *mut sys::glslang_program_t,
}

impl Drop for Handles {
    fn drop(&mut self) {
        // SAFETY: both were created by glslang and are deleted once, the program before the shader that it refers to.
        unsafe {
            sys::glslang_program_delete(self.program);
            sys::glslang_shader_delete(self.shader);
        }
    }
}

/// Returns only the limits that glslang checks or sizes a built-in array by. The device has the last word.
fn resources(rules: Rules) -> sys::glslang_resource_t {
    // SAFETY: the struct holds only integers and booleans.
    let none: sys::glslang_resource_t = unsafe { std::mem::zeroed() };
    sys::glslang_resource_t {
        // This sizes `gl_FragData`. OpenGL's rules also hold the locations of outputs to it.
        max_draw_buffers: if rules == Rules::OpenGl { 8 } else { 1 },
        max_compute_work_group_size_x: 1024,
        max_compute_work_group_size_y: 1024,
        max_compute_work_group_size_z: 1024,
        max_texture_coords: 8,
        max_clip_planes: 6,
        max_lights: 8,
        max_texture_units: 8,
        max_clip_distances: 8,
        max_cull_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        max_combined_texture_image_units: 1024,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        __bindgen_anon_1: sys::glslang_resource_s__bindgen_ty_1 { maxDualSourceDrawBuffersEXT: 1 },
        limits: sys::glslang_limits_t::default(),
        ..none
    }
}

/// The rules that a text is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// The text is compiled to SPIR-V with `OpLine`s.
    Vulkan,
    /// The text is only checked, by the rules of its own `#version`, and gives no words.
    OpenGl,
}

/// Returns SPIR-V, or glslang's log.
pub fn compile(text: &str, stage: naga::ShaderStage, rules: Rules) -> Result<Vec<u32>, GlslangLog> {
    static INITIALISE: Once = Once::new();
    INITIALISE.call_once(|| {
        // SAFETY: it takes no arguments, and `Once` keeps other threads out until it has returned.
        unsafe { sys::glslang_initialize_process() };
    });

    let code = CString::new(text).map_err(|cause| cause.to_string())?;
    let resources = resources(rules);
    let stage = match stage {
        naga::ShaderStage::Vertex => sys::glslang_stage_t::Vertex,
        naga::ShaderStage::Compute => sys::glslang_stage_t::Compute,
        _ => sys::glslang_stage_t::Fragment,
    };
    let messages = sys::glslang_messages_t::SPV_RULES
        | sys::glslang_messages_t::VULKAN_RULES
        | sys::glslang_messages_t::SUPPRESS_WARNINGS;
    let mut input = sys::glslang_input_t {
        language: sys::glslang_source_t::GLSL,
        stage,
        client: sys::glslang_client_t::Vulkan,
        client_version: sys::glslang_target_client_version_t::Vulkan1_0,
        target_language: sys::glslang_target_language_t::SPIRV,
        target_language_version: sys::glslang_target_language_version_t::SPIRV1_0,
        code: code.as_ptr(),
        default_version: 100,
        default_profile: sys::glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: &raw const resources,
        callbacks: sys::glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: std::ptr::null_mut(),
    };
    if rules == Rules::OpenGl {
        input.client = sys::glslang_client_t::None;
        input.target_language = sys::glslang_target_language_t::None;
        input.messages = sys::glslang_messages_t::SUPPRESS_WARNINGS;
    }
    // SAFETY: `input`, `code` and `resources` outlive the handles, which never leave this thread. All-zero
    // options are valid. Logs are C strings, and like the SPIR-V they are copied before their owner is deleted.
    unsafe {
        let log = |text: *const c_char| CStr::from_ptr(text).to_string_lossy().into_owned();
        let handles = Handles { shader: sys::glslang_shader_create(&input), program: sys::glslang_program_create() };
        sys::glslang_shader_set_preprocessed_code(handles.shader, code.as_ptr());
        if sys::glslang_shader_parse(handles.shader, &input) == 0 {
            return Err(log(sys::glslang_shader_get_info_log(handles.shader)));
        }
        sys::glslang_program_add_shader(handles.program, handles.shader);
        if sys::glslang_program_link(handles.program, input.messages.0) == 0 {
            return Err(log(sys::glslang_program_get_info_log(handles.program)));
        }
        if rules == Rules::OpenGl {
            return Ok(Vec::new());
        }
        let mut options =
            sys::glslang_spv_options_t { generate_debug_info: true, disable_optimizer: true, ..std::mem::zeroed() };
        sys::glslang_program_SPIRV_generate_with_options(handles.program, stage, &mut options);
        let words = sys::glslang_program_SPIRV_get_ptr(handles.program);
        Ok(std::slice::from_raw_parts(words, sys::glslang_program_SPIRV_get_size(handles.program)).to_vec())
    }
}

/// Compilers free tens of megabytes, which glibc would keep.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature, and the call is valid at any time.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
