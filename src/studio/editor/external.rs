//! Opens a line of a file in the user's own editor.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::diagnostic::Diagnostic;
use crate::base::files::stem;

const VARIABLES: [&str; 3] = ["WETPAINT_EDITOR", "VISUAL", "EDITOR"];

/// The user's editor, as the environment names it.
pub struct OwnEditor {
    pub program: PathBuf,
    /// These hold `{file}`, and may hold `{line}`.
    arguments: Vec<String>,
}

/// Returns how `program` is told of a file and a line. An unknown one is given the file alone.
fn usual_arguments(program: &str) -> &'static [&'static str] {
    match stem(program).to_lowercase().as_str() {
        "code" | "code-insiders" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
        "subl" | "zed" | "hx" | "helix" => &["{file}:{line}"],
        "idea" | "clion" | "rustrover" | "kate" | "mate" => &["--line", "{line}", "{file}"],
        "notepad++" => &["-n{line}", "{file}"],
        "vi" | "vim" | "nvim" | "gvim" | "mvim" | "emacs" | "emacsclient" | "nano" | "micro" | "kak" | "gedit"
        | "geany" => &["+{line}", "{file}"],
        _ => &["{file}"],
    }
}

impl OwnEditor {
    /// The setting is split into words before the file goes in, so that no name can become an option or a second word.
    fn parse(setting: &str) -> Option<Self> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let setting = if cfg!(windows) { setting.replace('\\', "/") } else { setting.to_owned() };
        let words = shlex::split(&setting)?;
        let (program, arguments) = words.split_first()?;
        let mut arguments = arguments.to_vec();
        if !setting.contains("{file}") {
            arguments.extend(usual_arguments(program).iter().map(ToString::to_string));
        }
        Some(Self { program: program.into(), arguments })
    }

    fn arguments_for(&self, file: &Path, line: usize) -> Vec<OsString> {
        let fill = |argument: &String| {
            let argument = argument.replace("{line}", &line.to_string());
            match argument.split_once("{file}") {
                Some((before, after)) => OsString::from_iter([before.as_ref(), file.as_os_str(), after.as_ref()]),
                None => argument.into(),
            }
        };
        self.arguments.iter().map(fill).collect()
    }
}

/// Finds the editor that the environment names.
///
/// The system's own opener is no substitute: a sketch can include any file, and opening some kinds runs them.
pub fn own_editor() -> Result<OwnEditor, Diagnostic> {
    let mut settings = VARIABLES.iter().filter_map(|name| std::env::var(name).ok());
    let Some(setting) = settings.find(|setting| !setting.is_empty()) else {
        return Err(Diagnostic::error("set VISUAL or EDITOR to your editor, such as `code`, and start again"));
    };
    let Some(mut editor) = OwnEditor::parse(&setting) else {
        return Err(Diagnostic::error(format!("`{setting}` is not a command")));
    };
    // On Windows `code` is `code.cmd`, which `Command` would not look for.
    editor.program =
        which::which(&editor.program).map_err(|cause| Diagnostic::cannot("start", &editor.program, cause))?;
    Ok(editor)
}

pub fn open_in_own_editor(path: &Path, line: usize) -> Result<(), Diagnostic> {
    let editor = own_editor()?;
    let file = std::path::absolute(path).map_err(|cause| Diagnostic::cannot("open", path, cause))?;
    let started = Command::new(&editor.program).args(editor.arguments_for(&file, line)).spawn();
    let mut process = started.map_err(|cause| Diagnostic::cannot("start", &editor.program, cause))?;
    std::thread::spawn(move || process.wait());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_its_own_form_and_a_name_stays_one_word() {
        let arguments = |setting| OwnEditor::parse(setting).unwrap().arguments_for("/a b;{line}".as_ref(), 7);
        assert_eq!(arguments("/bin/code --wait"), ["--wait", "--goto", "/a b;{line}:7"]);
        assert_eq!(arguments("Code.CMD"), ["--goto", "/a b;{line}:7"]);
        assert_eq!(arguments("nvim"), ["+7", "/a b;{line}"]);
        assert_eq!(arguments("'my ed' {file} -l{line}"), ["/a b;{line}", "-l7"]);
    }
}
