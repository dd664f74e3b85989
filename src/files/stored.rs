//! The JSON files that gamelab stores and reads back. Each begins with its `format` and `version`.

use super::read_at_most;
use crate::{Error, Result, limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::Path;

/// A format of stored JSON, at the one version that is written and read.
pub(crate) struct Stored {
    pub format: &'static str,
    pub version: u64,
    /// What errors call such a file.
    pub noun: &'static str,
}

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    format: Cow<'a, str>,
    version: u64,
}

/// UTF-8, unless a byte-order mark says otherwise, as it does when PowerShell saves a command's output.
pub(crate) fn json_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Stored {
    /// The header's keys, followed by those of `body`.
    pub fn with_header(&self, body: impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Whole<T> {
            #[serde(flatten)]
            header: Header<'static>,
            #[serde(flatten)]
            body: T,
        }
        Whole { header: Header { format: self.format.into(), version: self.version }, body }
    }

    /// Refuses a JSON object of another format or version.
    pub fn check(&self, text: &str) -> Result<()> {
        let Stored { format, version, noun } = self;
        let names_it = text.contains(&format!("\"{format}\""));
        Err(Error::new(match serde_json::from_str::<Header>(text) {
            Ok(header) if header.format == *format && header.version == *version => return Ok(()),
            Ok(header) if header.format == *format => {
                format!("it is a {noun} of version {}, and this gamelab reads {version}", header.version)
            }
            Err(cause) if cause.is_eof() && (text.trim().is_empty() || names_it) => {
                format!("it is empty or cut short, so it is no whole {noun}")
            }
            Err(cause) if names_it => format!("it is damaged: {cause}"),
            _ => format!("it is not a gamelab {noun}"),
        }))
    }

    /// The body of a whole file.
    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let text = json_text(bytes);
        self.check(&text)?;
        serde_json::from_str(&text).map_err(|cause| Error::new(format!("it is damaged: {cause}")))
    }

    /// Whether a file is a model of this format and version.
    pub fn is_model(&self, path: &Path) -> bool {
        read_at_most(path, limits::MODEL_BYTES).is_ok_and(|bytes| self.check(&json_text(&bytes)).is_ok())
    }
}
