//! Declares and wires what an ISF header lists under `INPUTS` and `IMPORTED`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::controls;
use super::header::IsfHeader;
use crate::base::diagnostic::Diagnostic;
use crate::project::hosts::context::ComputedTexture;
use crate::project::hosts::json::{items, number};
use crate::project::hosts::{AdaptedPass, Context, Fallback, HostInput, HostInputs};
use crate::project::sketch::settings::Format;

const SPECTRUM_BINS: u32 = 1024;
const SPECTRUM_TEXEL: &str = "texture(iSpectrum, vec2(pixel.x / iResolution.x, 0.5))";

/// The inputs that all of a file's passes share.
pub struct SharedInputs {
    /// This GLSL declares them.
    pub declarations: String,
    pub wiring: HostInputs,
    /// These passes draw the audio inputs.
    pub audio_passes: Vec<AdaptedPass>,
    samplers: BTreeSet<String>,
}

impl SharedInputs {
    pub fn read(context: &mut Context, header: &IsfHeader) -> Result<Self, Diagnostic> {
        let mut inputs = Self {
            declarations: String::new(),
            wiring: HostInputs { other: HostInput::picture(None), ..HostInputs::default() },
            audio_passes: Vec::new(),
            samplers: BTreeSet::new(),
        };
        for input in items(&header.json["INPUTS"]) {
            inputs.add_input(context, header, input)?;
        }
        // Version 2 maps names to imports, and version 1 lists imports that hold their names.
        let imported = &header.json["IMPORTED"];
        for (name, import) in imported.as_object().into_iter().flatten() {
            inputs.add_import(context, header, &Value::from(name.as_str()), import)?;
        }
        for import in items(imported) {
            inputs.add_import(context, header, &import["NAME"], import)?;
        }
        Ok(inputs)
    }

    /// Declares a sampler, unless it has been already, with the macros that the host gives each image.
    pub fn declare_sampler(&mut self, glsl_type: &str, name: &str) {
        if self.samplers.insert(name.into()) {
            self.declarations += &format!(
                "uniform {glsl_type} {name};\n\
                 #define _{name}_imgSize IMG_SIZE({name})\n\
                 #define _{name}_imgRect vec4(0, 0, IMG_SIZE({name}))\n\
                 #define _{name}_flip false\n"
            );
        }
    }

    fn add_input(&mut self, context: &Context, header: &IsfHeader, input: &Value) -> Result<(), Diagnostic> {
        let name = header.identifier(&input["NAME"])?;
        match input["TYPE"].as_str().unwrap_or_default() {
            "image" => self.declare_sampler("sampler2D", name),
            "cube" => self.declare_sampler("samplerCube", name),
            "audio" => self.add_audio(context, name, input, &format!("vec4(0.5 + 0.5 * {SPECTRUM_TEXEL}.aaa, 1)")),
            "audioFFT" => self.add_audio(context, name, input, &format!("vec4({SPECTRUM_TEXEL}.rrr, 1)")),
            kind => match controls::declaration(name, kind, input) {
                Some(declaration) => self.declarations += &declaration,
                None => return Err(header.error(format!("ISF has no input type `{kind}`"), name)),
            },
        }
        Ok(())
    }

    fn add_audio(&mut self, context: &Context, name: &str, input: &Value, texel: &str) {
        let width = number(&input["MAX"]).map_or(SPECTRUM_BINS, |most| (most as u32).clamp(1, SPECTRUM_BINS));
        let texture = ComputedTexture { name, size_px: [width, 1], format: Format::Rgba32f, declarations: "", texel };
        self.audio_passes.push(context.computed_pass(&texture));
        self.wiring.set(name, HostInput::pass(&context.part_name(name)));
        self.declare_sampler("sampler2D", name);
    }

    fn add_import(
        &mut self,
        context: &mut Context,
        header: &IsfHeader,
        name: &Value,
        import: &Value,
    ) -> Result<(), Diagnostic> {
        let name = header.identifier(name)?;
        let Some(path) = import["PATH"].as_str() else {
            return Err(header.error(format!("`{name}` needs one `PATH`; cube maps cannot be imported"), name));
        };
        let mut input = HostInput::picture(context.find_nearby(path));
        input.fallback = Fallback::StandIn { missing: Some(path.into()) };
        self.wiring.set(name, input);
        self.declare_sampler("sampler2D", name);
        Ok(())
    }
}
