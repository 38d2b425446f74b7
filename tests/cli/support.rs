//! Runs the binary as a user would, in a folder of the test's own.

use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_sokojudge");

/// A file of the repository, such as `data/mazes.in`.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} on stderr:\n{}", self.stderr);
        self
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders on the way to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the entries, sorted.
    pub fn list(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with `args`, which are split as a shell would.
    pub fn command(&self, args: &str) -> std::process::Command {
        let mut command = std::process::Command::new(BINARY);
        command.args(shlex::split(args).unwrap());
        self.settle(&mut command);
        command
    }

    pub fn sokojudge(&self, args: &str) -> Ran {
        self.feed(args, "")
    }

    pub fn feed(&self, args: &str, stdin: impl AsRef<[u8]>) -> Ran {
        Command::from_std(self.command(args)).write_stdin(stdin.as_ref()).output().unwrap().into()
    }

    /// Runs a shell script that has the binary on its `PATH`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        self.shell_command(script).output().unwrap().into()
    }

    #[cfg(unix)]
    pub fn shell_command(&self, script: &str) -> std::process::Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = std::process::Command::new("sh");
        self.settle(command.args(["-c", script]).env("PATH", path));
        command
    }

    fn settle(&self, command: &mut std::process::Command) {
        command.current_dir(self.0.path());
        // Tests that run as a background job would hand on an ignored Ctrl-C.
        #[cfg(unix)]
        // SAFETY: `signal` is async-signal-safe.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        for name in ["CLICOLOR_FORCE", "NO_COLOR", "SLURM_CPUS_PER_TASK"] {
            command.env_remove(name);
        }
    }
}
