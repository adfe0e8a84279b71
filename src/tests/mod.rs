//! Tests that need the inside of several folders.

mod corpus;
mod pieces;
mod viewer;
