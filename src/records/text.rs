//! The text of other people's files.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::Read;

/// The stream without its byte-order mark, and as UTF-8 if that mark says UTF-16. Other bytes pass untouched.
pub(super) fn unmarked<'a>(input: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// The encoding of text that names none. `country` is the top-level domain of its source, if that is known.
pub(super) fn encoding_of(bytes: &[u8], country: Option<&[u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country, Utf8Detection::Allow)
}

/// Text from an editor or a spreadsheet.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes, None).decode(bytes).0
}

/// Text on one line, with single spaces and no control characters.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A piece of a user's file, made short and safe to show in a message.
pub(crate) fn quote(text: &str) -> String {
    let line = one_line(text);
    match line.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &line[..end]),
        None => format!("`{line}`"),
    }
}
