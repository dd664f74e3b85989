//! Text that cannot steer a terminal.

use std::borrow::Cow;

/// A control character other than a line feed or a tab, or one that reorders the text after it.
pub(crate) fn steers(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with each such character spelled out, as in `\u001b`. JSON keeps its meaning.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |letter| if steers(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() };
    text.chars().map(spell).collect()
}
