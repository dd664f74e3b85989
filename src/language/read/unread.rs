//! Finds entries that have no effect, since a misspelt or misplaced one would otherwise pass for a change of the rules.

use crate::language::diagnostics::Log;
use crate::language::document::{Entry, Kind, Table, parse, section};
use crate::language::keys::proper_place;
use crate::language::text::ends_word;
use crate::language::{Source, suggest};
use std::collections::BTreeSet;

/// The keys that hold a script, which under `[moves]` would be a move of that name.
const SCRIPTS: [&str; 4] = ["setup", "start", "after", "finally"];

/// The tables whose names rules read, with what each calls an entry.
const NAMED: [(&str, &str); 4] =
    [("params", "parameter"), ("define", "definition"), ("variables", "variable"), ("counters", "counter")];

/// Every word of the rule text under an entry. Text is enough, since a branch that the parameters rule out is not checked.
fn gather<'a>(entry: &'a Entry, words: &mut BTreeSet<&'a str>) {
    match &entry.kind {
        Kind::Text(text) => {
            let code = text.value.lines().filter_map(|line| line.split('#').next());
            words.extend(code.flat_map(|code| code.split(ends_word)));
        }
        Kind::List(list) => list.iter().for_each(|entry| gather(entry, words)),
        // A parameter's `about` is prose.
        Kind::Table(table) if table.contains_key("default") && table.contains_key("about") => {
            table.iter().filter(|(key, _)| *key != "about").for_each(|(_, entry)| gather(entry, words));
        }
        Kind::Table(table) => table.values().for_each(|entry| gather(entry, words)),
        Kind::Whole(_) | Kind::Decimal(_) | Kind::Switch(_) => {}
    }
}

/// Refuses a new name that no rule reads and that is nearly one that its file inherits: it was meant to replace that one.
fn refuse_near_misses(source: &Source, words: &BTreeSet<&str>, log: &mut Log) {
    let files = (0..source.files.len()).rev().map(|file| parse(source, file, &mut Log::default()).unwrap_or_default());
    let mut inherited = BTreeSet::new();
    for top in files {
        let names = NAMED.iter().flat_map(|&(table, noun)| section(&top, table).iter().map(move |entry| (noun, entry)));
        let names: Vec<_> =
            names.map(|(noun, (key, entry))| (noun, key.split('(').next().unwrap_or_default().trim(), entry)).collect();
        for &(noun, name, entry) in
            names.iter().filter(|(_, name, _)| !words.contains(name) && !inherited.contains(*name))
        {
            // A file may define `goal2` beside `goal`, for its own variants to use.
            let near = suggest(name, &inherited).filter(|near| noun == "parameter" || !name.starts_with(near));
            if let Some(near) = near {
                let message = format!("this file inherits no {noun} `{name}`, and no rule reads it");
                log.advise(entry.key.span, message, format!("did you mean `{near}`?"));
            }
        }
        inherited.extend(names.iter().map(|(_, name, _)| name.to_string()));
    }
}

/// `top` is the merged table. Only what the last file itself declares is warned of.
pub(super) fn check(top: &Table, source: &Source, log: &mut Log) {
    let mut words = BTreeSet::new();
    let rules = top.iter().filter(|(key, _)| !["name", "about", "extends", "examples"].contains(&key.as_str()));
    rules.for_each(|(_, entry)| gather(entry, &mut words));
    if source.files.len() > 1 {
        refuse_near_misses(source, &words, log);
    }
    let (parameters, definitions) = (section(top, "params"), section(top, "define"));
    let unread = |(name, entry): &(&String, &Entry)| entry.key.span.file == 0 && !words.contains(name.as_str());
    let read = || parameters.keys().chain(definitions.keys()).filter(|name| words.contains(name.as_str()));
    let near = |name: &str| suggest(name, read()).map(|near| format!("did you mean `{near}`?"));
    for (name, entry) in parameters.iter().filter(unread) {
        let help = proper_place(name).or_else(|| near(name));
        log.warn(entry.key.span, format!("no rule reads the parameter `{name}`, so it changes nothing"), help);
    }
    // A file may define things for its variants to use, so only a likely misspelling is warned of.
    for (name, entry) in definitions.iter().filter(unread).filter(|_| top.contains_key("extends")) {
        if let Some(help) = near(name) {
            log.warn(entry.key.span, format!("no rule uses `{name}`, so it changes nothing"), help);
        }
    }
    for (name, entry) in section(top, "moves").iter().filter(|(name, _)| SCRIPTS.contains(&name.as_str())) {
        if !matches!(&entry.kind, Kind::Text(text) if text.value.split(ends_word).any(|word| word == "pick")) {
            log.warn(
                entry.key.span,
                format!("under [moves], `{name}` is a move that a player may choose"),
                proper_place(name),
            );
        }
    }
}
