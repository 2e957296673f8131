//! Hashes that are the same on every machine, for cache keys, the lock and shards.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The version of this program, with a digest of its sources. Any change to the engine changes it,
/// so a stored verdict is believed only by the code that gave it.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_DIGEST"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    /// Hashes the value's JSON form.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        // Only a path that is not Unicode has no JSON form. It then matches nothing.
        let Ok(json) = serde_json::to_vec(value) else {
            return Self::unique();
        };
        let mut bytes = [0; 16];
        blake3::Hasher::new()
            .update(&json)
            .finalize_xof()
            .fill(&mut bytes);
        Self(u128::from_be_bytes(bytes))
    }

    /// Equal to no other digest: the key of something that must not be found again.
    pub fn unique() -> Self {
        Self::of(&(
            std::process::id(),
            std::time::SystemTime::now(),
            fastrand::u64(..),
        ))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        match u128::from_str_radix(text, 16) {
            Ok(number) if text.len() == 32 => Ok(Self(number)),
            _ => Err(format!("`{text}` is not a hash of 32 hexadecimal digits")),
        }
    }
}
