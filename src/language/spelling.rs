//! Help for mistyped words.

/// The known word nearest to a mistyped one, if any is near.
pub(crate) fn suggest(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let word: String = word.to_lowercase().chars().take(80).collect();
    let distance = |other: &str| {
        let other: String = other.to_lowercase().chars().take(80).collect();
        let edits = strsim::damerau_levenshtein(&word, &other);
        let stem = word.len().min(other.len()) >= 4 && (other.starts_with(&word) || word.starts_with(&other));
        (edits <= (word.chars().count() / 3).max(1) || stem).then_some(edits)
    };
    let near = known.into_iter().filter_map(|other| Some((distance(other.as_ref())?, other.as_ref().to_owned())));
    near.min_by_key(|(edits, _)| *edits).map(|(_, other)| other)
}

/// Words as "`a`, `b` or `c`", cut short if they are many.
pub(crate) fn listed(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| format!("`{}`", word.as_ref())).collect();
    match words.as_slice() {
        [] => "none".to_owned(),
        [only] => only.clone(),
        all if all.len() > 24 => format!("{} and {} more", all[..20].join(", "), all.len() - 20),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// Help for a mistyped word: the nearest known one, or else all of them.
pub(crate) fn did_you_mean(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<String> = known.into_iter().map(|word| word.as_ref().to_owned()).collect();
    match suggest(word, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "this game has none".to_owned(),
        None => format!("it can be {}", listed(known)),
    }
}
