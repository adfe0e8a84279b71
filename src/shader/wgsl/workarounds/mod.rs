//! Works around naga's WGSL front end, which refuses some valid code and gives some errors no place.
//!
//! Each workaround has a test that asserts the fault itself. When one of those fails, delete its workaround.

pub mod constant_calls;
pub mod extensions;
pub mod grammar;
pub mod placeless;
pub mod swizzles;
#[cfg(test)]
mod tests;
