//! Tests that need the inside of several folders.

mod corpus;
mod damage;
mod margins;
mod pieces;
mod viewer;
