//! The Shader Toy extension of VS Code, whose shaders wire their own channels and declare their own controls.

mod directives;
mod keys;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::ComputedTexture;
use super::{
    AdaptedFile, AdaptedPass, Context, Evidence, Fallback, Host, HostInput, HostSource, Rules, StageText, shadertoy,
};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::base::files::{extension, named_from, stem};
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{Count, Format, Wrap};
use crate::shader::{Dialect, Directive, Language, Words, names};
use directives::{Address, CHANNELS, Channel, Requests};

pub const RULES: Rules = Rules {
    host: Host::VsCode,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`#iChannel` lines wire textures, which repeat, and `#iUniform` lines are controls",
};

/// The directives are obeyed before the file is preprocessed.
static DIALECT: Dialect = Dialect {
    directives: &[
        ("iUniform", Directive::Ignore),
        ("iKeyboard", Directive::Ignore),
        ("iVertex", Directive::Ignore),
        ("iFirstPersonControls", Directive::Ignore),
        ("StrictCompatibility", Directive::Ignore),
        (CHANNELS[0], Directive::Ignore),
        (CHANNELS[1], Directive::Ignore),
        (CHANNELS[2], Directive::Ignore),
        (CHANNELS[3], Directive::Ignore),
        (CHANNELS[4], Directive::Ignore),
        (CHANNELS[5], Directive::Ignore),
        (CHANNELS[6], Directive::Ignore),
        (CHANNELS[7], Directive::Ignore),
        (CHANNELS[8], Directive::Ignore),
        (CHANNELS[9], Directive::Ignore),
    ],
    ..shadertoy::ADDITIONS
};

/// The `{}` in a cube map's address stands for each of one of these sets of names.
pub const FACE_NAMES: [[&str; 6]; 4] = [
    ["e", "w", "u", "d", "n", "s"],
    ["east", "west", "up", "down", "north", "south"],
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
];

/// Nothing moves the extension's camera here, and only the left button is told.
const SUPPLIED: [(&str, &str); 2] = [
    ("iViewMatrix", "const mat4 iViewMatrix = mat4(1);\n"),
    ("iMouseButton", "#define iMouseButton vec4(wetpaint_iMouse.z > 0.0, 0, 0, 0)\n"),
];

fn evidence(words: &Words) -> Vec<Evidence> {
    let found = |(name, _): &(&str, Directive)| {
        Some(Evidence::new(words.find_run(&["#", name])?, format!("it has a `#{name}` line")))
    };
    if words.has("#") { DIALECT.directives.iter().filter_map(found).collect() } else { Vec::new() }
}

fn adapt(context: &mut Context, _: &Words) -> Result<AdaptedFile, Diagnostic> {
    let file = context.file;
    let name = context.own_name();
    let mut adapter = Adapter { context, passes: Vec::new(), known: vec![(file.path.clone(), name.clone())] };
    adapter.add_pass(file, name)?;
    Ok(AdaptedFile::of(adapter.passes))
}

/// Makes the passes of one file. A shader in another folder that it reads becomes a further pass of its own.
struct Adapter<'a, 'load> {
    context: &'a mut Context<'load>,
    passes: Vec<AdaptedPass>,
    /// These files have a pass already, or are getting one.
    known: Vec<(PathBuf, PassName)>,
}

impl Adapter<'_, '_> {
    fn add_pass(&mut self, file: &Arc<SourceFile>, name: PassName) -> Result<(), Diagnostic> {
        let words = Words::of(file);
        let requests = Requests::of(&words)?;
        let mut pass = self.context.own_pass(requests.uniforms);
        let prelude = &mut pass.main.framing.before;
        for (name, text) in SUPPLIED {
            if words.free_use(name).is_some() {
                *prelude += text;
            }
        }
        for (channel, request) in requests.channels {
            if !names::CHANNELS.contains(&channel) && !words.declares(channel) {
                let ty = if request.settings.cube == Some(true) { "samplerCube" } else { "sampler2D" };
                *prelude += &format!("uniform {ty} {channel};\n");
            }
            pass.inputs.set(channel, self.input(request, file, &name)?);
        }
        if words.has_run(&["#", "iKeyboard"]) {
            *prelude += &keys::prelude();
            if words.free_use("isKeyReleased").is_some() {
                *prelude += keys::RELEASE_FUNCTION;
                pass.inputs.set(keys::RELEASES, self.releases());
            }
        }
        if let Some(address) = requests.vertex {
            let vertex = self.context.files.text(&path_of(&address, file)?).map_err(|fault| fault.at(address.span))?;
            pass.vertex = Some(StageText::plain(vertex));
            pass.settings.count = Some(Count(3));
        }
        // The extension calls `mainImage` after the author's text, so that it may be a macro.
        if words.has_run(&["define", "mainImage", "("]) && !words.has("main") {
            pass.main.framing.after += "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }\n";
        }
        pass.name = Some(name);
        pass.main.file = file.clone();
        pass.main.framing.dialect = Some(&DIALECT);
        self.passes.push(pass);
        Ok(())
    }

    fn input(&mut self, channel: Channel, file: &SourceFile, reader: &PassName) -> Result<HostInput, Diagnostic> {
        let mut input = HostInput::default().with(channel.settings);
        input.settings.wrap.get_or_insert(Wrap::Repeat);
        let Some(address) = channel.address else { return Ok(input) };
        // An address on the web is never fetched, but its file may have been saved beside the shader.
        if address.text.contains("://") {
            input.source = self
                .context
                .find_nearby(address.text.split(['?', '#']).next().unwrap_or_default())
                .map(HostSource::File);
        } else if address.text == "self" {
            input.source = Some(HostSource::Pass(reader.clone()));
        } else if input.settings.cube == Some(true) {
            input.settings.flip = Some(true);
            input.source = self.first_face(&address, file)?.map(HostSource::File);
        } else if matches!(extension(Path::new(&address.text)).as_str(), "glsl" | "frag" | "fs") {
            input.source = Some(HostSource::Pass(self.pass_for(&address, file)?));
        } else {
            let path = path_of(&address, file)?;
            if extension(&path) == "dds" {
                // The extension takes such a file as a table of numbers, whose first row is row zero.
                input.settings.flip = Some(true);
            }
            input.source =
                if self.context.files.exists(&path) { Some(path) } else { self.context.find_nearby(&address.text) }
                    .map(HostSource::File);
        }
        input.fallback = Fallback::StandIn { missing: Some(address.text) };
        Ok(input)
    }

    /// The loader finds the other faces from the name of the first.
    fn first_face(&mut self, address: &Address, file: &SourceFile) -> Result<Option<PathBuf>, Diagnostic> {
        for [first, ..] in FACE_NAMES {
            let face = Address { text: address.text.replace("{}", first), span: address.span.clone() };
            let path = path_of(&face, file)?;
            if self.context.files.exists(&path) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn pass_for(&mut self, address: &Address, reader: &SourceFile) -> Result<PassName, Diagnostic> {
        let at_address = |fault: Diagnostic| fault.at(address.span.clone());
        let file = self.context.files.text(&path_of(address, reader)?).map_err(at_address)?;
        if let Some((_, name)) = self.known.iter().find(|(known, _)| *known == file.path) {
            return Ok(name.clone());
        }
        let stem = stem(&file.path);
        if self.context.sketch.shaders.get(&*stem).is_some_and(|paths| paths.contains(&file.path)) {
            return Ok(PassName::of_file(&stem));
        }
        let mut name = self.context.part_name(&stem);
        if self.known.iter().any(|(_, known)| *known == name) {
            name = self.context.part_name(&format!("{stem}{}", self.known.len()));
        }
        self.known.push((file.path.clone(), name.clone()));
        self.add_pass(&file, name.clone())?;
        Ok(name)
    }

    fn releases(&mut self) -> HostInput {
        let name = self.context.part_name("releases");
        if self.passes.iter().all(|pass| pass.name.as_ref() != Some(&name)) {
            self.passes.push(self.context.computed_pass(&ComputedTexture {
                name: "releases",
                size_px: [256, 1],
                format: Format::Rgba8,
                declarations: "",
                texel: keys::RELEASE_TEXEL,
            }));
        }
        HostInput::pass(&name)
    }
}

fn path_of(address: &Address, file: &SourceFile) -> Result<PathBuf, Diagnostic> {
    named_from(&file.path.with_file_name(""), &address.text).map_err(|fault| fault.at(address.span.clone()))
}
