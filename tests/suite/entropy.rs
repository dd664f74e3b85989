//! `gamelab entropy` and its predictors, on records that the tests make.

use crate::records::random_game;
use crate::support::{game, run_in};
use gamelab::lab::entropy::{Prediction, Predictor, Question, Study, predictor};
use gamelab::records::{Archive, Replay, Rulebook, read};
use gamelab::{Progress, Result, Rng, Source};
use serde_json::{Value, json};
use std::sync::Arc;
use tempfile::TempDir;

/// A scratch folder in which commands run.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, command: &str, status: i32) -> crate::support::Output {
        let words = shlex::split(command).unwrap();
        let output = run_in(self.0.path(), &words.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(output.status, status, "{command}\n{}", output.stderr);
        output
    }

    pub fn json(&self, command: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{command} --format json"), 0).stdout).unwrap()
    }

    pub fn error(&self, command: &str) -> String {
        self.run(command, 1).stderr
    }

    /// Each game's steps.
    pub fn games(&self, game: &str, name: &str) -> Vec<Vec<String>> {
        let rulebook = Rulebook::new(Source::open(game).unwrap()).unwrap();
        read(self.read(name).as_bytes())
            .map(|record| rulebook.replay(&record.unwrap()).unwrap().0.step_names())
            .collect()
    }
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}

pub fn entropy(shares: &[f64]) -> f64 {
    -shares.iter().map(|share| share * share.ln()).sum::<f64>()
}

fn random_games(name: &str, settings: &str, count: u64, steps: usize) -> String {
    let game = game(name, settings);
    (0..count).map(|seed| random_game(&game, steps, seed).to_move_list()).collect()
}

fn nearby_ranks(game: &str, moves: &str) -> String {
    let folder = Folder::with(&[("a.txt", moves)]);
    folder.json(&format!("entropy {game} a.txt --ranks ranks"));
    folder.read("ranks").lines().filter(|line| line.ends_with('*')).collect::<Vec<_>>().join(" ")
}

#[test]
fn nearby_walks_rings_anticlockwise_from_above() {
    let ring = "e5 e6\ne5 d5\ne5 e4\ne5 f5\ne5 e7\ne5 d6\ne5 f6\ne6 pass e5";
    assert_eq!(nearby_ranks("go", ring), "1 1 * 1 2 * 1 3 * 1 4 * 1 5 * 1 6 * 1 12 * 2 =pass 3 *");
    assert_eq!(nearby_ranks("hex --set size=5", "c3 c2\nc3 b3\nc3 d2"), "1 1 * 1 2 * 1 6 *");
}

#[test]
fn the_figures_follow_their_definitions() {
    // Nearby's ranks are 1 1, and 1 6. There are 9 and then 8 candidates.
    let folder = Folder::with(&[("a.txt", "b2 b3\nb2 a1")]);
    let report = folder.json("entropy tictactoe a.txt --predictor nearby,random");
    let mut uniform = vec![(1.0 / 9.0 + 1.0 / 8.0) / 2.0; 8];
    uniform.push(1.0 / 18.0);
    let s = entropy(&uniform).exp();
    let expected = [
        ("games", 2.0),
        ("moves", 4.0),
        ("entropy", entropy(&[0.75, 0.25])),
        ("entropy_top5", -0.75 * 0.75_f64.ln() - 0.25 * (0.25 / s).ln()),
        ("top1", 0.75),
        ("top5", 0.75),
        ("mean_rank", 2.25),
        ("branching_factor", s),
        ("legal_moves", 8.5),
        ("mean_moves", 2.0),
        ("complexity", 2.0 * entropy(&[0.75, 0.25])),
        ("log10_positions", 19683_f64.log10()),
    ];
    expected.into_iter().for_each(|(key, value)| assert_near(&report[key], value, 1e-9));
    assert_eq!((&report["mean_log_evidence"], &report["problems"]), (&Value::Null, &json!([])));
    assert!(report["warnings"][0].as_str().unwrap().starts_with("H from as few as 4 moves comes out too low"));
    // The games' mean ranks are 1 and 3.5, and Student's quantile for two is 12.706.
    assert_near(&report["intervals"]["mean_rank"]["high"], 2.25 + 12.706 * 1.25, 1e-3);
    assert_near(&report["rows"][1]["entropy"], s.ln(), 1e-9);
    assert_near(&report["rows"][1]["mean_log_evidence"], -(72_f64.ln()) / 2.0, 1e-9);
}

#[test]
fn intervals_over_many_games_have_the_width_that_they_should() {
    let mut rng = Rng::new(1);
    let games: String = (0..2000).map(|_| *rng.choose(&["b2 *\n", "b3 *\n", "b3 *\n", "b3 *\n"])).collect();
    let report = Folder::with(&[("a.txt", &games)]).json("entropy tictactoe a.txt");
    let margin = 1.96 * (0.25_f64 * 0.75 / 2000.0).sqrt();
    assert_near(&report["intervals"]["top1"]["high"], report["top1"].as_f64().unwrap() + margin, margin / 8.0);
}

#[test]
fn ranks_decode_into_the_same_games() {
    let cases = [
        ("go", "size=5", "nearby"),
        ("go", "size=4", "random --seed 7"),
        ("hex", "size=2 swap=true", "mcts:iterations=20"),
        ("kalah", "", "alphabeta:depth=2"),
        ("draughts", "", "nearby"),
        ("synchex_lv2", "size=3 p=0.5", "random"),
        ("ur", "", "random"),
        ("morris", "", "nearby"),
    ];
    for (name, settings, predictor) in cases {
        let folder = Folder::with(&[("games.txt", &random_games(name, settings, 8, 30))]);
        folder.json(&format!("entropy {name} games.txt --ranks ranks --predictor {predictor}"));
        assert_eq!(folder.json(&format!("entropy {name} ranks --decode back.txt"))["games"], 8);
        assert_eq!(folder.games(name, "back.txt"), folder.games(name, "games.txt"), "{name}");
    }
}

#[test]
fn ranks_keep_set_up_stones_and_refuse_another_predictor() {
    let folder = Folder::with(&[("a.sgf", "(;SZ[5]PB[Ann]AB[aa];W[bb];B[];AE[aa];W[aa];B[cc])")]);
    folder.json("entropy go a.sgf --ranks ranks");
    folder.json("entropy go ranks --decode b.sgf");
    assert_eq!(folder.games("go", "b.sgf"), [["b4", "pass", "a5", "c3"]]);
    assert!(folder.read("b.sgf").contains("PB[Ann]"));
    assert!(
        folder
            .error("entropy go ranks --decode c.sgf --predictor random")
            .contains(concat!("the predictor that made them, nearby, and gamelab ", env!("CARGO_PKG_VERSION")))
    );
    assert!(!folder.0.path().join("c.sgf").exists());
    assert!(folder.error("entropy go a.sgf --ranks a.sgf").contains("would be written over"));
    assert!(folder.error("entropy go a.sgf --ranks no/such").contains("cannot write"));
}

#[test]
fn a_bad_record_is_named_and_the_run_goes_on() {
    let files =
        [("棋譜/a.sgf", "(;SZ[5];B[aa];W[bb];W[cc])(;SZ[7];B[aa])"), ("棋譜/in/b.SGF", "no game"), ("棋譜/c.png", "x")];
    let folder = Folder::with(&files);
    let report = folder.json("entropy go 棋譜");
    assert_eq!((&report["games"], &report["moves"]), (&json!(2), &json!(3)));
    let expected = json!([
        {"file": "棋譜/a.sgf", "game_number": 1, "move_number": 3, "cause": "white moves out of turn"},
        {"file": "棋譜/in/b.SGF", "game_number": null, "move_number": null, "cause": "there is no game in it"},
    ]);
    assert_eq!(report["problems"], expected);
    assert!(folder.error("entropy go 棋譜/in").contains("no record could be used"));
    assert!(folder.error("entropy go missing").contains("cannot read missing"));
    assert!(folder.error("entropy go 棋譜 --predictor nearbi").contains("did you mean `nearby`?"));
}

#[test]
fn records_are_chosen_and_grouped_by_their_properties() {
    let games = "(;SZ[5]BR[2 kyu]WR[9p, Meijin]DT[1999-05-01]EV[Spring Cup];B[aa];W[bb];B[cc])
                 (;SZ[5]BR[11k]WR[11k?]DT[2004];B[aa];W[bb]) (;SZ[5]BR[3d]WR[2k];B[aa];W[bb]) (;SZ[5];B[aa])";
    let folder = Folder::with(&[("a.sgf", games)]);
    let rows = |options: &str| {
        let report = folder.json(&format!("entropy go a.sgf {options}"));
        let row = |row: &Value| format!("{} {} {}", row["group"].as_str().unwrap_or("all"), row["games"], row["moves"]);
        report["rows"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(rows("--group-by rank"), "11k 1 2, 2k 2 3, 3d 1 1, 9p 1 1, (none) 1 1, all 4 8");
    assert_eq!(rows("--where 'rank>=1d'"), "all 2 2");
    assert_eq!(rows("--where 'BR<1d' --group-by year"), "1999 1 3, 2004 1 2, all 2 5");
    assert_eq!(rows("--where event~CUP --where 'date<2000'"), "all 1 3");
    assert_eq!(rows("--where 'index>1' --limit 2"), "all 2 4");
    assert!(folder.error("entropy go a.sgf --where rnak=1d").contains("no record has the property `rnak`"));
    assert!(folder.error("entropy go a.sgf --where rank=1d").contains("none of the 4 records"));
}

#[test]
fn a_mistyped_condition_is_never_silent() {
    let folder = Folder::with(&[("a.sgf", "(;SZ[5]KM[6,5]BR[3d]WR[2k];B[aa];W[bb])(;SZ[5]KM[7];B[aa])")]);
    let command = |condition: &str| format!("entropy go a.sgf -p random --where '{condition}'");
    assert_eq!(folder.json(&command("komi=6.5"))["moves"], 2);
    assert_eq!(folder.json(&command("rank!=3d"))["warnings"], json!([]));
    assert_eq!(folder.json(&command("rnak!=1d"))["warnings"], json!(["no record has the property `rnak`"]));
    let unlike = |value: &str| format!("`{value}` cannot be compared with any record's `rank`, such as `3d`");
    assert_eq!(folder.json(&command("rank!=5x"))["warnings"], json!([unlike("5x")]));
    for value in ["5x", "1"] {
        assert!(folder.error(&command(&format!("rank>={value}"))).contains(&unlike(value)));
    }
    for (condition, message) in [
        ("rank=>1d", "no operator `=>`"),
        ("rank<>1d", "no operator `<>`"),
        ("komi=6,5", "not a comma: 6.5"),
        ("rank>=", "and a value"),
    ] {
        assert!(folder.run(&command(condition), 2).stderr.contains(message), "{condition}");
    }
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::with(&[("a.txt", &random_games("hex", "size=3", 80, 9))]);
    let report = |threads| folder.json(&format!("entropy hex a.txt -p mcts:iterations=5,random --threads {threads}"));
    assert_eq!(report(1), report(3));
}

#[test]
fn a_predictor_of_ones_own_may_list_few_moves_but_no_false_ones() {
    struct Lists(Vec<usize>);
    impl Predictor for Lists {
        fn name(&self) -> String {
            "lists".into()
        }
        fn predict(&self, _: &Question, _: &mut Rng) -> Result<Prediction> {
            Ok(Prediction::ranked(self.0.clone()))
        }
    }
    let folder = Folder::with(&[("a.txt", "a3 c1")]);
    let rulebook = Rulebook::new(Source::open("tictactoe").unwrap()).unwrap();
    let run = |order: &[usize]| {
        let study = Study::new(vec![Arc::new(Lists(order.into())), predictor(rulebook.game(), "random").unwrap()]);
        study.run(&rulebook, &Archive::new([folder.0.path()]), &Progress::default())
    };
    let report = run(&[1, 0]).unwrap();
    assert_eq!(
        report.warnings,
        ["`lists` did not list 1 of the 2 moves played, so its H, mean rank and n × H are undefined"]
    );
    let figures = report.overall;
    assert_eq!((figures.misses, figures.entropy, figures.top1, figures.top5), (1, None, Some(0.0), Some(0.5)));
    for order in [[0, 0], [0, 9]] {
        assert!(run(&order).unwrap_err().to_string().contains("a.txt: move 1: the guesses of `lists` are not"));
    }
}

/// Games in which each move is a knight's move from the last, where one is free.
fn knights_games(count: u64) -> String {
    let game = game("gomoku", "size=7");
    let play = |seed| {
        let (mut rng, mut position, mut steps, mut last) = (Rng::new(seed), game.start(), Vec::new(), (3, 3));
        while let (gamelab::Node::Choice(seat), ..12) = (position.node(), steps.len()) {
            let place = |chosen: &gamelab::Move| game.board().column_and_row(chosen.lands().unwrap());
            let mut moves = game.legal_moves(&position, seat).unwrap();
            rng.shuffle(&mut moves);
            let leap = moves.iter().find(|to| place(to).0.abs_diff(last.0) * place(to).1.abs_diff(last.1) == 2);
            last = place(leap.unwrap_or(&moves[0]));
            steps.push(gamelab::Step::Move(*leap.unwrap_or(&moves[0])));
            game.apply(&mut position, steps.last().unwrap()).unwrap();
        }
        Replay::new(&game, &game.start(), steps).unwrap().to_move_list()
    };
    (0..count).map(play).collect()
}

#[test]
fn patterns_learns_a_habit_and_says_when_it_has_seen_the_games() {
    let folder = Folder::with(&[("a.txt", &knights_games(100))]);
    let trained = folder.json("train patterns gomoku a.txt --output model.json --epochs 6");
    assert_eq!(
        (&trained["games"], &trained["held_out"]["games"], &trained["symmetries"]),
        (&json!(80), &json!(20), &json!(8))
    );
    // Random has -3.8. A move has some five free leaps.
    assert!(trained["held_out"]["mean_log_evidence"].as_f64().unwrap() > -2.1, "{trained}");
    let model = folder.read("model.json");
    folder.json("train patterns gomoku a.txt --output model.json --epochs 6 --threads 1");
    assert!(model == folder.read("model.json"));

    let measure =
        |games: &str| folder.json(&format!("entropy gomoku a.txt -p patterns:model=model.json --where {games}"));
    assert!(!measure("index=5")["warnings"].to_string().contains("trained"));
    assert!(measure("'index<=5'")["warnings"][0].as_str().unwrap().contains("trained on 4 of these games"));
    folder.write("hex.txt", "a1");
    assert!(folder.error("entropy hex hex.txt -p patterns:model=model.json").contains("was trained on Gomoku"));
    for (text, cause) in
        [(model[..999].to_string(), "no whole model"), (model.replace("\"version\":1", "\"version\":2"), "version 2")]
    {
        folder.write("bad.json", text);
        assert!(folder.error("entropy gomoku a.txt -p patterns:model=bad.json").contains(cause));
    }
}

#[test]
fn patterns_trains_on_every_kind_of_game_with_the_symmetries_that_it_has() {
    let cases = [
        ("hex", "size=4", 2),
        ("havannah", "size=3", 12),
        ("connect4", "", 2),
        ("oware", "", 1),
        ("draughts", "", 1),
        ("synchex_lv2", "size=4", 2),
    ];
    for (name, settings, symmetries) in cases {
        let folder = Folder::with(&[("a.txt", &random_games(name, settings, 5, 20))]);
        let settings = settings.replace("size", "--set size");
        let trained = folder.json(&format!("train patterns {name} {settings} a.txt -o model.json --epochs 1"));
        assert_eq!(trained["symmetries"], symmetries, "{name}");
        let again = folder.json(&format!("entropy {name} a.txt -p patterns:model=model.json --where index=5"));
        assert_eq!(again["mean_log_evidence"], trained["held_out"]["mean_log_evidence"]);
    }
}

#[test]
fn match_and_eval_save_the_games_that_they_count() {
    let folder = Folder::with(&[]);
    for command in ["match hex --players random,attack", "eval hex --players random,attack --rollouts 0"] {
        for file in ["a.sgf", "a.moves"] {
            let report = folder.json(&format!("{command} --set size=4 --moves 'a1 b2' --games 10 --save {file}"));
            let games = folder.games("hex", file);
            assert!(games.len() == 10 && games.iter().all(|steps| steps[..2] == ["a1", "b2"]));
            let mean = games.iter().map(|steps| steps.len() - 2).sum::<usize>() as f64 / 10.0;
            assert_near(&report["length"]["moves"]["mean"], mean, 1e-9);
            assert_eq!(folder.json(&format!("entropy hex {file} --group-by player"))["rows"][0]["group"], "attack");
        }
    }
    assert!(folder.error("match oware --save a.sgf").contains("cannot hold Oware"));
    assert!(folder.error("eval hex --save no/such.sgf").contains("cannot write"));
}

#[test]
fn version_1_of_models_and_ranks_still_reads() {
    let model = include_str!("../fixtures/patterns-v1.json");
    let folder = Folder::with(&[("model.json", model), ("ranks", include_str!("../fixtures/games-v1.ranks"))]);
    folder.json("entropy go ranks --decode a.sgf");
    assert_eq!(folder.games("go", "a.sgf"), [["b2", "b1", "c1", "pass", "a1"]]);
    // What the version that wrote the model gave. Any change of a feature's meaning moves it.
    let report = folder.json("entropy go a.sgf -p patterns:model=model.json");
    assert_near(&report["mean_log_evidence"], -2.003_972_496_941_532_5, 1e-12);
    assert_eq!(folder.json("entropy go a.sgf -p patterns:model=(model.json)")["entropy"], report["entropy"]);
}

#[test]
fn a_perfect_observer_of_perfect_play_is_unsure_only_among_equal_moves() {
    // On 2x2 the winning openings are b1 and a2. The loser's three moves are alike, and then one or two cells win.
    let folder = Folder::with(&[]);
    folder.json("match hex --set size=2 --players perfect --games 200 --save a.txt");
    let report = folder.json("entropy hex a.txt --predictor perfect,random");
    assert!(
        report["mean_rank"].as_f64().unwrap() < 1.7
            && report["entropy"].as_f64() < report["rows"][1]["entropy"].as_f64()
    );
}
