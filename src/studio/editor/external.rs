//! Opens a line of a file in the user's own editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::base::diagnostic::Diagnostic;
use crate::base::files::stem;

const VARIABLES: [&str; 3] = ["WETPAINT_EDITOR", "VISUAL", "EDITOR"];

/// How editors are told of a line. Any other is given the file alone.
const CONVENTIONS: [(&[&str], &[&str]); 5] = [
    (&["code", "code-insiders", "codium", "cursor"], &["--goto", "{file}:{line}"]),
    (&["subl", "zed", "hx", "helix"], &["{file}:{line}"]),
    (&["idea", "clion", "rustrover", "kate", "mate"], &["--line", "{line}", "{file}"]),
    (&["notepad++"], &["-n{line}", "{file}"]),
    (
        &["vi", "vim", "nvim", "gvim", "mvim", "emacs", "emacsclient", "nano", "micro", "kak", "gedit", "geany"],
        &["+{line}", "{file}"],
    ),
];

/// The setting is split into words before the file goes in, so that no name can become an option or a second word.
fn words(setting: &str, file: &Path, line: usize) -> Option<Vec<OsString>> {
    let mut words = shlex::split(&if cfg!(windows) { setting.replace('\\', "/") } else { setting.into() })?;
    let program = stem(words.first()?).to_lowercase();
    if !setting.contains("{file}") {
        let known = CONVENTIONS.iter().find(|(programs, _)| programs.contains(&program.as_str()));
        words.extend(known.map_or(&["{file}"][..], |(_, words)| words).iter().map(|word| (*word).into()));
    }
    let fill = |word: &String| {
        let word = word.replace("{line}", &line.to_string());
        match word.split_once("{file}") {
            Some((before, after)) => OsString::from_iter([before.as_ref(), file.as_os_str(), after.as_ref()]),
            None => word.into(),
        }
    };
    Some(words.iter().map(fill).collect())
}

pub fn open_in_own_editor(path: &Path, line: usize) -> Result<(), Diagnostic> {
    let setting = VARIABLES.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    // The system's own opener is no way out: a sketch can include any file, and that would run some kinds.
    let setting = setting
        .ok_or_else(|| Diagnostic::error("set VISUAL or EDITOR to your editor, such as `code`, and start again"))?;
    let file = std::path::absolute(path).map_err(|cause| Diagnostic::cannot("open", path, cause))?;
    let words =
        words(&setting, &file, line).ok_or_else(|| Diagnostic::error(format!("`{setting}` is not a command")))?;
    let started = Command::new(&words[0]).args(&words[1..]).spawn();
    let mut editor = started.map_err(|cause| Diagnostic::cannot("start", Path::new(&words[0]), cause))?;
    std::thread::spawn(move || editor.wait());
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_editor_gets_its_own_form_and_a_name_stays_one_word() {
        let words = |setting| super::words(setting, "/a b;{line}".as_ref(), 7).unwrap_or_default();
        assert_eq!(words("/bin/code --wait"), ["/bin/code", "--wait", "--goto", "/a b;{line}:7"]);
        assert_eq!(words("nvim"), ["nvim", "+7", "/a b;{line}"]);
        assert_eq!(words("'my ed' {file} -l{line}"), ["my ed", "/a b;{line}", "-l7"]);
    }
}
