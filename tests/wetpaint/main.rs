//! Every integration test, in one binary so that it links once.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod browser_rules;
mod commands;
mod compute;
mod corpus;
mod debugger;
#[cfg(target_os = "linux")]
mod docs;
mod effects;
mod errors;
mod exports;
mod formats;
mod graphs;
mod hazards;
mod hosts;
mod inputs;
mod library;
mod linking;
mod loop_budget;
mod lsp;
mod media;
mod meshes;
mod mixed;
mod motion;
mod music;
mod mutations;
mod non_finite;
mod params;
mod pasted;
mod presets;
mod publish;
mod reloads;
#[cfg(target_os = "linux")]
mod saves;
mod shadertoy;
mod support;
mod textures;
mod timeline;
mod translate;
mod vertices;
mod webgpu;
#[cfg(target_os = "linux")]
mod window;
