//! Suggestions for misspelt names.

/// ``; did you mean `x`?`` for the candidate nearest to `word`, or nothing if none is near.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let lower = word.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        // A name is often given without its namespace.
        let last = candidate.rsplit('.').next().unwrap_or_default();
        let [whole, last] =
            [&candidate[..], last].map(|name| strsim::normalized_damerau_levenshtein(&lower, name));
        whole.max(last)
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|(_, nearest)| format!("; did you mean `{nearest}`?"))
        .unwrap_or_default()
}
