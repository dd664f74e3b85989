//! What `extends` means: the files of a source become one table.

use super::diagnostics::{Checked, Log};
use super::document::{Entry, Kind, Table, parse};
use super::{Source, did_you_mean, keys};

fn override_entry(section: &str, into: &mut Table, key: String, entry: Entry, log: &mut Log) {
    match (section, into.get_mut(&key).map(|old| &mut old.kind), &entry.kind) {
        ("params", Some(Kind::Table(old)), new) if !matches!(new, Kind::Table(_)) => {
            drop(old.insert("default".into(), entry))
        }
        ("moves" | "strategies", Some(_), Kind::Switch(false)) => drop(into.remove(&key)),
        ("moves" | "strategies", None, Kind::Switch(false)) => {
            log.advise(
                entry.key.span,
                format!("there is no `{key}` under [{section}] to delete"),
                did_you_mean(&key, into.keys()),
            );
        }
        _ => drop(into.insert(key, entry)),
    }
}

/// The files of a source as one table. Definitions are keyed by name, without their arguments.
pub(super) fn merge(source: &Source, log: &mut Log) -> Checked<Table> {
    let mut merged = Table::new();
    for file in (0..source.files.len()).rev() {
        let table = parse(source, file, log)?;
        // These speak of one game, not of its variants.
        merged.retain(|key, _| !["name", "examples"].contains(&key.as_str()));
        keys::check_file(&table, log);
        for (name, entry) in table {
            if !keys::is_table(&name) {
                merged.insert(name, entry);
                continue;
            }
            let Ok(entries) = entry.table(log).cloned() else { continue };
            let old = merged.entry(name.clone()).or_insert(Entry { kind: Kind::Table(Table::new()), ..entry });
            let Kind::Table(into) = &mut old.kind else { continue };
            for (key, entry) in entries {
                let key =
                    if name == "define" { key.split('(').next().unwrap_or_default().trim().to_owned() } else { key };
                if into.get(&key).is_some_and(|old| old.key.span.file == file) {
                    log.error(entry.key.span, format!("`{key}` is defined twice"));
                }
                override_entry(&name, into, key, entry, log);
            }
        }
    }
    Ok(merged)
}
