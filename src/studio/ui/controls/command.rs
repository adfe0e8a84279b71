//! What the controls and the timeline ask of looks and keys.

use crate::project::params::Follow;
use crate::studio::unsaved::motion::KeyChange;

/// Something to do to a look, to a parameter's keys, or to what it follows.
#[derive(Clone, Debug, PartialEq)]
pub enum MotionCommand {
    /// With `None`, the values are those of `[params]`.
    ChooseLook(Option<String>),
    /// This makes a look of the values on screen, and chooses it.
    NewLook(String),
    RemoveLook(String),
    /// This keys the value that the parameter has at that time.
    SetKey {
        name: String,
        secs: f64,
    },
    ChangeKey {
        name: String,
        secs: f64,
        change: KeyChange,
    },
    RemoveKeys(String),
    /// A moved control goes back to following its keys, and sets none.
    Release(String),
    Follow {
        name: String,
        follow: Option<Follow>,
    },
}
