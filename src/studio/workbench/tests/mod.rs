//! The real session and panels, driven by their labels with no display.

mod bench;
mod camera;
mod debugging;
mod editing;
mod effects;
mod layouts;
mod motion;
mod music;
mod panels;
mod projects;
mod random_use;
mod recovery;
mod saving;
mod sets;
