//! Better words for mistakes on the command line.

use crate::printable::{printable, steers};
use clap::error::{ContextKind, ContextValue, ErrorKind};

/// A number that may have a fraction.
pub(super) fn decimal(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| match text.replace(',', ".") {
        pointed if pointed.parse::<f64>().is_ok() => format!("write {pointed}, with a decimal point and not a comma"),
        _ => "write a number, such as 0.5".to_owned(),
    })
}

/// Points from an unknown option, such as `--size 7`, to `--set size=7` in the commands that have `--set`.
pub(super) fn explain(mut error: clap::Error, root: &clap::Command) -> clap::Error {
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let command = words.iter().fold(root, |command, word| command.find_subcommand(word).unwrap_or(command));
    let option = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let has = |command: &clap::Command, long: &str| command.get_arguments().any(|it| it.get_long() == Some(long));
    let is_option = |name: &&str| root.get_subcommands().any(|other| has(other, name));
    let Some(name) = option.strip_prefix("--").filter(|name| !is_option(name)) else { return error };
    if error.kind() == ErrorKind::UnknownArgument && has(command, "set") {
        let joined = words.iter().find_map(|word| word.strip_prefix(&option)?.strip_prefix('='));
        let next = words.iter().skip_while(|word| **word != option).nth(1).filter(|word| !word.starts_with("--"));
        let value = joined.or(next.map(String::as_str)).unwrap_or("VALUE");
        let tip = format!("if it is a parameter of the game, write '--set {name}={value}'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Ends the process with clap's message. That may quote an argument, such as a file's name that a shell has filled in.
pub(super) fn exit(error: clap::Error) -> ! {
    if error.use_stderr() && std::env::args_os().any(|word| word.to_string_lossy().contains(steers)) {
        eprint!("{}", printable(&error.render().to_string()));
        std::process::exit(error.exit_code());
    }
    error.exit()
}
