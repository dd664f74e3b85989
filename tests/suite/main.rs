//! Every integration test, in one binary so that it is linked once.

mod arithmetic;
mod commands;
mod compare;
mod docs;
mod entropy;
mod eval;
mod formats;
mod geometry;
mod gtp;
mod guesses;
mod interest;
mod invent;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod lvq;
mod matches;
mod mcts;
mod metrics;
mod mistakes;
mod names;
mod oracles;
mod outputs;
mod play;
mod players;
mod positions;
mod printable;
mod real_records;
mod records;
mod report;
mod resuming;
mod round_trips;
mod rules;
mod search;
mod serve;
mod shapes;
mod shards;
mod solve;
mod solved;
mod support;
mod synchex;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;
mod variants;
