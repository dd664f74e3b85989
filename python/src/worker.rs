//! What runs on an executor's workers.

use crate::callables::{Seating, with_callables};
use crate::convert::{from_json, to_json};
use crate::running::{Call, pool};
use gamelab::lab::study::{Answer, Task, Worker};
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::cell::Cell;

/// What one of the executor's threads keeps from task to task.
struct Kept {
    process: u32,
    pool: ThreadPool,
    worker: Worker,
}

thread_local! {
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

/// The JSON of the answer to each task. It takes one thread, since the executor counts them.
#[pyfunction]
pub fn run_tasks(py: Python, tasks: Vec<String>, seating: Seating) -> PyResult<Vec<String>> {
    let tasks = tasks.iter().map(|text| from_json(text)).collect::<PyResult<Vec<Task>>>()?;
    let process = std::process::id();
    let (pool, mut worker) = match KEPT.take() {
        Some(kept) if kept.process == process => (kept.pool, kept.worker),
        inherited => {
            // After a fork, the pool's thread is gone and its locks may be held.
            std::mem::forget(inherited);
            (pool(Some(1))?, Worker::default())
        }
    };
    // After an error nothing is kept, since a stopped task may still be running.
    let (answers, worker): (Vec<Answer>, _) = Call::run_in(py, &pool, move |call| {
        let answers = with_callables(&seating, call, |players| {
            tasks.iter().map(|task| worker.run(task, players, &call.progress)).collect::<gamelab::Result<_>>()
        });
        Ok((answers?, worker))
    })?;
    KEPT.set(Some(Kept { process, pool, worker }));
    answers.iter().map(to_json).collect()
}
