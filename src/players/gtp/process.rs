//! An engine's process. No call waits for ever, and the process does not outlive this value.

use super::Reply;
use super::reply::excerpt;
use crate::{Error, Result};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How long an engine is given to quit, or to finish its last words.
const GRACE: Duration = Duration::from_millis(300);

pub(super) struct Process {
    child: Child,
    /// Ends the engine and its own children when its input closes, even if gamelab is killed.
    guard: Option<Child>,
    commands: Sender<String>,
    replies: Receiver<Result<Reply>>,
    /// The last line of its standard error.
    last_words: Arc<Mutex<String>>,
    /// Disconnects when its standard error closes.
    silenced: Receiver<()>,
    timeout: Duration,
}

/// Puts the engine in a new process group, led by a shell that waits for its input to close and then kills the group.
#[cfg(unix)]
fn guard(engine: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
    let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    engine.process_group(guard.id() as i32);
    Some(guard)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}

impl Process {
    /// `words` are the program and its arguments. No shell reads them.
    pub fn start(words: &[String], timeout: Duration) -> io::Result<Process> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut guard = guard(&mut command);
        let mut child = command.spawn().inspect_err(|_| drop(guard.as_mut().map(Child::wait)))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else { unreachable!("all three are piped") };

        let (commands, to_write) = mpsc::channel::<String>();
        thread::spawn(move || to_write.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        let (heard, replies) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            while Reply::read(&mut output).transpose().is_some_and(|reply| heard.send(reply).is_ok()) {}
        });
        let (last_words, (speaking, silenced)) = (Arc::new(Mutex::new(String::new())), mpsc::channel());
        let noted = last_words.clone();
        thread::spawn(move || {
            let (mut errors, mut line) = (BufReader::new(errors), Vec::new());
            while errors.by_ref().take(1 << 12).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                if !line.trim_ascii().is_empty() {
                    *noted.lock().unwrap_or_else(PoisonError::into_inner) = excerpt(&String::from_utf8_lossy(&line));
                }
                line.clear();
            }
            drop(speaking);
        });
        Ok(Process { child, guard, commands, replies, last_words, silenced, timeout })
    }

    /// An error's message goes on from "the engine".
    pub fn ask(&mut self, command: &str) -> Result<Reply> {
        // If the engine is gone, the missing reply says so.
        let _ = self.commands.send(format!("{command}\n"));
        match self.replies.recv_timeout(self.timeout) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => {
                Err(Error::new(format!("did not answer `{command}` in {} s", self.timeout.as_secs_f64()))
                    .help("check that the command starts it in GTP mode, or raise --engine-timeout"))
            }
            Err(RecvTimeoutError::Disconnected) => {
                let _ = self.silenced.recv_timeout(GRACE);
                let words = self.last_words.lock().unwrap_or_else(PoisonError::into_inner);
                let words = if words.is_empty() { String::new() } else { format!("; its last words were `{words}`") };
                Err(Error::new(format!("stopped before it answered `{command}`{words}")))
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.commands.send("quit\n".into());
        let _ = self.replies.recv_timeout(GRACE);
        let _ = self.silenced.recv_timeout(GRACE);
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Waiting closes the guard's input.
        let _ = self.guard.as_mut().map(Child::wait);
    }
}
