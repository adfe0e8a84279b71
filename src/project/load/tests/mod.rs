mod choices;
mod effects;
mod names;
mod plans;
mod reloads;
