//! Runs a sketch on a graphics device, with no window.
//!
//! Each part uses only those before it:
//!
//! 1. [`input`] turns a clock, a pointer and keys into one input for each frame.
//! 2. [`render`] holds a plan's pipelines, targets and stores, and draws one step of it.
//! 3. [`engine`] turns frames into draws and works through them. The same draws give the same bytes.
//! 4. [`timeline`] keeps those draws, with snapshots, so that it can go back.
//! 5. [`build`] turns a request into a sketch that is ready to run.
//! 6. [`player`] is one running sketch. Every picture that wetpaint makes is drawn by a `Player`.
//! 7. [`rerun`] puts the performance so far through another version, on targets of its own.
//! 8. [`live`] gives a `Player` the wall clock, and reloads it when its files are saved.
//!
//! [`inspect`] reads what a `Player` has drawn, and never changes it.

pub mod build;
pub mod engine;
pub mod input;
pub mod inspect;
pub mod live;
pub mod player;
pub mod render;
pub mod rerun;
mod threads;
pub mod timeline;
