//! Evaluations, which outlast the request that starts them. One runs at a time.

use super::Shared;
use super::draft::Draft;
use super::lanes::{self, Lane, Refusal, Reply};
use crate::engine::Game;
use crate::lab::{Comparison, Evaluation, Options, Plan};
use crate::players::{check_self_contained, split_players};
use crate::report::{Format, comparison_html, evaluation_html, evaluation_text};
use crate::{Error, Progress, Result, limits};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A report runs its own script, but as a stranger to the workbench, and can load nothing.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-downloads; default-src 'none'; style-src 'unsafe-inline'; \
    script-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'";

struct Job {
    id: u64,
    game: Game,
    progress: Progress,
    result: OnceLock<Result<Evaluation>>,
}

/// The one that was last asked about comes last, so that a pinned result stays while it is compared.
#[derive(Default)]
pub(super) struct Jobs(Mutex<Vec<Arc<Job>>>);

impl Jobs {
    /// Adds a job, and cancels any that is running.
    fn add(&self, game: Game) -> Arc<Job> {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let id = jobs.iter().map(|job| job.id + 1).max().unwrap_or(1);
        jobs.iter().for_each(|job| job.progress.cancel());
        if jobs.len() >= limits::EVALUATIONS_KEPT {
            let failed = jobs.iter().position(|job| job.evaluation().is_err());
            jobs.remove(failed.unwrap_or(0));
        }
        let job = Arc::new(Job { id, game, progress: Progress::default(), result: OnceLock::new() });
        jobs.push(job.clone());
        job
    }

    fn get(&self, id: u64) -> Result<Arc<Job>, Refusal> {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let gone = || Refusal(StatusCode::NOT_FOUND, "that evaluation is no longer kept; run it again".into());
        let index = jobs.iter().position(|job| job.id == id).ok_or_else(gone)?;
        let job = jobs.remove(index);
        jobs.push(job.clone());
        Ok(job)
    }
}

impl Job {
    fn run(&self, options: &Options) -> Result<Evaluation> {
        let game = self.game.cancelled_by(&self.progress);
        let evaluate = || {
            let plan = Plan::new(&game, &game.start(), options, &self.progress)?;
            let method = plan.method();
            let sizes = [("games", Some(method.games)), ("rollouts", method.rollouts.count())];
            if let Some((name, _)) = sizes.iter().find(|(_, size)| *size > Some(limits::WORKBENCH_SAMPLES)) {
                let message = format!("the workbench takes at most {} {name}", limits::WORKBENCH_SAMPLES);
                return Err(Error::new(message).help("`gamelab eval` takes more"));
            }
            plan.run(&self.progress)
        };
        // With threads of its own, it never waits for a cancelled one to wind down.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let pool = pool.stack_size(lanes::STACK_BYTES).build();
        pool.map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?.install(evaluate)
    }

    fn evaluation(&self) -> Result<&Evaluation> {
        let result = self.result.get().ok_or_else(|| Error::new("the evaluation is still running"))?;
        result.as_ref().map_err(Error::clone)
    }

    fn status(&self) -> Json<Value> {
        let (state, message) = match self.result.get() {
            None => ("running", None),
            Some(Ok(_)) => ("done", None),
            Some(Err(Error::Cancelled)) => ("cancelled", None),
            Some(Err(error)) => ("failed", Some(lanes::words(error))),
        };
        let (done, total) = (self.progress.done(), self.progress.total());
        Json(
            json!({ "id": self.id, "state": state, "done": done, "total": total, "stage": self.progress.stage(), "message": message }),
        )
    }
}

/// The form's fields as they were typed. Each means what the option of `gamelab eval` does.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    draft: Draft,
    players: Option<String>,
    games: Option<String>,
    rollouts: Option<String>,
    metrics: Option<String>,
    effort: Option<String>,
    seed: Option<String>,
}

impl Request {
    fn options(&self, game: &Game, seed: u64) -> Result<Options> {
        let whole = |name: &str, text: &Option<String>| {
            let wrong = |text: &str| Error::new(format!("{name} must be a whole number, not `{text}`"));
            text.as_deref().map(|text| u64::from_str(text.trim()).map_err(|_| wrong(text))).transpose()
        };
        let effort = self.effort.as_deref().unwrap_or("1");
        // The expert that an evaluation makes is bounded by its time limit.
        for players in self.players.as_deref().map(split_players).transpose()?.into_iter().flatten() {
            if players != "expert" {
                check_self_contained(game, players)?;
            }
        }
        Ok(Options {
            seed: whole("the seed", &self.seed)?.unwrap_or(seed),
            players: self.players.clone(),
            games: whole("games", &self.games)?,
            rollouts: self.rollouts.as_deref().map(str::parse).transpose()?,
            metrics: self.metrics.as_deref().map(str::parse).transpose()?,
            effort: effort.parse().map_err(|_| Error::new(format!("effort must be a number, not `{effort}`")))?,
            ..Options::default()
        })
    }
}

pub(super) async fn start(State(server): Shared, Json(request): Json<Request>) -> Reply<Value> {
    let Json((game, options)) = lanes::run(server.clone(), Lane::Rules, move |server, progress| {
        let game = request.draft.game(server, progress)?;
        let options = request.options(&game, server.seed)?;
        Ok((game.cancelled_by(&Progress::default()), options))
    })
    .await?;
    let job = server.jobs.add(game);
    let status = job.status();
    tokio::spawn(async move {
        let worker = job.clone();
        let work = lanes::spawn(server, Lane::Evaluation, move |_| worker.run(&options));
        let result = tokio::time::timeout(Duration::from_secs(60 * limits::EVALUATION_MINUTES), work).await;
        job.progress.cancel();
        let late = Error::new(format!("this took longer than the limit of {} minutes", limits::EVALUATION_MINUTES));
        job.result.get_or_init(|| result.unwrap_or(Err(late.help("`gamelab eval` has no such limit"))).flatten());
    });
    Ok(status)
}

#[derive(Deserialize)]
pub(super) struct Which {
    id: u64,
}

pub(super) async fn status(State(server): Shared, Json(Which { id }): Json<Which>) -> Reply<Value> {
    Ok(server.jobs.get(id)?.status())
}

pub(super) async fn cancel(State(server): Shared, Json(Which { id }): Json<Which>) -> Reply<Value> {
    let job = server.jobs.get(id)?;
    job.progress.cancel();
    Ok(job.status())
}

#[derive(Deserialize)]
pub(super) struct Report {
    id: u64,
    /// `json`, or else HTML.
    format: String,
    /// The pinned evaluation to compare with.
    beside: Option<u64>,
}

fn side_by_side(pinned: &Job, latest: &Job) -> Result<String> {
    let jobs = [("pinned", pinned), ("latest", latest)];
    let labelled = jobs.iter().map(|(label, job)| Ok((label.to_string(), job.evaluation()?.clone())));
    let open = |label: &str| {
        let game = if label == jobs[0].0 { &pinned.game } else { &latest.game };
        Ok((game.clone(), game.start()))
    };
    comparison_html(&Comparison::new(labelled.collect::<Result<_>>()?, None)?, open, "")
}

pub(super) async fn report(State(server): Shared, Query(query): Query<Report>) -> Result<Response, Refusal> {
    let Json((media, body)) = lanes::run(server, Lane::Rules, move |server, _| {
        let job = server.jobs.get(query.id)?;
        let html = match query.beside {
            _ if query.format == "json" => {
                return Ok(("application/json", evaluation_text(job.evaluation()?, Format::Json)));
            }
            Some(pinned) => side_by_side(&*server.jobs.get(pinned)?, &job)?,
            None => evaluation_html(&job.game, &job.game.start(), job.evaluation()?, "")?,
        };
        Ok(("text/html; charset=utf-8", html))
    })
    .await?;
    Ok(([(header::CONTENT_TYPE, media), (header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], body).into_response())
}
