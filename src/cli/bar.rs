//! How far a run has come: a bar on a terminal, and a line now and then in a log.

use crate::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);
/// A log gets a line when the stage changes, but no sooner than this after the last.
const LOG_PATIENCE: Duration = Duration::from_secs(3);
/// Otherwise it gets one after this long, or after a tenth of the time so far if that is longer.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Follows a run on standard error until it is dropped.
pub(super) struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn start(label: &str, progress: &Progress) -> Bar {
        let (label, progress, (working, finished)) = (label.to_owned(), progress.clone(), mpsc::channel());
        let drawing = thread::spawn(move || {
            let (began, mut bar, mut logged) = (Instant::now(), None, (Duration::ZERO, ""));
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let (time, stage, total) = (began.elapsed(), progress.stage(), progress.total().max(1));
                let message = if stage.is_empty() { label.clone() } else { format!("{label}: {stage}") };
                if io::stderr().is_terminal() && time >= PATIENCE {
                    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}")
                        .expect("the template is valid");
                    let bar = bar.get_or_insert_with(|| ProgressBar::new(1).with_style(style));
                    bar.set_message(message);
                    bar.set_length(total);
                    bar.set_position(progress.done());
                } else if !stage.is_empty()
                    && time >= logged.0 + if stage == logged.1 { LOG_INTERVAL.max(time / 10) } else { LOG_PATIENCE }
                {
                    let percent = (100.0 * progress.done() as f64 / total as f64).min(100.0);
                    drop(writeln!(io::stderr(), "{message}, {percent:.0}% after {} s", time.as_secs()));
                    logged = (time, stage);
                }
            }
            bar.iter().for_each(ProgressBar::finish_and_clear);
        });
        Bar(Some((working, drawing)))
    }
}

impl Drop for Bar {
    /// Waits until the bar is cleared, so that nothing is printed over it.
    fn drop(&mut self) {
        if let Some((working, drawing)) = self.0.take() {
            drop(working);
            drop(drawing.join());
        }
    }
}
