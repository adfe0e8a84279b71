mod choices;
mod names;
mod plans;
mod reloads;
