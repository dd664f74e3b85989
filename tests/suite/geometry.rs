//! Directions against coordinates, and `between` on boards where it matters which way a piece went.

use crate::support::{game_from, json};
use gamelab::{Game, Rng, Seat, Source};

fn file(board: &str, diagram: &str, script: &str) -> String {
    format!("{board}\ndiagram = '{diagram}'\nmoves.go = '{script}'\noutcome.end = 'draw if stuck'")
}

fn names(game: &Game, position: &gamelab::Position, seat: Seat) -> Vec<String> {
    let mut names: Vec<_> =
        game.legal_moves(position, seat).unwrap().iter().map(|&one| game.move_name(position, one)).collect();
    names.sort();
    names
}

/// The board after a move.
fn reached(board: &str, diagram: &str, script: &str, name: &str) -> String {
    let game = game_from(&file(board, diagram, script));
    let text = game.position_text(&game.after(&game.start(), name).unwrap());
    text.split(' ').next().unwrap().to_owned()
}

#[test]
fn a_sum_of_directions_is_the_sum_of_their_offsets() {
    let squares = [("north", 0, -1), ("east", 1, 0), ("southwest", -1, 1), ("west", -1, 0), ("southeast", 1, 1)];
    let hexagons = [("northeast", 1, -1), ("east", 1, 0), ("southeast", 0, 1), ("west", -1, 0), ("northwest", 0, -1)];
    let boards =
        ["square(5, 4)", "cylinder(5, 4)", "torus(4, 4)", "square(6, 1)", "hexagon(3)", "triangle(5)", "rhombus(4)"];
    let mut rng = Rng::new(5);
    for _ in 0..150 {
        let shape = rng.below(boards.len());
        let holes = match rng.below(3) {
            0 if shape < 4 => "light_cells".to_owned(),
            _ => format!("column({}) & row({}..3) | column(2) & row(1)", 1 + rng.below(4), 1 + rng.below(3)),
        };
        let (mut text, mut offset) = (Vec::new(), (0, 0));
        let (mut wrap, mut is_back) = ((1000, 1000), false);
        for _ in 0..2 + rng.below(2) {
            let (name, right, down) = *rng.choose(if shape < 4 { &squares } else { &hexagons });
            let sign = [1, -1][rng.below(2)];
            text.push(if sign == 1 { name.to_owned() } else { format!("reverse({name})") });
            offset = (offset.0 + sign * right, offset.1 + sign * down);
            wrap = [wrap, (5, 1000), (4, 4)][if shape < 3 { shape } else { 0 }];
            is_back |= offset == (0, 0);
        }
        let script = format!("pick from in all; pick to in shift(from, {})", text.join(" + "));
        let board = format!("board = '{}'\nholes = '{holes}'", boards[shape]);
        let game = game_from(&(file(&board, "", &script) + "\nmoves.wait = 'require true'"));
        let (cells, mut expected) = (game.board(), vec!["wait".to_owned()]);
        for from in cells.cells().iter().filter(|_| !is_back) {
            let (column, row) = cells.column_and_row(from);
            let [column, row]: [i64; 2] =
                [(column as i64 + offset.0).rem_euclid(wrap.0), (row as i64 + offset.1).rem_euclid(wrap.1)];
            let to = cells.cell_at(column as usize, row as usize).filter(|to| *to != from);
            expected.extend(to.map(|to| format!("{}-{}", cells.name(from), cells.name(to))));
        }
        expected.sort();
        assert_eq!(names(&game, &game.start(), Seat::First), expected, "{board}\n{script}");
    }
}

#[test]
fn draughts_does_not_need_its_light_squares() {
    let folder = tempfile::tempdir().unwrap();
    for holes in ["d5", "light_cells"] {
        let path = folder.path().join("holed.toml");
        std::fs::write(&path, format!("extends = 'draughts'\nholes = '{holes}'")).unwrap();
        assert!(json(&["perft", path.to_str().unwrap(), "--depth", "5"]).to_string().contains("7361"), "{holes}");
    }
}

#[test]
fn directions_with_no_step_keep_their_names_and_a_hole_stops_a_walk() {
    let board = "board = 'square(3)'\nholes = 'light_cells'";
    let game = game_from(&file(board, "", "pick way in orthogonal - north; require any(shift(a3, way + way))"));
    assert_eq!(names(&game, &game.start(), Seat::First), ["east", "south"]);
    let game =
        game_from(&file(board, "", "pick to in shift(a1, east, times: 2) | ray(a1, north) | shift(a1, northeast)"));
    assert_eq!(names(&game, &game.start(), Seat::First), ["b2"]);
    let game = game_from(&file("board = 'pits(1)'", "", "pick way in around"));
    assert_eq!(names(&game, &game.start(), Seat::First).len(), 1);
}

#[test]
fn between_follows_the_piece_round_a_cylinder() {
    let fill = "place between(at, to) | to";
    for script in [
        "pick to in ray(at, sideways) & empty; FILL",
        "pick way in sideways; pick to in ray(at, way) & empty; FILL",
        "pick to in shift(at, sideways, times: 5) - d1; place between(to, at) | to",
        "let seen = ray(at, sideways); let open = seen & empty; place g1; pick to in open; remove g1; FILL",
        "pick to in flood(at, within: at | empty, toward: east); FILL",
        "let to = none; if any(theirs) { to = ray(at, east) } else { to = ray(at, west) }; pick to in to; FILL",
        "let to = at; let far = at; repeat 6 { to = far; far = shift(far, east) }; pick end in to; FILL",
        "let from = at; pick to in ray(at, sideways) & empty; at = to; place between(from, at) | at",
        "pick to in ray(at, sideways) & empty; fill(at, to)",
        "pick to in shift(ray(at, east) & theirs, west, times: 1) | ray(at, east) - theirs; FILL",
        "pick end in f1; place end | union(to in ray(at, sideways) & end: between(at, to))",
        "pick to in ray(first(mine), sideways) & empty; place between(first(mine), to) | to",
    ] {
        let board = format!("board = 'cylinder(8, 1)'\ndefine.'fill(at, to)' = '{fill}'");
        let name = if script.contains("pick way") { "a1-east-f1" } else { "a1-f1" };
        let script = format!("pick at in mine; {}", script.replace("FILL", fill));
        assert_eq!(reached(&board, "X......O", &script, name), "XXXXXX.O", "{script}");
    }
}

#[test]
fn a_jump_takes_the_piece_that_it_passed() {
    let ring = "board.lines = ['a1 a2 b2 b1 a1']";
    for (board, ways, diagram, name, after) in [
        ("board = 'cylinder(4, 1)'", "sideways", "X..O", "a1-c1", "..X."),
        ("board = 'cylinder(4, 1)'", "sideways", "XO..", "a1-c1", "..X."),
        ("board = 'torus(3, 3)'", "around", "..O/.../X..", "a1-b2", ".../.X./..."),
        (ring, "around", "O./X.", "a1-b2", ".X/.."),
        (ring, "around", "../XO", "a1-b2", ".X/.."),
        ("board = 'square(3)'", "track(a1, a3, c1)", "O../.../XO.", "a1-c1", ".../.../.OX"),
        ("board = 'rhombus(3)'", "diagonal", "X../.O./...", "a1-c3", ".../.../..X"),
        ("board = 'square(5, 1)'\nholes = 'b1 | d1'", "east + east", "XO.", "a1-e1", "..X"),
    ] {
        let link = format!("pick to in hop(at, {ways}, over: theirs) & empty; remove between(at, to); move at -> to");
        for script in [format!("pick at in mine; {link}"), format!("pick at in mine; chain {{ {link}; at = to }}")] {
            assert_eq!(reached(board, diagram, &script, name), after, "{board}: {script}");
        }
    }
    let script = "pick pit in stocked; let last = sow(pit, along: ring); collect between(pit, last)";
    assert_eq!(reached("board = 'pits(3)'", "5 0 0 | 0 0 0", script, "1"), "0,0,0,4/0,0,1,0");
}

#[test]
fn slides_on_a_torus_pass_the_cells_that_coordinates_give() {
    let script = "pick at in mine; pick to in ray(at, orthogonal) & empty; place between(at, to) | to";
    let (game, mut rng, mut slides) = (game_from(&file("board = 'torus(7, 5)'", "", script)), Rng::new(2), 0);
    for _ in 0..40 {
        let mut rows = [['.'; 7]; 5];
        let (column, row) = (rng.below(7), rng.below(5));
        rows[row][column] = 'X';
        rows[row][(column + 1 + rng.below(6)) % 7] = 'O';
        rows[(row + 1 + rng.below(4)) % 5][column] = 'O';
        let text = |rows: &[[char; 7]; 5]| rows.map(String::from_iter).join("/");
        let position = game.parse_position(&text(&rows)).unwrap();
        let name = |column, row| game.board().name(game.board().cell_at(column, row).unwrap());
        for (right, down) in [(1, 0), (6, 0), (0, 1), (0, 4)] {
            let (mut filled, mut to) = (rows, ((column + right) % 7, (row + down) % 5));
            while filled[to.1][to.0] == '.' {
                filled[to.1][to.0] = 'X';
                let after = game.after(&position, &format!("{}-{}", name(column, row), name(to.0, to.1))).unwrap();
                assert!(game.position_text(&after).starts_with(&text(&filled)), "{}", text(&filled));
                (to, slides) = (((to.0 + right) % 7, (to.1 + down) % 5), slides + 1);
            }
        }
    }
    assert_eq!(slides, 40 * 8);
}

#[test]
fn a_file_is_refused_where_the_way_cannot_be_known() {
    let compile = |text: &str| Game::compile(&Source::from_text("test.toml", text).unwrap());
    for script in [
        "pick a in all; pick b in all; remove between(a, b)",
        "pick a in all; pick b in ray(a, east) | corners; remove between(a, b)",
        "pick a in all; pick b in ray(a, east); pick c in all; a = c; remove between(a, b)",
        "pick b in ray(first(empty), east); place first(empty); remove between(first(empty), b)",
        "remove between(a1, c1)",
    ] {
        assert!(compile(&file("board = 'square(4)'", "", script)).is_ok(), "{script}");
        let error = compile(&file("board = 'cylinder(4)'", "", script)).unwrap_err().to_string();
        assert!(error.contains("which way round") && error.contains("test.toml:3"), "{error}");
    }
    assert_eq!(reached("board = 'cylinder(4, 3)'", "", "place between(a1, a3)", "go"), "..../X.../....");
    let scored = |ways: &str| {
        let score = format!("sum(a in mine: sum(b in ray(a, {ways}) & theirs: count(between(a, b))))");
        compile(&(file("board = 'cylinder(5, 1)'", "X...O", "again") + &format!("\noutcome.score = '{score}'")))
    };
    assert!(scored("sideways").is_err());
    assert_eq!(scored("east").map(|game| game.score(&game.start(), Seat::First)).unwrap(), Some(3.0));
}

#[test]
fn two_ways_to_one_cell_are_no_error_where_they_agree() {
    let script = "pick at in mine; pick to in ray(at, sideways) & empty; remove between(at, to); move at -> to";
    assert_eq!(reached("board = 'cylinder(5, 1)'", "X....", script, "a1-c1"), "..X..");
}

#[test]
fn play_stops_where_two_ways_to_one_cell_differ() {
    for offer in ["hop(at, sideways, over: theirs)", "shift(at, sideways + sideways)"] {
        let script = format!("pick at in mine; pick to in {offer} & empty; remove between(at, to); move at -> to");
        let game = game_from(&file("board = 'cylinder(4, 1)'", "XO.O", &script));
        let error = game.after(&game.start(), "a1-c1").unwrap_err().to_string();
        assert!(error.contains("pick the direction first"), "{error}");
    }
}
