//! Every integration test, in one binary so that it links once.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod browser_rules;
mod commands;
mod corpus;
mod debugger;
mod errors;
mod graphs;
mod inputs;
mod panels;
mod params;
mod presets;
mod reloads;
mod shadertoy;
mod support;
mod textures;
mod vertices;
#[cfg(target_os = "linux")]
mod window;
