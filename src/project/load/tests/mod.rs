mod names;
mod plans;
mod reloads;
