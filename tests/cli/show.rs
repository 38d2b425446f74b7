use crate::run::{MAZE_ANSWERS, MAZES};
use crate::support::Folder;

#[test]
fn the_first_bad_step_of_the_first_wrong_answer_is_marked() {
    let folder = Folder::new();
    folder.write("in", "1 3\nSBT\n2 5\nTSB..\n##...\n");
    let expected = "\
case 2: a maze of 2 rows and 5 columns
┌──────────┐
│T S B▶·o· │
│███X· · · │
└──────────┘";
    let ran = folder.feed("show in --answer -", "Maze #1\nE\nMaze #2\nEsw\n").exits(0);
    assert!(ran.stdout.starts_with(expected), "{}", ran.stdout);
    assert!(ran.stdout.contains("path: Esw\n        ^\nstep 3 (`w`"), "{}", ran.stdout);
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::new();
    folder.write("in", MAZES);
    let has_colour = |variables: &[(&str, &str)]| {
        folder
            .command("show in")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn svg_is_well_formed_whatever_the_answer_holds() {
    let folder = Folder::new();
    folder.write("in", MAZES).write("out", MAZE_ANSWERS.replace("swSesW", "<script>&\x01"));
    folder.sokojudge("show in --answer out -o x.SVG").exits(0);
    let svg = folder.read("x.SVG");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    assert!(
        document
            .descendants()
            .filter_map(|node| node.text())
            .any(|text| text.contains("<script>&"))
    );
}

#[test]
fn scripts_are_drawn_up_to_the_key_that_settles_them() {
    let folder = Folder::new();
    folder.write("in", "4 3 2\n0000\n1302\n0000\n3 rrl\n4 drur\n");
    assert!(
        folder
            .sokojudge("show in")
            .stdout
            .ends_with("keys: rrl\n       ^\nYES: the box reaches the target at key 2\n")
    );
    assert!(folder.sokojudge("show in --script 2").stdout.contains("X box lost"));
    folder.sokojudge("show in --script 3").exits(2).says("the board has 2 scripts");
    folder.sokojudge("show in --case 2").exits(2).says("the file has 1 board");
}

#[test]
fn a_large_board_is_cropped_round_the_end_of_the_trail() {
    let ran = Folder::new().feed("show -", format!("1 300\nSB{:.>298}\n", "T")).exits(0);
    assert!(ran.stdout.contains("showing rows 1-1, columns 262-300") && ran.stdout.contains("To│"));
}

#[test]
fn a_level_is_chosen_by_its_id() {
    let folder = Folder::new();
    folder.write("in", "; 0\n#####\n#@$.#\n#####\n\n; 1\n#####\n#.$@#\n#####\n");
    assert_eq!(
        folder.sokojudge("show in --level 1").exits(0),
        folder.sokojudge("show in --case 2")
    );
    folder.sokojudge("show in --level 2").exits(2).says("no level has the id `2`");
    folder.write("table", "id,answer\n0,R\n").sokojudge("show in --answer table").exits(2);
}
