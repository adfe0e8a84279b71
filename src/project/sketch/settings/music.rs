//! What `sketch.toml` says of music: the tempo, and the controls that follow the sound.

use std::ops::RangeInclusive;

use serde::Deserialize;

/// A tempo that is given is within these beats a minute.
pub const BPM_RANGE: RangeInclusive<f64> = 10.0..=1000.0;

/// Where `iBeat` gets its beat from, in place of the sound.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Tempo {
    /// There are this many beats a minute, and the first is where `iTime` is 0.
    Fixed(f64),
    MidiClock,
}

impl TryFrom<toml::Value> for Tempo {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value.as_float().or(value.as_integer().map(|whole| whole as f64)) {
            Some(bpm) if BPM_RANGE.contains(&bpm) => Ok(Self::Fixed(bpm)),
            None if value.as_str() == Some("midi") => Ok(Self::MidiClock),
            _ => Err(r#"expected beats a minute from 10 to 1000, or "midi""#),
        }
    }
}

/// Something in the music that runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Band {
    Low,
    Middle,
    High,
    Overall,
    /// This is 1 at each onset, and then decays.
    Pulse,
    /// This is 1 on each beat, and then decays.
    Beat,
}

impl Band {
    pub const ALL: [Self; 6] = [Self::Low, Self::Middle, Self::High, Self::Overall, Self::Pulse, Self::Beat];
    /// This stands in a band's place to undo what an effect's own `sketch.toml` says.
    pub const NONE: &str = "none";

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Middle => "middle",
            Self::High => "high",
            Self::Overall => "overall",
            Self::Pulse => "pulse",
            Self::Beat => "beat",
        }
    }
}

/// One line of `[follow]`: a band's name, or a table of `band` and `to`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct FollowSettings {
    pub band: Option<Band>,
    pub to: Option<toml::Value>,
}

impl TryFrom<toml::Value> for FollowSettings {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        const FORM: &str = r#"expected a band, or a table such as { band = "low", to = 2 }"#;

        let (name, to) = match &value {
            toml::Value::Table(table) if table.keys().all(|key| key == "band" || key == "to") => {
                (table.get("band").ok_or(FORM)?, table.get("to").cloned())
            }
            name => (name, None),
        };
        let name = name.as_str().ok_or(FORM)?;
        let band = Band::ALL.into_iter().find(|band| band.name() == name);
        if band.is_none() && name != Band::NONE {
            return Err(r#"expected "low", "middle", "high", "overall", "pulse", "beat" or "none""#);
        }
        Ok(Self { band, to })
    }
}
