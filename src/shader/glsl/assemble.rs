//! Writes the text that glslang compiles: the host's declarations, the author's tokens, and a `main`.

use std::collections::{HashMap, HashSet};

use naga::ShaderStage;

use super::constants::fold_like_a_browser;
use super::overloads;
use super::spelling::{self, mark};
use super::syntax::{self, Declaration, TopLevel};
use super::zeroing::zero_variables;
use crate::shader::ir::{HostVariable, Role};
use crate::shader::text::{Generated, Token, Unit, mentions};
use crate::shader::{Dimension, Entry, Options, names};

/// ES 3.10 is the first ES that glslang compiles for Vulkan, and starts several times faster than desktop GLSL.
const ES_HEADER: &str = "#version 310 es
#extension GL_EXT_shader_implicit_conversions : enable
#extension GL_EXT_shader_non_constant_global_initializers : enable
precision highp float; precision highp int; precision highp sampler2D; precision highp sampler3D;
precision highp samplerCube; precision highp sampler2DArray; precision highp isampler2D; precision highp usampler2D;";
const DESKTOP_HEADER: &str = "#version 450";

const ASSERT: &str = "int wetpaint_failure = -1;
void st_assert(bool ok, int colour) { if (!ok) wetpaint_failure = colour < 0 ? 3 : colour; }
void st_assert(bool ok) { st_assert(ok, 0); }";
const SHOW_ASSERT: &str =
    "int f = wetpaint_failure; if (f >= 0) c = vec4(f == 0 || f > 2, f == 1 || f > 2, f == 2, 1);";
const CUBE_RAY: &str = "vec2 on = 2.0 * gl_FragCoord.xy / wp_iResolution.xy - 1.0;
vec3 faces[6] = vec3[6](vec3(1, -on.y, -on.x), vec3(-1, -on.y, on.x), vec3(on.x, 1, on.y), vec3(on.x, -1, -on.y),
vec3(on.x, -on.y, 1), vec3(-on.x, -on.y, -1));";
/// Shadertoy adds the time within a block of 2^18 samples to the block's own, and the rounding can be heard.
const SAMPLE: &str = "int s = 512 * int(gl_FragCoord.y) + int(gl_FragCoord.x);
float t = float(s & ~0x3ffff) / 44100.0 + float(s & 0x3ffff) / 44100.0;";
const COLOR: &str = "wetpaint_color";

pub struct Assembled {
    pub generated: Generated,
    pub variables: Vec<HostVariable>,
    /// The offset at which the author's tokens end.
    pub authors_end: usize,
}

struct Assembler<'a> {
    unit: &'a Unit,
    tokens: &'a [Token],
    stage: ShaderStage,
    /// What to write for each token; empty to drop it.
    words: Vec<String>,
    /// How often each word occurs.
    mentions: HashMap<&'a str, usize>,
    declared: HashSet<&'a str>,
    variables: Vec<HostVariable>,
    /// Binding numbers handed out so far.
    bindings: u32,
    generated: Generated,
}

pub fn assemble(unit: &Unit, stage: ShaderStage, options: &Options) -> Assembled {
    let tokens = &unit.tokens[..];
    let top = syntax::top_level(tokens);
    let entry = if stage == ShaderStage::Fragment { options.entry } else { Entry::Main };
    let has_storage =
        stage == ShaderStage::Compute || top.declarations.iter().any(|declaration| declaration.is_store(tokens));
    let replaced = overloads::replaced(tokens, &top);
    let is_overload =
        |function: &str| overloads::is_built_in(function, unit.version) && !replaced.contains_key(function);
    let mut assembler = Assembler {
        unit,
        tokens,
        stage,
        words: spelling::respell(tokens, &top, is_overload, has_storage),
        mentions: mentions(tokens),
        declared: top.functions.iter().map(|function| tokens[function.name].text.as_str()).collect(),
        variables: Vec::new(),
        bindings: 0,
        generated: Generated::new(&unit.files),
    };
    let is_desktop = !super::is_es(unit.version);
    // glslang lets only desktop GLSL overload a built-in, or call a function for a global's value.
    let is_fed = |function: &str| {
        function.strip_prefix(names::FEED_PREFIX).is_some_and(|name| assembler.mentions.get(name) > Some(&1))
    };
    let needs_desktop = is_desktop
        || has_storage
        || assembler.declared.iter().any(|function| is_overload(function) || is_fed(function));
    assembler.generated.host(if needs_desktop { DESKTOP_HEADER } else { ES_HEADER });
    replaced.values().for_each(|stubs| assembler.generated.host(stubs));
    if entry != Entry::Main {
        assembler.declare("vec4", COLOR, Role::Color);
    }
    fold_like_a_browser(tokens, &mut assembler.words, !is_desktop);
    for declaration in &top.declarations {
        assembler.lift(declaration, declaration);
    }
    for function in &top.functions {
        zero_variables(tokens, function, &mut assembler.words);
    }
    for index in &top.stray_semicolons {
        assembler.words[*index].clear();
    }
    if entry == Entry::MainCubemap {
        assembler.mentions.extend([("iResolution", 1), (names::CUBE_FACE, 1)]);
    }
    assembler.declare_built_ins(options);
    assembler.finish(entry, &top)
}

impl<'a> Assembler<'a> {
    /// Turns a uniform, input or output into a plain global. `qualified` is its block, if it has one.
    fn lift(&mut self, declaration: &Declaration, qualified: &Declaration) {
        let tokens = self.tokens;
        self.declared.extend(declaration.declarators.iter().map(|declarator| tokens[declarator.name].text.as_str()));
        if declaration.is_store(tokens) {
            self.bindings += 1;
            return self.words[declaration.qualifiers.start]
                .insert_str(0, &format!("layout(set = 0, binding = {}) ", self.bindings));
        }
        let has = |qualifier| qualified.has(tokens, qualifier);
        let role = match self.stage {
            _ if has("uniform") => Role::Uniform,
            ShaderStage::Vertex if has("attribute") || has("in") => Role::Attribute,
            ShaderStage::Fragment if has("out") => Role::Color,
            _ if has("varying") || has("in") || has("out") => Role::Varying { flat: has("flat") },
            _ => return,
        };
        let ty = declaration.ty.clone();
        self.words[declaration.qualifiers.clone()].fill(String::new());
        if syntax::is_sampler_type(&tokens[ty.start].text) {
            return self.bind_samplers(declaration);
        }
        if ty.len() > 2 && tokens[ty.start + 1].is("{") && !tokens[ty.start].is("struct") {
            if declaration.declarators.is_empty() {
                return self.open_block(declaration);
            }
            self.words[ty.start].insert_str(0, "struct ");
        }
        for declarator in &declaration.declarators {
            let name = &tokens[declarator.name];
            let feed = format!("{}{}", names::FEED_PREFIX, name.text);
            if self.declared.contains(feed.as_str()) && !declarator.initialised {
                let is_array = ty.len() > 1 || !declarator.sizes.is_empty();
                let value = format!(" = {}({}())", if is_array { "" } else { &self.words[ty.start] }, mark(&feed));
                // One that is only declared must not make the pass seem to change with time.
                self.words[declarator.sizes.end - 1].push_str(if self.mentions[name.text.as_str()] > 1 {
                    &value
                } else {
                    ""
                });
                continue;
            }
            self.variables.push(HostVariable {
                name: name.text.to_string(),
                role,
                initialised: declarator.initialised,
                location: declaration.location(tokens),
                noperspective: has("noperspective"),
                span: Some(self.unit.files.span(name.call.unwrap_or(name.origin))),
                end: Some(self.unit.files.span(tokens[declaration.end].origin)),
            });
        }
    }

    /// The members of a block with no instance name are globals.
    fn open_block(&mut self, block: &Declaration) {
        self.words[block.ty.start..block.ty.start + 2].fill(String::new());
        self.words[block.ty.end - 1..=block.end].fill(String::new());
        block.members(self.tokens).iter().for_each(|member| self.lift(member, block));
    }

    fn bind_samplers(&mut self, declaration: &Declaration) {
        let ty = self.words[declaration.ty.clone()].join(" ");
        self.words[declaration.ty.clone()].fill(String::new());
        for declarator in &declaration.declarators {
            let (name, end) = (&self.tokens[declarator.name].text, declarator.sizes.end);
            if self.mentions[name.as_str()] == 1 && !declarator.initialised {
                // One that nothing uses may be of a kind that wgpu lacks.
                self.words[declarator.name..=end].fill(String::new());
            } else {
                let start = self.sampler_start(&ty);
                self.words[declarator.name].insert_str(0, &start);
                self.words[end] = self.words[end].replace(',', ";");
            }
        }
    }

    fn sampler_start(&mut self, ty: &str) -> String {
        self.bindings += 1;
        format!("layout(set = 0, binding = {}) uniform {ty} ", self.bindings)
    }

    fn lacks(&self, name: &str) -> bool {
        self.mentions.contains_key(name) && !self.declared.contains(name)
    }

    fn declare(&mut self, ty: &str, name: &str, role: Role) {
        self.generated.host(&format!("{ty} {};", mark(name)));
        self.variables.push(HostVariable::built_in(name, role));
    }

    fn declare_built_ins(&mut self, options: &Options) {
        let uniforms: Vec<_> = names::undeclared_uniforms().collect();
        let mut offered: Vec<(&str, &str, Role)> =
            uniforms.iter().map(|(name, uniform)| (uniform.glsl_type, name.as_str(), Role::Uniform)).collect();
        if self.stage == ShaderStage::Vertex {
            offered.push(("float", "gl_PointSize", Role::PointSize));
            offered.extend(names::CAMERA.map(|(name, ty)| (ty, name, Role::Uniform)));
            for (_, ty, undeclared, _) in names::ATTRIBUTES {
                offered.extend(undeclared.iter().map(|name| (*ty, *name, Role::Attribute)));
            }
        } else {
            offered.push(("vec4", "gl_FragColor", Role::Color));
            offered.push(("vec4[1]", "gl_FragData", Role::Color));
            offered.push(("vec2", "gl_PointCoord", Role::PointCoord));
        }
        for (ty, name, role) in offered {
            if self.lacks(name) {
                self.declare(ty, name, role);
            }
        }
        for name in names::undeclared_textures() {
            if self.lacks(name) {
                let channel = names::CHANNELS.iter().position(|channel| *channel == name);
                let start = self.sampler_start(match channel.map(|n| options.channels[n]).unwrap_or_default() {
                    Dimension::Flat => "sampler2D",
                    Dimension::Cube => "samplerCube",
                    Dimension::Volume => "sampler3D",
                    Dimension::Layers => "sampler2DArray",
                });
                self.generated.host(&format!("{start}{};", mark(name)));
            }
        }
        if self.lacks("st_assert") {
            self.generated.host(ASSERT);
        }
    }

    fn finish(mut self, entry: Entry, top: &TopLevel) -> Assembled {
        let (tokens, name) = (self.tokens, super::entry_name(entry));
        let definitions: Vec<_> = top.functions.iter().filter(|function| tokens[function.name].is(name)).collect();
        let asserts = if self.lacks("st_assert") { SHOW_ASSERT } else { "" };
        let (prototype, call) = match entry {
            Entry::Main | Entry::Compute => ("", String::new()),
            Entry::MainImage => {
                ("void wp_mainImage(out vec4, vec2);", format!("wp_mainImage(c, gl_FragCoord.xy); {asserts}"))
            }
            Entry::MainCubemap => (
                "void wp_mainCubemap(out vec4, vec2, vec3, vec3);",
                format!("{CUBE_RAY} wp_mainCubemap(c, gl_FragCoord.xy, vec3(0), normalize(faces[wp_wetpaint_face]));"),
            ),
            Entry::MainSound if definitions.iter().all(|function| function.parameters.len() == 1) => {
                ("vec2 wp_mainSound(float);", format!("{SAMPLE} c.xy = wp_mainSound(t);"))
            }
            Entry::MainSound => ("vec2 wp_mainSound(int, float);", format!("{SAMPLE} c.xy = wp_mainSound(s, t);")),
        };
        // Shadertoy declares the entry point first. Doing so only when it is needed lets `inout` work too.
        let last_definition = definitions.last().map(|function| function.name);
        if tokens.iter().position(|token| token.is(name)) != last_definition {
            self.generated.host(prototype);
        }
        for (word, token) in self.words.iter().zip(tokens).filter(|(word, _)| !word.is_empty()) {
            self.generated.line(word, Some(token));
        }
        let authors_end = self.generated.text.len();
        // A browser lets a shader leave its position unset, and draws nothing.
        if self.stage == ShaderStage::Vertex {
            self.generated.host("vec4 wetpaint_nowhere = (gl_Position = vec4(0));");
        }
        if entry != Entry::Main {
            let main = format!("void main() {{ vec4 c = vec4(0); {call} {} = c; }}", mark(COLOR));
            self.generated.line(&main, last_definition.map(|index| &tokens[index]));
        }
        Assembled { generated: self.generated, variables: self.variables, authors_end }
    }
}
