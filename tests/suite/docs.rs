//! Runs the examples of the README and the manual.

use crate::support::run_in;
use gamelab::{Game, Source};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md".into()])
        .collect()
}

/// Words as a shell splits them.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote, mut open) = (Vec::<String>::new(), None, false);
    for letter in command.chars() {
        match (quote, letter) {
            (None, '#') if !open => break,
            (None, ' ') => open = false,
            _ => {
                if !std::mem::replace(&mut open, true) {
                    words.push(String::new());
                }
                match quote {
                    None if "\"'".contains(letter) => quote = Some(letter),
                    Some(opener) if opener == letter => quote = None,
                    _ => words.last_mut().unwrap().push(letter),
                }
            }
        }
    }
    words
}

/// Each command must succeed, and print the lines beneath it in order. `...` ends a line early, or skips lines.
fn run_console(page: &Path, block: &str, folder: &Path) {
    for example in format!("\n{}", block.replace("\\\n", " ")).split("\n$ ").skip(1) {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let words = words(command);
        assert_eq!(words[0], "gamelab", "{page:?}");
        let output = run_in(folder, &words[1..].iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(output.status, 0, "{page:?}: {command}\n{}", output.stderr);
        let mut printed = output.stdout.lines();
        for line in shown.lines().map(str::trim_end).filter(|line| !line.is_empty() && line.trim() != "...") {
            let fits = |printed: &str| {
                line.strip_suffix("...").map_or(printed.trim_end() == line, |start| printed.starts_with(start))
            };
            assert!(
                output.stderr.lines().any(fits) || printed.any(fits),
                "{page:?}: {command}\nlacks: {line}\n{}",
                output.stdout
            );
        }
    }
}

#[test]
fn the_examples_run() {
    pages().par_iter().for_each(|page| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("games")).unwrap();
        gamelab::bundled()
            .for_each(|(name, text)| fs::write(folder.path().join(format!("games/{name}.toml")), text).unwrap());
        for block in fs::read_to_string(page).unwrap().split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("console", block) => run_console(page, block, folder.path()),
                ("toml", text)
                    if text.lines().any(|line| {
                        ["board = \"", "[board]", "extends ="].iter().any(|start| line.starts_with(start))
                    }) && !text.starts_with("[look]") =>
                {
                    let name = text
                        .lines()
                        .next()
                        .and_then(|line| line.strip_prefix("# "))
                        .filter(|name| name.ends_with(".toml"))
                        .unwrap_or("example.toml");
                    fs::write(folder.path().join(name), text).unwrap();
                    let output = run_in(folder.path(), &["check", name]);
                    assert_eq!(output.status, 0, "{page:?}\n{}", output.stderr);
                }
                _ => {}
            }
        }
    });
}

#[test]
fn the_references_tables_compile() {
    let page = fs::read_to_string("docs/language.md").unwrap().replace("\\|", "¦");
    let (mut heading, mut count) = ("", 0);
    for line in page[page.find("## Values").unwrap()..page.find("## Moves").unwrap()].lines() {
        heading = line.strip_prefix("##").unwrap_or(heading);
        let first_column = line.strip_prefix("| `").and_then(|row| row.split('|').next()).unwrap_or_default();
        for code in first_column.split('`').step_by(2).filter(|code| !code.trim().is_empty()) {
            let code = code
                .replace('¦', "|")
                .replace("...", if code.starts_with("chain") { "pick cell in mine; remove cell" } else { "remove a1" });
            let sows = ["sow(", "collect", "stock("].iter().any(|word| code.contains(word));
            let board = if sows || heading.contains("Pits") { "pits(6)" } else { "square(8)" };
            let rule = match heading.trim() {
                "Scripts" if code.starts_with("stock") => format!("setup = '{code}'"),
                "Scripts" => format!("moves.shown = 'pick pit in all; let last = pit; {code}'"),
                _ => format!("define.shown = '{code}'"),
            };
            let text =
                format!("board = '{board}'\n{rule}\nmoves.stone = ''\noutcome.score = '0'\npieces = {{ king = 'K' }}");
            Game::compile(&Source::from_text("table", &text).unwrap()).unwrap();
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.starts_with("http"))
        {
            assert!(page.parent().unwrap().join(link).exists() || link.is_empty(), "{page:?} links to {link}");
        }
    }
}
