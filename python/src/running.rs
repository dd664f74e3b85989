//! Long calls, which release the GIL and stop on Ctrl-C.

use crate::convert::{GamelabError, OrRaise};
use gamelab::{Error, Progress, Result};
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// How long a stopped call is waited for. One that is deep in a search ends by itself later.
const GRACE: Duration = Duration::from_secs(1);
const MOST_THREADS: usize = 1024;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    if let Some(threads) = threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
        return Err(GamelabError::new_err(format!("threads must be from 1 to {MOST_THREADS}, not {threads}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(16 << 20);
    // A panic has printed itself, and its call reports it; without a handler it would end the process.
    let pool = pool.panic_handler(drop).build();
    pool.map_err(|cause| GamelabError::new_err(format!("cannot start threads: {cause}")))
}

/// One long call. The first Python exception that is raised within it stops it, and reaches its caller.
#[derive(Clone, Default)]
pub struct Call {
    pub progress: Progress,
    stopped: Arc<Mutex<(bool, Option<PyErr>)>>,
}

impl Call {
    fn stop(&self, exception: PyErr) {
        self.progress.cancel();
        let mut stopped = lock(&self.stopped);
        if !stopped.0 {
            *stopped = (true, Some(exception));
        }
    }

    /// Runs Python code from inside the call, unless the call has been stopped.
    pub fn python<T>(&self, code: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
        if lock(&self.stopped).0 {
            return Err(Error::Cancelled);
        }
        Python::attach(code).map_err(|exception| {
            self.stop(exception);
            Error::Cancelled
        })
    }

    /// Does work on threads of its own, which also keeps a forked process from inheriting a dead pool.
    pub fn run<T: Send + 'static>(
        py: Python,
        threads: Option<usize>,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        Call::run_in(py, &pool(threads)?, work)
    }

    pub fn run_in<T: Send + 'static>(
        py: Python,
        pool: &ThreadPool,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (call, (sender, receiver)) = (Call::default(), mpsc::channel());
        let inside = call.clone();
        pool.spawn(move || drop(sender.send(work(&inside))));

        let receiver = Mutex::new(receiver);
        let wait = |time| py.detach(|| lock(&receiver).recv_timeout(time));
        let result = loop {
            match wait(SIGNAL_CHECK) {
                Err(RecvTimeoutError::Timeout) => {
                    if let Err(signal) = py.check_signals() {
                        call.stop(signal);
                        break wait(GRACE).unwrap_or(Err(Error::Cancelled));
                    }
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(GamelabError::new_err("gamelab met a bug of its own"));
                }
                Ok(result) => break result,
            }
        };
        let exception = lock(&call.stopped).1.take();
        exception.map_or_else(|| result.or_raise(), Err)
    }
}
