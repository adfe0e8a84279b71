//! Settings, hosts and names become a plan.

mod hosts;
pub mod load;
pub mod params;
pub mod plan;
pub mod sketch;
