//! The progress bar.

use crate::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// Follows a run on standard error until it is dropped.
pub(super) struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn start(label: &str, progress: &Progress) -> Bar {
        let (label, progress, (working, finished)) = (label.to_owned(), progress.clone(), mpsc::channel());
        let drawing = thread::spawn(move || {
            let (began, mut bar) = (Instant::now(), None);
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                if began.elapsed() >= PATIENCE {
                    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}")
                        .expect("the template is valid");
                    let bar =
                        bar.get_or_insert_with(|| ProgressBar::new(1).with_style(style).with_message(label.clone()));
                    bar.set_length(progress.total().max(1));
                    bar.set_position(progress.done());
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
