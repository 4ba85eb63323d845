//! Files in the shapes people save, read as they were meant or refused with the cause.

use std::path::Path;

use board_core::{Board, Jump, Overshoot, ReadError, ReadOptions, Square, read};
use serde_json::Value;

/// The board that most of the texts below describe.
fn usual() -> Board {
    Board::builder(100).ladder(4, 25).ladder(13, 46).snake(97, 5).build().unwrap()
}

fn refusal(text: &str) -> String {
    match text.parse::<Board>() {
        Ok(board) => panic!("{text:?} was read as {}", board.to_json()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_sample_inputs_mean_what_is_recorded() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs");
    let meanings: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, meaning) in meanings.as_object().unwrap() {
        let mut options = ReadOptions::default();
        options.settings.size = meaning["args"][1].as_str().map(|size| size.parse().unwrap());
        match read(std::fs::File::open(folder.join(name)).unwrap(), options)
            .and_then(|boards| boards.single())
        {
            Ok(board) => {
                let jumps: Vec<[u32; 2]> =
                    board.jumps().iter().map(|jump| [jump.from.0, jump.to.0]).collect();
                assert_eq!(
                    serde_json::json!([board.size(), jumps]),
                    serde_json::json!([meaning["size"], meaning["jumps"]]),
                    "{name}"
                );
            }
            Err(_) if meaning["may_refuse"] == true => {}
            Err(error) => {
                let words =
                    meaning["error"].as_array().unwrap_or_else(|| panic!("{name}: {error}"));
                assert!(
                    words.iter().all(|word| error.to_string().contains(word.as_str().unwrap())),
                    "{name}: {error}"
                );
            }
        }
    }
}

#[test]
fn every_way_of_writing_a_board_gives_the_same_board() {
    let texts = [
        r#"{"SIZE": "100", "Ladders": {"4": 25, "13": "46"}, "chutes": [{"Head": 97, "tail": 5.0}]}"#,
        r#"{"jumps": [{"type": "Snake", "from": 97, "to": 5}, [4, 25], {"end": 46, "start": 13}], "name": null}"#,
        r#"{"ladders": [{"top": 25, "bottom": 4}, [13, 46]], "snakes": [{"top": 97, "bottom": 5}]}"#,
        r#"{"4": 25, "13": 46, "97": 5}"#,
        "[[4, 25], [13, 46], [97, 5]]",
        "4 25\r13 46\r97 5",
        "4→25, 13 -> 46; 5 <- 97",
        "4-25 13-46 97-5",
        "# top to bottom\n# to the start\n4 25\n13 46\n97 5",
        "Ladder 1: 4-25\nLadder 2: 13-46\nSnake 1: 97-5",
        "to_idx,from_idx\n25,4\n46,13\n5,97",
        "4.0E+00,2.5E+01\n13,46\n97,5",
        "3\n4,25\n13,46\n97,5\n",
        "100\n4,25\n13,46\n97,5\n",
        "My board, 100 squares\n\n4.0\t25.0\n\n13\t46\t\n97\t5",
        "Made on 2026-03-01 10:30\nClass 4B\n4;25\n13;46\n;\n97;5",
        "Grade 3-4 worksheet\nid,To,From,Note\n1,25,4,\"up,\nand away\"\n2,46,13,\n3,5,97,2nd best",
        "sep=;\n\"Type\";\"Start square\";\"End square\"\n\"L\";\"4,0\";\"25\"\nl;13;46\nChute;97;5",
        "Ladder bottom,Ladder top,Snake head,Snake tail\n4,25,97,5\n13,46,,",
        "square,destination\n4,25\n13,46\n97,5",
        "# to from\n25 4\n46 13\n5 97",
        "| from | to |\n|---|---|\n| 4 | 25 |\n| 13 | 46 |\n| 97 | 5 |",
        "L 4 25\nL 13 46\nS 97 5",
        "4,25,ladder\n13,46,LADDER\n97,5,snake",
        "Snakes and Ladders\nLadders (2)\n1. 4 to 25\n2. from 13 up to 46\nSnakes: 1\n97 goes down to 5",
        "Ladders: 4-25, 13-46\nSnakes:\n- 97 => 5 // the long one",
        "ladders = {4: 25, 13: 46}\nSNAKE_MAP = {\n  97: 5,\n}",
        "int[][] ladders = {{4, 25}, /* 1, 2 */ {13, 46}};\nsnakes.put(97, 5);",
        "board[4] = 25;\nboard[13] = 46;\naddSnake(97, 5);",
        "{size: 100, ladders: [[4, 25], [13, 46]], snakes: [{tail: 5, head: 97}]}",
        "jumps:\n  - from: 4\n    to: 25\n  - to: 46\n    from: 13\n  - from: 97\n    to: 5",
        "4,25,by the tree\n13,46\n97,5\nThe end",
    ];
    for text in texts {
        assert_eq!(text.parse::<Board>().map_err(|error| error.to_string()), Ok(usual()), "{text}");
    }
}

#[test]
fn windows_encodings_and_line_ends_change_nothing() {
    for text in [usual().to_json(), "From,To\n4→25\n13,46\n97,5\n".into()] {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(read(&bytes[..], ReadOptions::default()).unwrap().single(), Ok(usual()));
        }
    }
}

#[test]
fn a_list_may_give_the_die_and_rules() {
    let board: Board = "name: Ours, 2nd try\nsize 30\nstart = 1\ndie: 1,2,3\novershoot: Win\n3 22"
        .parse()
        .unwrap();
    let meant = Board::builder(30).name("Ours, 2nd try").start(1).die("d3".parse().unwrap());
    assert_eq!(board, meant.overshoot(Overshoot::Win).ladder(3, 22).build().unwrap());
}

#[test]
fn a_spreadsheets_thousands_are_one_number() {
    let board: Board = "size,2000\nfrom,to\n\"1,200\",\"1,500\"\n".parse().unwrap();
    assert_eq!(board.jumps(), [Jump::new(1200, 1500)]);
}

#[test]
fn what_could_be_misread_is_refused_with_its_cause() {
    let cases = [
        ("", "empty"),
        ("PK\u{3}\u{4}\0", "not a text file"),
        ("3 22", "--size"),
        (r#"{"size": 9, "snakes": [], "Chutes": []}"#, "twice"),
        (r#"{"size": 9, "ladders": {"2": 5, "2": 6}}"#, "two jumps start on square 2"),
        (r#"{"size": 9, "overshoot": "win"}"#, "move it into `rules`"),
        (
            r#"{"size": 9, "rules": {"streak": {"limit": 3, "than": "cancel"}}}"#,
            "did you mean `then`",
        ),
        (r#"{"size": 9, "ladders": [[2, 5, 7]]}"#, "two squares"),
        (r#"{"size": 9, "ladders": [[2, 5.5]]}"#, "5.5"),
        (r#"{"size": 9, "ladders": [[2, 5]"#, "cut short"),
        (r#"{"size": 9} {"size": 8}"#, "trailing"),
        (r#"{"size": 100000000}"#, "10,000,000"),
        (r#"{"size": 1e999}"#, "too large"),
        ("[[-1, 3], [-1]]", "square"),
        ("4 25\n13\n97 5", "line 2"),
        ("4 25 13\n97 5", "without a partner"),
        ("4 25\n-13 46\n97 5", "-13"),
        ("4 2S\n97 5", "line 1"),
        ("To Sam, from Dad\n4,25\n97,5", "header or a title"),
        ("Back to school, Class B\n4,25\n97,5", "header or a title"),
        ("97: 5\n1: 38, 4", "without a partner"),
        ("n/a,25\n97,5", "line 1"),
        ("from,to\n#DIV/0!,25\n97,5", "line 2"),
        ("{size: 100, rules: {again: [1, 6]}}", "line of its own"),
        ("const faces = [1, 2, 3, 4];\n97 5", "line of its own"),
        ("100\n2\n4 25\n97 5", "--format list"),
        ("4 25\n13.5 46\n97 5", "13.5"),
        ("size 2000\n1,200 → 1,500", "commas"),
        ("size 2000\n1.200 1.500", "thousands"),
        ("size: 1,000\n4 25", "one number"),
        ("for ages 3-7\n97 5", "line 1"),
        ("97 5\nTotal: 8 ladders, 7 snakes", "line 2"),
        ("97 5\nPage 1 of 2", "line 2"),
        ("int snakes[8][2] = {{97, 5}};", "unclear"),
        ("from,4,97\nto,25,5", "same end"),
        ("snakeHeads = [97, 40]\nsnakeTails = [5, 3]", "same end"),
        ("from,to,weight\n97,5,3", "`weight`"),
        ("type,from,to\nladder,97,5", "goes down"),
        ("from,to\n97,\n", "lacks an end"),
        ("from,to,note\n4,25,\"open\n97,5,x", "never closed"),
        ("Snakes (2)\n97 5", "counts 2"),
        ("sise: 48\n97 5", "did you mean `size`"),
        ("dice: 2d6\n97 5", "did you mean `die`"),
    ];
    for (text, cause) in cases {
        assert!(refusal(text).contains(cause), "{text:?} gave: {}", refusal(text));
    }
    assert!(refusal(&format!("{} 5", "9".repeat(100_000))).len() < 400);
    assert!(refusal(&"[".repeat(100_000)).contains("cut short"));
}

#[test]
fn several_faults_come_at_once_each_with_its_place() {
    let error: ReadError = "{\"size\": 20,\r\n \"snaks\": [],\r\n \"ladders\": [[2, 5], [9, 3]]}"
        .parse::<Board>()
        .unwrap_err();
    let places = error.faults().iter().map(|fault| fault.place.as_ref().unwrap());
    let places: Vec<_> = places
        .map(|place| (place.line, place.column, &place.excerpt[place.mark.clone()]))
        .collect();
    assert_eq!(places, [(2, 2, "\"snaks\""), (3, 23, "9, 3")]);
}

#[test]
fn flags_override_the_file_and_remove_before_they_add() {
    let mut options = ReadOptions {
        remove: vec![Square(4)],
        add: vec![Jump::new(4, 2)],
        ..ReadOptions::default()
    };
    options.settings.set("die", "d8").unwrap();
    let board = read(&br#"{"size": 30, "ladders": [[4, 25]]}"#[..], options.clone())
        .unwrap()
        .single()
        .unwrap();
    assert_eq!(board, Board::builder(30).die("d8".parse().unwrap()).snake(4, 2).build().unwrap());
    assert!(
        read(&br#"{"size": 30}"#[..], options)
            .is_err_and(|error| error.to_string().contains("none to remove"))
    );
}

/// Board files that a release wrote must open, whole, in every later one.
#[test]
fn a_file_written_by_the_first_release_opens_whole() {
    let saved = concat!(
        r#"{"name":"All","size":30,"start":1,"ladders":[[3,22]],"snakes":[[27,0]],"die":{"1":2,"6":"9007199254740993"},"#,
        r#""rules":{"overshoot":"bounce","chain":false,"again":[6],"streak":{"limit":3,"then":"end_turn"},"#,
        r#""enter":[1,6],"enter_on":2},"iterations":500}"#
    );
    assert_eq!(saved.parse::<Board>().unwrap().to_json(), saved);
}
