//! Unsaved work as the journal writes it. Every path is absolute, since the next start may be in another folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{FileOrigin, SourceFile};
use crate::base::files::{Files, tidy};
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::studio::control::BindingChanges;
use crate::studio::editor::Document;
use crate::studio::unsaved::{ControlValue, DroppedFile, Home};

/// Writes a path as text where it is valid Unicode, and in the system's own encoding where it is not.
pub mod stored_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => text.serialize(serializer),
            None => path.as_os_str().serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Spelling {
            Text(String),
            System(OsString),
        }

        Ok(match Spelling::deserialize(deserializer)? {
            Spelling::Text(text) => text.into(),
            Spelling::System(name) => name.into(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct AbsolutePath(#[serde(with = "stored_path")] PathBuf);

impl AbsolutePath {
    fn of(path: &Path) -> Self {
        Self(tidy(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum RecordedPlace {
    Path(AbsolutePath),
    Preset(String),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum RecordedFile {
    OnDisk(AbsolutePath),
    /// This is the file's name inside the preset or the `.json`.
    Embedded(PathBuf),
}

/// What has become of a draft's file since the draft was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftState {
    Unchanged,
    Changed,
    Gone,
}

/// One file's unsaved text.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct RecordedDraft {
    file: RecordedFile,
    pub text: String,
    /// This is the text that the draft was made from, by which a later change to the file is noticed.
    base: String,
}

impl RecordedDraft {
    pub fn of(document: &Document, home: &Home) -> Self {
        let path = document.path();
        let file = if document.is_on_disk() {
            RecordedFile::OnDisk(AbsolutePath::of(path))
        } else {
            RecordedFile::Embedded(path.strip_prefix(home.root()).unwrap_or(path).to_owned())
        };
        Self { file, text: document.text.text.clone(), base: document.base.text.clone() }
    }

    pub fn name(&self) -> String {
        let (RecordedFile::OnDisk(AbsolutePath(path)) | RecordedFile::Embedded(path)) = &self.file;
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns the file as it was when the editing began.
    pub fn base_in(&self, home: &Home) -> Arc<SourceFile> {
        match &self.file {
            RecordedFile::OnDisk(AbsolutePath(path)) => SourceFile::new(path, self.base.clone()),
            RecordedFile::Embedded(name) => {
                let origin = FileOrigin::Embedded { container: home.root().to_owned() };
                SourceFile::with_origin(home.root().join(name), self.base.clone(), origin)
            }
        }
    }

    /// Reads the file to see what has become of it. An embedded one is never saved over, so a change does not matter.
    pub fn state(&self) -> DraftState {
        let RecordedFile::OnDisk(AbsolutePath(path)) = &self.file else { return DraftState::Unchanged };
        match Files::default().text(path) {
            Ok(file) if file.text == self.base => DraftState::Unchanged,
            Ok(_) => DraftState::Changed,
            Err(_) => DraftState::Gone,
        }
    }
}

/// Which sketch the work belongs to, with what is needed to open it as it was.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct RecordedSketch {
    place: RecordedPlace,
    shader: Option<String>,
    includes: Vec<AbsolutePath>,
}

impl RecordedSketch {
    pub fn of(request: &Request) -> Self {
        let place = match &request.place {
            Place::Path(path) => RecordedPlace::Path(AbsolutePath::of(path)),
            Place::Preset(name) => RecordedPlace::Preset(name.clone()),
        };
        let includes = request.includes.iter().map(|folder| AbsolutePath::of(folder)).collect();
        Self { place, shader: request.shader.clone(), includes }
    }

    pub fn place(&self) -> Place {
        match &self.place {
            RecordedPlace::Path(AbsolutePath(path)) => Place::Path(path.clone()),
            RecordedPlace::Preset(name) => Place::Preset(name.clone()),
        }
    }

    /// Says whether `request` is for this sketch, by any spelling of its path.
    pub fn is_opened_by(&self, request: &Request) -> bool {
        let resolved = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| AbsolutePath::of(path).0);
        let is_same_place = match (&self.place(), &request.place) {
            (Place::Path(recorded), Place::Path(opened)) => resolved(recorded) == resolved(opened),
            (recorded, opened) => recorded == opened,
        };
        is_same_place && self.shader == request.shader
    }

    /// Points `request` at this sketch. The paths are spelled as the drafts' are, so that the loader finds the drafts.
    pub fn add_to(&self, request: &mut Request) {
        request.place = self.place();
        request.shader.clone_from(&self.shader);
        let mut includes: Vec<PathBuf> = self.includes.iter().map(|folder| folder.0.clone()).collect();
        for folder in &request.includes {
            let AbsolutePath(folder) = AbsolutePath::of(folder);
            if !includes.contains(&folder) {
                includes.push(folder);
            }
        }
        request.includes = includes;
    }
}

/// All of one window's unsaved work.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Record {
    pub sketch: RecordedSketch,
    pub drafts: Vec<RecordedDraft>,
    pub values: BTreeMap<String, ControlValue>,
    /// The values belong to this look.
    #[serde(default)]
    pub look: Option<String>,
    pub bindings: BindingChanges,
    pub dropped: Vec<DroppedFile>,
}
