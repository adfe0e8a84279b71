//! The real session and panels, driven by their labels with no display.

mod bench;
mod camera;
mod debugging;
mod editing;
mod layouts;
mod motion;
mod panels;
mod projects;
mod random_use;
mod recovery;
mod saving;
