//! People's guesses from CSV.

use crate::entropy::{Folder, assert_near, entropy};
use serde_json::json;

const ANSWERS: &str = "person,strength,record,move,guess1,guess2,guess3
Ann,4d,one,1,b2,a1,c3
Ann,4d,one.sgf#2,2,a2,c3,
Zoë,2 kyu,one,1,A1,B2,c1
Zoë,,one.sgf#2,2,a2,b1,b3
Cy,9k,one,1,a3,,
";

fn folder(answers: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(&[("games/one.sgf", "(;SZ[3];B[bb];W[aa])(;SZ[3];B[bb];W[ca])")]);
    folder.write("answers.csv", answers);
    folder
}

const COMMAND: &str = "entropy go games --predictor guesses:file=answers.csv";

#[test]
fn answers_are_counted_as_in_the_papers_table() {
    let folder = folder(ANSWERS);
    let report = folder.json(&format!("{COMMAND} --min-guesses 5"));
    assert_eq!((&report["people"], &report["moves"], &report["left_out"]), (&json!(2), &json!(4), &json!(["Cy"])));
    assert_eq!((&report["misses"], &report["warnings"]), (&json!(1), &json!([])));
    assert_eq!(report["by_guess"], json!([0.25, 0.5, 0.0, 0.0, 0.0]));
    assert_eq!((&report["distinct_moves"], &report["rows"][0]["distinct_moves"]), (&json!(4.0), &json!(2.5)));
    let s = report["branching_factor"].as_f64().unwrap();
    assert_eq!(report["branching_factor"], folder.json("entropy go games")["branching_factor"]);
    assert_near(&report["entropy_top5"], entropy(&[0.25, 0.5]) - 0.25 * (0.25 / s).ln(), 1e-9);

    let groups = |bands: &str| {
        let report = folder.json(&format!("{COMMAND} {bands}"));
        report["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| format!("{} {}", row["group"], row["people"]))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(groups(""), r#""4d" 1, "2k" 1, "9k" 1, null 3"#);
    assert_eq!(groups("--bands 2k"), r#""2k and above" 2, "below 2k" 1, null 3"#);
    assert_eq!(groups("--bands 9k,3d"), r#""3d and above" 1, "9k to below 3d" 2, null 3"#);
}

#[test]
fn files_read_as_spreadsheets_save_them() {
    let expected = folder(ANSWERS).json(COMMAND);
    let wide: Vec<u8> =
        format!("\u{feff}{}", ANSWERS.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let titled = format!(
        "sep=;\r\nCongress 2007;;\r\n;;\r\n{};;;;\r\n",
        ANSWERS.replace(',', ";").replace('\n', ";\r\n").replace("guess", "Guess ")
    );
    let legacy = encoding_rs::WINDOWS_1252.encode(ANSWERS).0.into_owned();
    for bytes in
        [wide, titled.into_bytes(), legacy, ANSWERS.replace(",1,", ",\"1.0\", ").replace('\n', "\r").into_bytes()]
    {
        assert_eq!(folder(bytes).json(COMMAND), expected);
    }
}

#[test]
fn later_titles_and_a_path_in_parentheses_are_followed() {
    let folder = folder(format!("{ANSWERS}guess2,guess1,person,record,move\na1,b2,Di,one,1"));
    let report = folder.json("entropy go games --predictor guesses:file=(answers.csv)");
    assert_eq!((&report["rows"][3]["group"], &report["rows"][3]["top1"]), (&json!("(none)"), &json!(1.0)));
}

#[test]
fn bad_answers_are_named_by_line() {
    let refusal = |text: &str| folder(text).error(COMMAND).trim().replace("error: answers.csv: ", "");
    let error = |rows: &str| refusal(&format!("{ANSWERS}\n{rows}"));
    assert_eq!(error("Di,1d,one,x,a1"), "line 8: the move `x` is not a move's number, from 1");
    assert_eq!(error("Ann,4d,one,1,a1"), "line 8: `Ann` answered this on line 2");
    assert_eq!(error("Ann,1k,one,2,a1"), "line 8: `Ann` is `1k` here and `4d` above");
    assert!(error("Di,1d,one,1,a1,a2,a3,b2").starts_with("line 8: `b2` is in column 8, which has no title"));
    let stray = refusal("person,record,move,guesses,\nA,g,1,C3,E5");
    assert!(stray.starts_with("line 2: `E5` is in column 5"), "{stray}");
    assert!(refusal("a,b\n1,2").starts_with("no row holds the columns' titles"));

    let report = folder(format!("{ANSWERS}Di,1d,two,1,a1\nDi,1d,one,2,b2,a3")).json(COMMAND);
    assert_eq!(report["problems"][0]["cause"], "line 7: there is no record `two` among those used");
    let late = folder(format!("{ANSWERS}Di,1d,one,9,a1")).json(COMMAND);
    assert_eq!(late["problems"][0]["cause"], "line 7: the record `one` has no move 9");
    assert!(report["problems"][1]["cause"].as_str().unwrap().starts_with("line 8: guess 1 counts as wrong"));
    assert_eq!(report["moves"], 6);
}
