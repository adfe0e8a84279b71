//! Tests that need the inside of several folders.

mod corpus;
mod margins;
mod pieces;
mod viewer;
