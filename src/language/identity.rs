//! What makes two game files the same rules.

use super::Description;
use crate::checksum::fingerprint;

/// Keys that change no move and no result. The parameters count by their values.
const BESIDE_THE_RULES: [&str; 10] =
    ["name", "about", "extends", "version", "labels", "notation", "look", "eval", "examples", "params"];

impl Description {
    /// A hash of the rules that ignores the TOML's layout and comments. Stored files hold it, so it must never change.
    pub fn rules_fingerprint(&self) -> String {
        let rules = |(_, text): (&str, &str)| {
            let table: toml::Table = text.replace("\r\n", "\n").parse().unwrap_or_default();
            let mut rules = serde_json::json!(table);
            rules.as_object_mut()?.retain(|key, _| !BESIDE_THE_RULES.contains(&key.as_str()));
            rules.sort_all_objects();
            Some(rules).filter(|rules| *rules != serde_json::json!({}))
        };
        let settings: Vec<_> = self.parameters.iter().map(|it| (&it.name, it.value.to_string())).collect();
        fingerprint(&(self.source.lineage().filter_map(rules).collect::<Vec<_>>(), settings))
    }
}
