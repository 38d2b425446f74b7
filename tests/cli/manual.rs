//! Completions and man pages.

use crate::support::Folder;

#[test]
fn every_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let script = Folder::new().sokojudge(&format!("completions {shell}")).exits(0).stdout;
        assert!(script.contains("validate") && script.contains("no-mmap"), "{shell}");
    }
}

#[test]
fn man_pages_hold_the_flags_and_the_examples() {
    let folder = Folder::new();
    let whole = folder.sokojudge("man").exits(0).stdout;
    assert!(whole.contains(".SH \"SOKOJUDGE MERGE\""));
    folder.sokojudge("man --out pages").exits(0);
    for page in [whole, folder.read("pages/sokojudge-run.1")] {
        assert!(page.contains(r"\-\-no\-mmap") && page.contains("sokojudge run data/mazes.in"));
    }
}
