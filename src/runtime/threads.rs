//! Threads for work that compiles shaders.

/// Compilers recurse as deep as an expression is long. Stack that is never touched costs only address space.
pub fn with_deep_stack() -> std::thread::Builder {
    std::thread::Builder::new().name("compiler".into()).stack_size(256 << 20)
}
