//! Line editing, and the history that is kept between sessions.

use std::env;
use std::io::ErrorKind;
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

const HISTORY_ENTRIES: usize = 1000;

pub enum Input {
    Line(String),
    /// By Ctrl-C.
    Cancelled,
    End,
}

pub struct Terminal {
    editor: DefaultEditor,
    /// The file of the history, until it fails. rustyline lets only its owner read it.
    history: Option<PathBuf>,
}

fn report(error: ReadlineError) -> String {
    format!("hcjs: cannot use the terminal: {error}")
}

/// An empty `HCJS_HISTORY` asks for none.
fn history_path() -> Option<PathBuf> {
    match env::var_os("HCJS_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => env::home_dir().map(|home| home.join(".hcjs_history")),
    }
}

impl Terminal {
    pub fn open() -> Result<Self, String> {
        let config = Config::builder().max_history_size(HISTORY_ENTRIES).map_err(report)?.build();
        let editor = DefaultEditor::with_config(config).map_err(report)?;
        // rustyline would change the permissions of a device such as /dev/null.
        let is_device =
            |path: &PathBuf| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        let mut terminal = Self { editor, history: history_path().filter(|path| !is_device(path)) };
        terminal.with_history(|editor, path| match editor.load_history(path) {
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(()),
            loaded => loaded,
        });
        Ok(terminal)
    }

    pub fn read(&mut self, prompt: &str) -> Result<Input, String> {
        match self.editor.readline(prompt) {
            Ok(line) => Ok(Input::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Input::Cancelled),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                super::warn("the input is not UTF-8");
                Ok(Input::Cancelled)
            }
            Err(error) => Err(report(error)),
        }
    }

    /// Adds an entry to the history, and saves it at once, since the entry may never end.
    pub fn remember(&mut self, entry: &str) {
        if matches!(self.editor.add_history_entry(entry), Ok(true)) {
            self.with_history(|editor, path| editor.append_history(path));
        }
    }

    fn with_history(&mut self, action: fn(&mut DefaultEditor, &PathBuf) -> rustyline::Result<()>) {
        if let Some(path) = &self.history
            && let Err(error) = action(&mut self.editor, path)
        {
            super::warn(&format!("the history will not be kept in {path:?}: {error}"));
            self.history = None;
        }
    }
}
