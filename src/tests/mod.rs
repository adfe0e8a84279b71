//! Tests that need the inside of several folders.

mod corpus;
mod graphs;
mod params;
mod viewer;
