//! Everything that the page shows for a draft: its problems, its parameters, its board and the position.

use super::draft::{Draft, DraftGame, Parents};
use super::drawing::Drawing;
use super::lanes::{self, Lane, Reply};
use super::position::Situation;
use super::{Server, Shared, choosing};
use crate::engine::{Game, Node, Step};
use crate::language::{Domain, Parameter, Problem, Setting};
use crate::{Error, Progress, Result};
use axum::Json;
use axum::extract::State;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Default, Serialize)]
pub(super) struct View {
    problems: Vec<Value>,
    parameters: Option<Vec<Value>>,
    parents: Parents,
    game: Option<Value>,
    position: Option<Situation>,
}

/// The page counts text in UTF-16 units.
fn problem(Problem { message, help, warning, place, .. }: &Problem, draft: &Draft) -> Value {
    let here = place.as_ref().filter(|place| place.file == draft.name);
    let units = |bytes: usize| draft.text.get(..bytes).map(|before| before.encode_utf16().count());
    let range = here.and_then(|place| units(place.bytes.start).zip(units(place.bytes.end)));
    let place = place.as_ref().map(|place| match here {
        Some(_) => format!("line {}", place.line),
        None => format!("{}, line {}", place.file, place.line),
    });
    json!({ "message": message, "help": help, "warning": warning, "place": place, "range": range })
}

fn problems(error: &Error, draft: &Draft) -> Vec<Value> {
    let plain = |message: &str, help: Option<&str>| {
        vec![json!({ "message": message, "help": help, "warning": false, "place": null, "range": null })]
    };
    match error {
        Error::Description(diagnostics) => diagnostics.problems().iter().map(|found| problem(found, draft)).collect(),
        Error::Input { message, help } => plain(message, help.as_deref()),
        other => plain(&other.to_string(), None),
    }
}

fn control(Parameter { name, about, value, domain }: &Parameter) -> Value {
    let (control, range, choices) = match domain {
        Domain::Switch => ("switch", None, Vec::new()),
        Domain::Choices(choices) => ("choice", None, choices.iter().map(Setting::to_string).collect()),
        Domain::Range { low, high, .. } => ("number", Some([low, high]), Vec::new()),
        Domain::Any => ("number", None, Vec::new()),
    };
    let (step, value) = (matches!(value, Setting::Whole(_)).then_some(1), value.to_string());
    json!({
        "name": name, "about": about, "value": value, "control": control, "range": range, "step": step, "choices": choices,
    })
}

/// Replays as much as the rules allow, and lets chance play until somebody has a choice.
fn situation(played: &DraftGame, game: &Game, server: &Server) -> Result<Situation> {
    let (mut line, result) = played.replay(game);
    let refused = result.err().map(|error| {
        format!("The game was taken back to before {}: {}", played.steps[line.history.len()], lanes::words(&error))
    });
    while line.position.node() == Node::Chance {
        let weights: Vec<f64> = game.chances(&line.position).iter().map(|chance| chance.probability).collect();
        line.push(game, Step::Chance(played.rng(server, line.history.len()).weighted(&weights)))?;
    }
    Situation::new(game, &line, refused)
}

impl View {
    /// Fills in as much as comes before the first error.
    fn fill(&mut self, played: &DraftGame, server: &Server, progress: &Progress) -> Result<()> {
        let draft = &played.draft;
        let source;
        (source, self.parents) = draft.resolve(server);
        let source = source?;
        // The defaults, so that a bad setting does not take away the control that mends it.
        self.parameters = source.parameters().ok().map(|all| all.iter().map(control).collect());
        let game = server.compiled.get(&draft.with_settings(&source), progress)?;
        self.problems = game.warnings().problems().iter().map(|found| problem(found, draft)).collect();
        self.position = Some(situation(played, &game, server)?);
        let policies: Vec<&str> =
            std::iter::once("random").chain(game.strategies().iter().map(String::as_str)).collect();
        self.game = Some(json!({
            "name": game.name(),
            "about": game.about(),
            "drawing": Drawing::new(&game),
            "players": choosing::offered(&game),
            "policies": policies,
            "moves_per_turn": game.moves_per_turn(),
        }));
        Ok(())
    }
}

pub(super) async fn view(State(server): Shared, Json(played): Json<DraftGame>) -> Reply<View> {
    lanes::run(server, Lane::Rules, move |server, progress| {
        let mut view = View::default();
        if let Err(error) = view.fill(&played, server, progress) {
            view.problems.splice(0..0, problems(&error, &played.draft));
        }
        Ok(view)
    })
    .await
}
