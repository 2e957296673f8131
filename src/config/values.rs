//! Values that are written alike in the configuration and on the command line.

use std::str::FromStr;
use std::time::Duration;

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::plan::{Ends, searchable};
use crate::search::Verdict;

/// `A..B` with both ends included, or one number.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct EndsText(pub Ends);

impl FromStr for EndsText {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (low, high) = text
            .split_once("..=")
            .or(text.split_once(".."))
            .unwrap_or((text, text));
        let [Ok(low), Ok(high)] = [low, high].map(|end| end.trim().replace('_', "").parse()) else {
            return Err(format!(
                "`{text}` is not a range such as 0..20, with ends of at most 2^62"
            ));
        };
        let interval = Ends { low, high };
        searchable(interval.largest_size())?;
        match low <= high {
            true => Ok(Self(interval)),
            false => Err(format!("the range `{text}` is empty")),
        }
    }
}

impl TryFrom<toml::Value> for EndsText {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
    }
}

/// A positive time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        // Up to some thirty years, so that it can be added to the clock.
        match seconds > 0.0 && seconds <= 1e9 {
            true => Ok(Self(Duration::from_secs_f64(seconds))),
            false => Err("a time is a number of seconds above 0 and at most 1e9".into()),
        }
    }
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_suffix('s')
            .unwrap_or(text)
            .parse()
            .unwrap_or(f64::NAN)
            .try_into()
    }
}

/// What fails a run besides a refuted statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Denial {
    /// A statement that has this verdict.
    Verdict(Verdict),
    /// A goal that is refuted.
    FalseGoal,
}

const FALSE_GOAL: &str = "false-goal";

impl FromStr for Denial {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == FALSE_GOAL {
            return Ok(Self::FalseGoal);
        }
        let verdict = Verdict::deserialize(StrDeserializer::<Error>::new(text));
        verdict.map(Self::Verdict).map_err(|error| {
            format!(
                "{}, or `{FALSE_GOAL}`",
                error.to_string().replace("variant", "verdict")
            )
        })
    }
}

impl TryFrom<String> for Denial {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Denial> for String {
    fn from(denial: Denial) -> Self {
        match denial {
            Denial::Verdict(verdict) => verdict.to_string(),
            Denial::FalseGoal => FALSE_GOAL.into(),
        }
    }
}
