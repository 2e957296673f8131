//! Which versions of Lean the embedded code is for.

use anyhow::{Result, ensure};

/// The first with the module system, which the embedded code uses.
const OLDEST: (u32, u32) = (4, 27);

/// The one version that the tests have been run with.
fn tested() -> &'static str {
    let toolchain = include_str!("../../lean-toolchain").trim();
    toolchain
        .rsplit_once(":v")
        .map_or(toolchain, |(_, version)| version)
}

/// The range that is accepted, and what that rests on.
pub fn supported_versions() -> String {
    format!(
        "Lean {}.{} and newer; only {} was run, and for the others the release notes were read",
        OLDEST.0,
        OLDEST.1,
        tested()
    )
}

/// A version in an unknown form is given a try.
pub(super) fn ensure_supported(version: &str) -> Result<()> {
    let mut numbers = version.split(['.', '-']).map(|part| part.parse().ok());
    let release = numbers.next().flatten().zip(numbers.next().flatten());
    ensure!(
        release.is_none_or(|release| release >= OLDEST),
        "Lean {version} is too old: lean-oracle is written for {}. Move `lean-toolchain` to a \
         newer release",
        supported_versions()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        let accepted = [
            "4.27.0-rc1",
            "4.100.0",
            "5.0.0",
            "4.36.0-nightly-2026-09-01",
            "master",
        ];
        for version in accepted.into_iter().chain([tested()]) {
            assert!(ensure_supported(version).is_ok(), "{version}");
        }
        for version in ["4.26.1", "4.9.0", "4.3.0-rc2", "3.51.1"] {
            let message = ensure_supported(version).unwrap_err().to_string();
            assert!(message.contains(version) && message.contains("4.27 and newer"));
        }
    }
}
