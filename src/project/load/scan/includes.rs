//! Finds the file that an `#include` means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{Files, named_from};
use crate::project::hosts::three;
use crate::shader::Language;

/// Looks for included files, and remembers where it looked in vain.
pub struct IncludeSearch<'a> {
    folders: &'a [PathBuf],
    /// A new file at one of these paths would change what is included.
    pub missed: Vec<PathBuf>,
}

impl<'a> IncludeSearch<'a> {
    pub fn new(folders: &'a [PathBuf]) -> Self {
        Self { folders, missed: Vec::new() }
    }

    /// Reads the file that `includer` calls `name`. A name with no extension may also be one of three.js's
    /// chunks, or else a `.wgsl` file.
    pub fn read(&mut self, includer: &Path, name: &str, files: &mut Files) -> Result<Arc<SourceFile>, Diagnostic> {
        let mut beside = named_from(&includer.with_file_name(""), name)?;
        let has_extension = Path::new(name).extension().is_some();
        let is_glsl = Language::of(includer) == Language::Glsl;
        let chunk = if is_glsl { three::chunk(name) } else { None };
        let mut candidates = Vec::new();
        for place in self.places(&beside, name) {
            candidates.push(place.clone());
            if !has_extension && chunk.is_none() {
                candidates.push(place.with_added_extension("wgsl"));
            }
        }
        for candidate in candidates {
            if files.exists(&candidate) {
                return files.text(&candidate);
            }
            self.missed.push(candidate);
        }

        if let Some(chunk) = chunk {
            return Ok(chunk);
        }
        if is_glsl && let Some(fault) = three::missing_chunk(name) {
            return Err(fault);
        }

        // Reading the likeliest place gives the system's own reason for the failure.
        if !has_extension && !is_glsl {
            beside.add_extension("wgsl");
        }
        match files.text(&beside) {
            Err(fault) if name.contains('/') => {
                Err(fault.note("if it is part of a library, name the folder that holds that with -I"))
            }
            result => result,
        }
    }

    fn places(&self, beside: &Path, name: &str) -> Vec<PathBuf> {
        let mut places = vec![beside.to_owned()];
        places.extend(self.folders.iter().map(|folder| folder.join(name)));
        // `-I lib/lygia` should find "lygia/math.glsl" as well as `-I lib` does.
        for folder in self.folders {
            if let Some(folder_name) = folder.file_name()
                && let Ok(rest) = Path::new(name).strip_prefix(folder_name)
            {
                places.push(folder.join(rest));
            }
        }
        places
    }
}
