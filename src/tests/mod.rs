//! Tests that need the inside of several folders.

mod controllers;
mod corpus;
mod editing;
mod graphs;
mod panels;
mod params;
