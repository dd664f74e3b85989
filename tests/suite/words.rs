//! Numbers on cells, stacks, bags, shapes and the like, against models that share nothing with the language.

use crate::support::{game, game_from, run_in};
use gamelab::{Batch, Colour, Game, Node, Planes, Position, Rng, Seat, Source, Step};
use std::collections::BTreeSet;

fn names(game: &Game, position: &Position) -> BTreeSet<String> {
    let Node::Choice(seat) = position.node() else { return BTreeSet::new() };
    game.legal_moves(position, seat).unwrap().into_iter().map(|it| game.move_name(position, it)).collect()
}

fn first_moves(text: &str) -> String {
    let game = game_from(&format!("outcome.end = 'draw if stuck'\n{text}"));
    Vec::from_iter(names(&game, &game.start())).join(" ")
}

fn refusal(text: &str) -> String {
    Game::compile(&Source::from_text("test.toml", text).unwrap()).unwrap_err().to_string()
}

#[test]
fn stacks_keep_their_order() {
    let game = game_from(
        "board = 'square(3, 1)'\nstacks = 62\npieces.king = 'K'\nneutral.rock = 'R'\noutcome.end = 'draw if stuck'\n[moves]
        push = 'require height(all) < 62; pick cell in all; pick kind in [plain, king, rock]; stack(cell, kind)'
        pop = 'pick cell in all; pick n in 0..2; remove cell, count: n'
        one = 'pick from in all; pick to in all; move from -> to, count: 1'
        whole = 'pick from in all; pick to in all; move from -> to'
        some = 'pick from in all; pick to in all; pick n in 0..9; move from -> to, count: n'
        turn = 'move all along track(a1, b1, c1, a1)'",
    );
    let (mut position, mut rng, mut model) = (game.start(), Rng::new(1), vec![Vec::new(); 3]);
    let (mut highest, cells) = (0, ["a1", "b1", "c1"]);
    for turn in 0..1500 {
        let (from, to, count, kind) = (rng.below(3), rng.below(3), rng.below(10), rng.below(3));
        let mut lift = |count: usize| {
            let kept = model[from].len().saturating_sub(count);
            model[from].split_off(kept)
        };
        let (name, lifted) = match rng.below(8) {
            0 => (format!("pop:{}-{}", cells[from], count % 3), lift(count % 3).split_off(0)[..0].to_vec()),
            1 => (format!("one:{}-{}", cells[from], cells[to]), lift(1)),
            2 => (format!("whole:{}-{}", cells[from], cells[to]), lift(99)),
            3 => (format!("some:{}-{}-{count}", cells[from], cells[to]), lift(count)),
            choice if choice == 4 || model.concat().len() == 62 => {
                model.rotate_right(1);
                ("turn".to_owned(), Vec::new())
            }
            _ => {
                let piece = ((kind < 2).then_some(Colour::BOTH[turn % 2]), [None, Some("king"), Some("rock")][kind]);
                (format!("push:{}-{}", cells[to], ["plain", "k", "r"][kind]), vec![piece])
            }
        };
        model[to].extend(lifted);
        position = game.after(&position, &name).unwrap();
        assert_eq!(
            game.board().cells().iter().map(|cell| game.stack(&position, cell)).collect::<Vec<_>>(),
            model,
            "{name}"
        );
        assert_eq!(game.parse_position(&game.position_text(&position)).unwrap().key(), position.key());
        highest = highest.max(model[to].len());
    }
    assert_eq!(highest, 62);
}

#[test]
fn numbers_on_all_cells_agree_with_those_on_each() {
    let tests = [
        "a < b",
        "a + b == 3",
        "a - b >= n",
        "n > a",
        "not a in 1..n",
        "b != n - 1 and a <= 2",
        "a + 1 in [0, 4] or n <= b",
    ];
    for test in tests {
        let each =
            test.split(' ').map(|word| if ["a", "b"].contains(&word) { format!("{word}(cell)") } else { word.into() });
        let game = game_from(&format!(
            "board = 'square(8)'\noutcome.end = 'draw if stuck'
            variables = {{ a = {{ cells = 0, range = [-2, 5] }}, b = {{ cells = 0, range = [0, 7] }}, n = 0 }}
            setup = 'repeat 8 {{ n = n % 8 + 1; a(row(n)) = n - 3; b(column(n)) = n - 1 }}'
            moves.set = 'pick to in -4..9; n = to; require where({test}) == where(cell in all: {})'",
            each.collect::<Vec<_>>().join(" ")
        ));
        assert_eq!(names(&game, &game.start()).len(), 14, "{test}");
        let c2 = game.board().cell("c2").unwrap();
        assert_eq!(game.numbers(&game.start(), c2), [("a".to_owned(), -1), ("b".to_owned(), 2)]);
    }
}

#[test]
fn small_words() {
    for (text, expected) in [
        ("board = 'square(3)'\nmoves.a = 'pick c in row(b2) & column(row_of(c3))'", "c2"),
        ("board = 'square(3)'\nmoves.a = 'let reach = a1; reach = reach | beside(reach); pick c in reach'", "a1 a2 b1"),
        ("board = 'square(3)'\nholes = 'flood(a1, within: edge - top - b1)'\nmoves.a = 'pick c in left'", "a3"),
        (
            "board = 'square(5, 1)'\ndiagram = '.X.X.'\nmoves.a = 'pick c in spread(at in a1: hop(at, around, over: mine))'",
            "a1 c1 e1",
        ),
        ("board = 'square(1)'\nvariables.coins = 2\nmoves.a = 'pick n in 1..coins'", "1 2"),
        ("board = 'square(1)'\nmoves.a = 'pick n in 0..199; require n > 197 or n == 64'", "198 199 64"),
        ("board = 'square(3)'\nmoves.a = 'pick c in all; maximise row_of(c); minimise column_of(c) % 2'", "b3"),
        ("board = 'square(2)'\nmoves.a = 'pick t in placements(\"XX\", touching: a1)'", "a1-b1 a2-a1"),
        ("board = 'hexagon(2)'\nmoves.a = 'pick t in placements(\"XX/X\", touching: c1)'", "b1-c1-b2 c1-b2-c2"),
        (
            "board = 'with_edges(square(2))'\nmoves.a = 'pick c in beside(a1) | shift(a1, northeast)'",
            "a1h a1ne a1s a1v a1w",
        ),
        ("board = 'with_links(square(2), diagonal)'\nmoves.a = 'pick c in shift(beside(a1), crossing)'", "a2_b1"),
        (
            "board = 'square(2)'\ndefine.maximise = 'place a1'\nmoves.a = 'maximise; maximise\tmaximise; pick c in mine'",
            "a1",
        ),
        ("board = 'square(2)'\nlabels = { columns = '2 1', rows = 'b a' }\nmoves.a = 'pick c in home(1)'", "1b 2b"),
    ] {
        assert_eq!(first_moves(text), expected, "{text}");
    }
}

#[test]
fn tilings_have_their_tiles_and_neighbours() {
    for (name, tiles, most) in [
        ("triangles", 24, 3),
        ("3.6.3.6", 31, 6),
        ("3.4.6.4", 61, 6),
        ("3.12.12", 31, 12),
        ("4.6.12", 61, 12),
        ("4.8.8", 13, 6),
    ] {
        let text = |board: String| format!("board = \"{board}\"\nmoves.a = ''\noutcome.end = 'draw if stuck'");
        let plain = game_from(&text(format!("tiling('{name}', 2)")));
        let board = plain.board();
        assert_eq!(
            (board.cells().len(), board.cells().iter().map(|it| board.neighbours(it).count()).max()),
            (tiles, Some(most))
        );
        // Euler's formula: in one piece with no holes, the edges are one fewer than the tiles and vertices.
        let rule = "moves.b = 'require count(tiles) + count(vertices) == count(edges) + 1'\n";
        let edged = game_from(&(rule.to_owned() + &text(format!("with_edges(tiling('{name}', 2))"))));
        assert_eq!(names(&edged, &edged.start()).len(), 2, "{name}");
    }
}

#[test]
fn sowing_along_a_track_is_sowing_round_the_pits() {
    let round = game_from("extends = 'oware'");
    let by_hand = "moves.sowing = 'pick pit in my_side & stocked; sow(pit, along: ring - pit, toward: anticlockwise + anticlockwise, keep: 1)'";
    let leaping = game_from(&format!("extends = 'oware'\n{by_hand}"));
    assert!(
        leaping
            .position_text(&leaping.after(&leaping.start(), "1").unwrap())
            .starts_with("1,4,5,4,5,4,0/5,4,4,4,4,4,0")
    );
    assert!(round.position_text(&round.after(&round.start(), "1").unwrap()).starts_with("0,5,5,5,5,4,0/"));
    let grid = game_from(
        "board = 'square(3, 1)'\nvariables.seeds = { cells = 3 }\noutcome.end = 'draw if stuck'
        moves.a = 'pick pit in all; let last = sow(pit, toward: east); collect last -> b1'",
    );
    assert!(grid.position_text(&grid.after(&grid.start(), "a1").unwrap()).contains("seeds=1,8,0"));
}

#[test]
fn draws_have_their_exact_chances() {
    let game = game_from(
        "board = 'square(3, 1)'\nneutral.rock = 'R'\nsetup = 'place roll(empty) as rock'\nvariables.deck = 'bag([1, 2, 2, 2])'
        turn.start = 'deck = deck - roll(deck)'\nmoves.a = ''\noutcome.end = 'lose if not any(rock); draw if not any(deck)'",
    );
    let chances = |moves: &str| {
        let position = game.after(&game.start(), moves).unwrap();
        assert_eq!(game.parse_position(&game.position_text(&position)).unwrap().key(), position.key());
        game.chances(&position)
            .iter()
            .map(|it| format!("{} {:.2}", it.name, it.probability))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(chances(""), "a1 0.33, b1 0.33, c1 0.33");
    assert_eq!(chances("?b1"), "a1 0.50, c1 0.50");
    assert_eq!(chances("?b1 ?a1"), "1 0.25, 2 0.75");
    assert_eq!(chances("?b1 ?a1 ?1 a"), "2 1.00");
    let mut batch = Batch::new(&game, 4000, &Rng::new(1));
    batch.roll().unwrap();
    let ones = (0..4000).filter(|&lane| game.position_text(&batch.position(lane)).contains("deck=2,2,2")).count();
    assert!((890..1110).contains(&ones), "{ones}");
}

#[test]
fn perft_refuses_a_set_up_with_too_many_deals() {
    let game = game_from("extends = 'tictactoe'\nboard = 'square(5)'\nsetup = 'repeat 7 { place roll(empty) }'");
    let error = gamelab::lab::perft(&game, &game.start(), 1, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("chance can begin this game"), "{error}");
}

#[test]
fn chess960_has_960_starts_each_as_likely() {
    let game = game("chess960", "");
    let (mut open, mut starts) = (vec![(game.start(), 1.0)], std::collections::BTreeMap::new());
    while let Some((position, chance)) = open.pop() {
        for (index, outcome) in game.chances(&position).iter().enumerate() {
            let mut next = position.clone();
            game.apply(&mut next, &Step::Chance(index)).unwrap();
            open.push((next, chance * outcome.probability));
        }
        if position.node() != Node::Chance {
            *starts.entry(game.position_text(&position)).or_insert(0.0) += chance;
        }
    }
    assert_eq!(starts.len(), 960);
    assert!(starts.values().all(|chance: &f64| (chance * 960.0 - 1.0).abs() < 1e-9));
}

#[test]
fn limits_in_play_are_errors_with_the_moves_that_lead_there() {
    let folder = tempfile::tempdir().unwrap();
    for (rules, cause, moves) in [
        ("stacks = 2\nmoves.a = 'stack(a1)'", "a stack grows past", "a a"),
        ("variables.h = { cells = 0, range = [0, 1] }\nmoves.a = 'h(a1) = h + 1'", "leaves the `range`", "a"),
        (
            "variables.deck = 'bag(1)'\nturn.start = 'deck = deck - roll(deck)'\nmoves.a = ''",
            "nothing left to draw",
            "?1 a",
        ),
        ("variables.hand = 'bag(1)'\nmoves.a = 'hand = hand - 1'", "does not hold it", "a"),
        ("variables.hand = 'bag(1)'\nmoves.a = 'hand = hand + 2'", "does not list", ""),
        ("variables.n = 0\nmoves.a = 'pick m in n..n; n = n + 64'", "bound its end", "0"),
    ] {
        std::fs::write(
            folder.path().join("a.toml"),
            format!("board = 'square(1)'\noutcome.end = 'draw if stuck'\n{rules}"),
        )
        .unwrap();
        let output = run_in(folder.path(), &["check", "a.toml"]);
        assert!(output.status == 1 && output.stderr.contains(cause), "{}", output.stderr);
        assert!(output.stderr.contains(&format!("--moves \"{moves}\"")), "{}", output.stderr);
    }
}

#[test]
fn several_syntax_errors_come_at_once_and_a_repeated_error_once() {
    let script = "pick a in\nif full {\n  place a &\n} else {\n  remove a\n}\nrequire a = 1\nplace a";
    let errors = refusal(&format!("board = 'square(2)'\nmoves.a = '''\n{script}'''"));
    assert_eq!(errors.matches('×').count(), 3, "{errors}");
    let rolls = "let n = roll(1..6); ".repeat(8);
    assert_eq!(refusal(&format!("board = 'square(2)'\nmoves.a = '{rolls}'")).matches('×').count(), 1);
}

#[test]
fn a_shape_that_does_not_fit_gets_one_reason() {
    let game =
        game_from("extends = 'tictactoe'\nmoves.mark = \"pick tile in placements('XX', within: empty); place tile\"");
    let error = game.after(&game.start(), "a1-b1 a1-a2").unwrap_err().to_string();
    assert_eq!(error.matches("is not offered").count(), 1, "{error}");
}

#[test]
fn a_move_that_is_outranked_is_told_what_is_better() {
    let game = game("international_draughts", "");
    let position = game.parse_position("10/10/10/10/10/4O5/10/2O5O1/1X7X/10").unwrap();
    let error = game.parse_move(&position, Seat::First, "45x34").unwrap_err().to_string();
    assert!(error.contains("does better by `maximise count(taken)`"), "{error}");
}

#[test]
fn a_variant_of_version_1_keeps_its_own_arrows() {
    let owned = |version: &str| {
        let game = game_from(&format!("{version}extends = 'amazons'\noutcome.score = 'count(mine & arrow)'"));
        game.score(&game.after(&game.start(), "d1-d2-d3").unwrap(), Seat::First).unwrap()
    };
    assert_eq!([owned(""), owned("version = 1\n"), owned("version = 2\n")], [1.0, 1.0, 0.0]);
}

#[test]
fn a_learner_sees_numbers_and_stacks() {
    let seen = |name: &str, text: &str, plane: &str| {
        let game = game(name, "");
        let planes = Planes::new(&game);
        let mut all = vec![0.0; planes.shape().iter().product()];
        planes.fill(&game.parse_position(text).unwrap(), Seat::First, &mut all);
        all[planes.names().iter().position(|it| it == plane).unwrap()]
    };
    assert_eq!(seen("santorini", "4O/4O/5/5/X3X height=a5:3", "height"), 3.0);
    assert_eq!(
        ["covered", "black.covered.1", "white.covered.1"].map(|it| seen("tak", "(XXOX)4/5/5/5/5", it)),
        [3.0, 1.0, 0.0]
    );
}

#[test]
fn words_name_cards_and_stand_for_their_definitions() {
    let rules = "board = 'square(3)'\ndiagram = '.O./3/.X.'\noutcome.end = 'draw if stuck'
        variables = { hand = { each = \"bag(['hare', 'crab']) + bag(['toad'], times: 0)\" }, spare = \"'toad'\" }
        define = { hare = 'forward', crab = 'leftward', toad = 'forward + rightward' }
        moves.step = 'pick card in hand; pick to in shift(mine, card); move first(mine) -> to; hand = hand - card + spare; spare = card'";
    let game = game_from(rules);
    let position = game.after(&game.start(), "crab-a1 hare-b2").unwrap();
    assert_eq!(Vec::from_iter(names(&game, &position)), ["hare-a2", "toad-b2"]);
    assert_eq!(Vec::from_iter(names(&game, &game.after(&game.start(), "hare-b2").unwrap())), ["crab-c3", "hare-b2"]);
    let text = game.position_text(&position);
    assert!(text.contains("white.hand=crab,crab") && text.contains("spare=hare"), "{text}");
    assert_eq!(game.parse_position(&text).unwrap().key(), position.key());
    let mistyped = refusal(&rules.replace("'draw if stuck'", "\"draw if stuck or spare == 'haer'\""));
    assert!(mistyped.contains("nothing is ever `haer`") && mistyped.contains("did you mean `hare`?"), "{mistyped}");
}

#[test]
fn a_word_has_its_meaning_wherever_it_is_first_written() {
    let rules = "board = 'square(3)'\nvariables.card = \"'near'\"\noutcome.end = 'draw if stuck'
        define = { near = 'a1', move_far = 'c3' }\n[moves]\nplay = 'pick cell in card; place cell'
        turn = \"card = 'move_far'; again\"\nwait = \"card = 'move'\"";
    let game = game_from(rules);
    assert_eq!(Vec::from_iter(names(&game, &game.after(&game.start(), "turn").unwrap())), ["c3", "turn", "wait"]);
    assert!(game.warnings().problems().is_empty());
    let mistyped = game_from(&rules.replace("move_far =", "move_fra ="));
    assert_eq!(mistyped.warnings().problems()[0].help.as_deref(), Some("did you mean `move_far`?"));
}

#[test]
fn hands_may_differ_and_a_variable_may_hold_a_kind() {
    let game = game_from(
        "board = 'square(3, 1)'\npieces = { small = 'S', big = 'B' }\noutcome.end = 'draw if stuck'
        variables = { hand = { black = 'bag([small])', white = 'bag([big])' }, given = 'big' }
        moves.go = 'pick kind in hand; place first(empty) as given; given = kind; opponent { hand = hand + kind }'",
    );
    let position = game.after(&game.start(), "s").unwrap();
    assert_eq!(Vec::from_iter(names(&game, &position)), ["b", "s"]);
    let text = game.position_text(&game.after(&position, "b").unwrap());
    assert!(text.starts_with("Bs. black") && text.contains("given=b"), "{text}");
    assert_eq!(game.position_text(&game.parse_position(&text).unwrap()), text);
}

#[test]
fn stacks_are_trimmed_and_read_from_the_bottom() {
    let game = game_from(
        "board = 'square(3, 1)'\nstacks = 6\ndiagram = '(OXXOX)(XO)O'\noutcome.end = 'draw if stuck'\n[moves]
        trim = 'pick n in 0..6; remove all, keep: n'
        base = 'pick cell in where(cell in all: cell in layer(height(cell), theirs))'
        pair = 'pick cell in all; require sum(depth in 2..height(cell): count(cell & layer(depth, mine))) == 1'",
    );
    let boards = ["...", "XOO", "(OX)(XO)O", "(XOX)(XO)O", "(XXOX)(XO)O", "(OXXOX)(XO)O", "(OXXOX)(XO)O"];
    for (kept, board) in boards.into_iter().enumerate() {
        let expected = game.parse_position(&format!("{board} white")).unwrap();
        assert_eq!(game.after(&game.start(), &format!("trim:{kept}")).unwrap().key(), expected.key(), "{kept}");
    }
    assert_eq!(Vec::from_iter(names(&game, &game.start())).join(" "), "0 1 2 3 4 5 6 a1 b1 c1");
    let buried = "board = 'square(3, 1)'\nstacks = 6\ndiagram = '(XOOOO)(OX)(XO)'\nmoves.go = 'pick cell in layer";
    assert_eq!(
        [first_moves(&format!("{buried}(2..9, mine)'")), first_moves(&format!("{buried}(1..4, mine)'"))],
        ["a1 c1", "b1 c1"]
    );
    assert!(game.after(&game.start(), "pair:b1").is_ok() && game.after(&game.start(), "base:b1").is_err());
}

#[test]
fn wordings_that_come_to_mind() {
    let start =
        "board = 'square(3)'\ndiagram = 'X.X/3/XX.'\nvariables = { one = 2, other = 5 }\npieces.big = 'B'\nmoves.go = ";
    for (script, expected) in [
        ("pick n in [one, one + other, other - 3]", "2 7"),
        ("pick cell in empty; require cell not in edge", "b2"),
        ("pick n in 0..9; require n == count(groups(mine)) or n == 1 + abs(one - other)", "3 4"),
        ("pick cell in empty; require all(near in beside(cell): near in empty or near in top)", "b3 c2"),
        ("pick cell in empty; require any(way in diagonal: shift(cell, way) in mine)", "a2 b2 c2"),
        ("pick cell in empty; require count(near in beside(cell): near in mine) == 2", "a2 b3"),
    ] {
        assert_eq!(first_moves(&format!("{start}'{script}'")), expected, "{script}");
    }
    let game =
        game_from(&format!("outcome.end = 'draw if stuck'\n{start}'pick kind in [plain, big]; place b2 as kind'"));
    assert_eq!(game.after(&game.start(), "big").unwrap().key(), game.after(&game.start(), "b").unwrap().key());
    let links = "board = 'with_links(square(3, 1), sideways)'\nholes = 'c1'\nmoves.go = 'pick link in links'";
    assert_eq!(first_moves(links), "a1_b1");
    let game = game_from(&format!("outcome.end = 'draw if stuck'\n{links}"));
    assert_eq!(game.board().cell("b1_a1"), game.board().cell("a1_b1"));
    for (script, advice) in [
        ("pick cell in empty; require row(cell) > 1", "`row_of(cell)`"),
        ("opponent(one) = 1", "`opponent { name = ... }`"),
        ("pick cell in not occupied", "`all - cells`"),
        ("place shift(a1, 2 * forward)", "times: 2"),
        ("swap a1, b1", "`swap` is not a statement"),
        ("place a1 as theirs", "`opponent { place"),
        ("pick at in mine; at = beside(at); require row_of(at) > 1", "`at = first(...)`"),
        ("while full { again }", "`repeat 10 while"),
        ("place a1 as\\nrequire full && full\\none += 1", "`one = one + ...`"),
    ] {
        let error = refusal(&format!("outcome.end = 'draw if stuck'\n{start}\"{script}\""));
        assert!(error.contains(advice), "{error}");
    }
}
