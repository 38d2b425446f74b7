use crate::support::Folder;

const MAZES: &str = "2 3\nSBT\n.#.\n0 0\n";
const SCRIPTS: &str = "3 1 2\n132\n1 r\n3 ulr\n";
const UNTIDY_MAZES: &str = "\u{FEFF}My mazes\r\n\r\n 2  3 \r\ns b t\r\n. # .";
const UNTIDY_SCRIPTS: &str = "3\t1\t2\r\n132\r\n\r\n1 R\r\n3 ul\r\nr\r\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn both_protocols_have_their_exit_codes() {
    let folder = Folder::new();
    for (protocol, valid, invalid) in [("testlib", 0, 3), ("kattis", 42, 43)] {
        let args = format!("validate --protocol {protocol}");
        folder.feed(&args, MAZES).exits(valid).says("stdin: valid, 1 maze");
        folder.feed(&args, SCRIPTS).exits(valid).says("stdin: valid, 2 scripts");
        folder.feed(&format!("{args} --format hiho"), MAZES).exits(invalid);
        folder.feed(&args, utf16(MAZES)).exits(invalid).says("the file is UTF-16");
        for junk in [&b""[..], b"hello\n", b"\0\xFF\x01", b"PK\x03\x04", UNTIDY_MAZES.as_bytes()] {
            folder.feed(&args, junk).exits(invalid);
        }
        folder.sokojudge(&format!("{args} missing.in")).exits(2).says("cannot read missing.in");
        folder.sokojudge(&format!("{args} .")).exits(2).says("folder");
    }
}

#[test]
fn every_file_is_audited_and_the_worst_decides() {
    let folder = Folder::new();
    folder.write("bad.in", "1 3\nSB?\n0 0\n").write("good.in", MAZES);
    let ran = folder.sokojudge("validate bad.in good.in").exits(3);
    ran.says("bad.in:2:3: unknown character '?'")
        .says("bad.in:1:1: this board has no target")
        .says("bad.in: invalid, 2 violations")
        .says("good.in: valid");
}

#[test]
fn fix_tidies_in_place_to_a_file_or_in_a_pipe() {
    let folder = Folder::new();
    folder.write("a.in", UNTIDY_MAZES).write("b.in", utf16(UNTIDY_SCRIPTS));
    folder.sokojudge("validate --fix a.in -o c.in").exits(0);
    assert_eq!((folder.read("a.in"), folder.read("c.in")), (UNTIDY_MAZES.into(), MAZES.into()));
    folder.sokojudge("validate --fix a.in b.in").exits(0).says("a.in: tidied and valid");
    assert_eq!((folder.read("a.in"), folder.read("b.in")), (MAZES.into(), SCRIPTS.into()));
    assert_eq!(folder.feed("validate --fix", UNTIDY_SCRIPTS).exits(0).stdout, SCRIPTS);
    assert_eq!(folder.list(), ["a.in", "b.in", "c.in"]);
}

#[test]
fn fix_never_guesses() {
    let folder = Folder::new();
    for doubtful in ["1 3\r\nSBT\r\n1 3\r\nSB\r\n0 0\r\n", "3 1 3\r\n132\r\n1 r\r\n"] {
        folder.write("a.in", doubtful).sokojudge("validate --fix a.in").exits(3).says("not fixed");
        assert_eq!((folder.read("a.in"), folder.list().len()), (doubtful.into(), 1));
    }
    let two_sets = MAZES.repeat(2);
    let ran = folder.feed("validate --fix", &two_sets).exits(3).says("tidied but still invalid");
    assert_eq!(ran.stdout, two_sets);
}

#[cfg(target_os = "linux")]
#[test]
fn fix_loses_nothing_when_it_cannot_write() {
    let folder = Folder::new();
    folder.write("a.in", UNTIDY_MAZES);
    folder.shell("ulimit -f 0; sokojudge validate --fix a.in").exits(2).says("cannot write a.in");
    folder.shell("sokojudge validate --fix a.in -o /dev/full").exits(2).says("No space left");
    assert_eq!((folder.read("a.in"), folder.list().len()), (UNTIDY_MAZES.into(), 1));
    folder.shell("gzip a.in; sokojudge validate --fix a.in.gz").exits(2).says("name a plain file");
    assert_eq!(folder.sokojudge("validate --fix a.in.gz -o -").exits(0).stdout, MAZES);
}
