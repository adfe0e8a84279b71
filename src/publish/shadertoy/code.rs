//! Restates one pass as the code of a tab, and checks it as the site's WebGL would.

use naga::ShaderStage;

use super::fit::SiteTab;
use super::misfit;
use crate::base::diagnostic::{Diagnostic, Faults, Span};
use crate::project::load::Program;
use crate::project::params::Params;
use crate::project::plan::Pass;
use crate::project::sketch::FileKind;
use crate::shader::names::{self, CHANNELS, Feed};
use crate::shader::restate::{HostDeclaration, RENAMED_COLOR, RENAMED_MAIN, Restater};
use crate::shader::{Dimension, Entry, Number, Provider, Shape, Uniform, check_for_webgl};

/// These are the built-in uniforms that the site has too.
const SITE_FEEDS: [Feed; 10] = [
    Feed::Resolution,
    Feed::Time,
    Feed::TimeDelta,
    Feed::Frame,
    Feed::FrameRate,
    Feed::Mouse,
    Feed::Date,
    Feed::ChannelResolution,
    Feed::ChannelTime,
    Feed::SampleRate,
];
/// A `main` that leaves its colour alone draws this.
const UNSET_COLOR: &str = "vec4(0.0)";

pub struct TabCode {
    /// This is what became of the sketch's common file.
    pub common: String,
    pub own: String,
}

pub fn restate((pass, program): (&Pass, &Program), tab: &SiteTab, params: &Params) -> Result<TabCode, Faults> {
    let uniforms = &pass.shader.main.uniforms;
    Faults::gather(uniforms.iter().map(|uniform| check_is_on_site(uniform, pass)))?;
    let mut declared = Vec::new();
    let mut color = RENAMED_COLOR.to_owned();
    let mut restate = |HostDeclaration { qualifier, type_name, name }: HostDeclaration| {
        declared.push(name.to_owned());
        match qualifier {
            "uniform" => {
                let value = params.find(&program.plan.parameter_name(pass, name)).map(|param| params.value(param));
                restate_uniform(name, type_name, uniforms, tab, value)
            }
            "out" => {
                color = name.into();
                Some(format!("{type_name} {name};"))
            }
            _ => Some(format!("#define {name} (gl_FragCoord.xy / iResolution.xy)")),
        }
    };

    let files = pass.code.source.files();
    let mut restater = Restater::new(files);
    let common = files[1..].iter().find(|file| FileKind::of(&file.path) == FileKind::Common);
    let common = common.map(|file| restater.file(file, &mut restate)).transpose()?.unwrap_or_default();
    let mut own = restater.file(&files[0], &mut restate)?;

    let mut head = String::new();
    let mut undeclared = vec![RENAMED_COLOR];
    for channel in tab.channels.iter().filter(|channel| !declared.contains(&channel.name)) {
        if channel.name != CHANNELS[channel.number] {
            undeclared.push(&channel.name);
            head += &format!("#define {} {}\n", channel.name, CHANNELS[channel.number]);
        }
    }
    if pass.shader.entry == Entry::Main {
        if color == RENAMED_COLOR {
            head += &format!("vec4 {RENAMED_COLOR} = {UNSET_COLOR};\n");
        }
        own += &format!(
            "\nvoid mainImage(out vec4 siteColor, in vec2 sitePixel) {{\n    {RENAMED_MAIN}();\n    siteColor = {color};\n}}\n"
        );
    }

    let common_needs_head = undeclared.iter().any(|name| common.contains(name));
    let code =
        if common_needs_head { TabCode { common: head + &common, own } } else { TabCode { common, own: head + &own } };
    check_compiles(&code, pass, tab)?;
    Ok(code)
}

fn check_is_on_site(uniform: &Uniform, pass: &Pass) -> Result<(), Diagnostic> {
    match uniform.provider {
        Provider::Host(Feed::Viewport | Feed::Unused) | Provider::Parameter { .. } => Ok(()),
        Provider::Host(feed) if SITE_FEEDS.contains(&feed) => Ok(()),
        // wetpaint's own entry point reads which face of a cube it draws.
        Provider::Host(_) if uniform.name.starts_with(names::RESERVED_PREFIX) => Ok(()),
        Provider::Host(_) => Err(misfit(format!("`{}` reads `{}`", pass.name, uniform.name)).at(uniform.span.clone())),
    }
}

/// A texture or a built-in becomes a macro for the site's own, and a parameter a constant with today's value.
fn restate_uniform(
    name: &str,
    type_name: &str,
    uniforms: &[Uniform],
    tab: &SiteTab,
    value: Option<&[f64]>,
) -> Option<String> {
    let define =
        |meaning: &str| Some(if meaning == name { String::new() } else { format!("#define {name} {meaning}") });
    if let Some(channel) = tab.channels.iter().find(|channel| channel.name == name) {
        return define(CHANNELS[channel.number]);
    }
    if CHANNELS.contains(&name) {
        return define(name);
    }
    // The first uniform is wetpaint's own.
    let uniform = uniforms[1..].iter().find(|uniform| uniform.name == name);
    if let Some(Uniform { provider: Provider::Parameter { default, .. }, shape, .. }) = uniform {
        let length = shape.length.map(|length| format!("[{length}]")).unwrap_or_default();
        let value = value.filter(|value| value.len() == default.len()).unwrap_or(default);
        return Some(format!("const {type_name} {name}{length} = {};", literal(value, *shape, type_name)));
    }
    let feed = names::feed(name).filter(|feed| SITE_FEEDS.contains(feed))?;
    let built_in = names::UNIFORMS.iter().find(|built_in| built_in.feed == feed)?;
    match (built_in.glsl_type, type_name) {
        _ if built_in.name == name || built_in.glsl_type == type_name => define(built_in.name),
        ("vec3", "vec4") => define(&format!("vec4({}, 1.0)", built_in.name)),
        _ => define(&format!("{type_name}({})", built_in.name)),
    }
}

fn literal(value: &[f64], shape: Shape, type_name: &str) -> String {
    let scalar = |number: &f64| match shape.number {
        Number::Float => format!("{:?}", *number as f32),
        Number::Int => number.to_string(),
        Number::Uint => format!("{number}u"),
        Number::Bool => (*number != 0.0).to_string(),
    };
    let element = |numbers: &[f64]| match numbers {
        [number] => scalar(number),
        _ => format!("{type_name}({})", numbers.iter().map(scalar).collect::<Vec<_>>().join(", ")),
    };
    let elements: Vec<String> = value.chunks(shape.width * shape.columns).map(element).collect();
    if shape.length.is_some() { format!("{type_name}[]({})", elements.join(", ")) } else { elements.concat() }
}

/// wetpaint takes desktop forms, such as `1` for `1.0`, that the site does not.
fn check_compiles(code: &TabCode, pass: &Pass, tab: &SiteTab) -> Result<(), Diagnostic> {
    let mut prelude =
        "#version 300 es\n#define HW_PERFORMANCE 1\nprecision highp float; precision highp int;\n".to_owned();
    for built_in in names::UNIFORMS.iter().filter(|built_in| SITE_FEEDS.contains(&built_in.feed)) {
        prelude += &format!("uniform {} {};\n", built_in.glsl_type, built_in.name);
    }
    for (number, name) in CHANNELS.iter().enumerate() {
        let channel = tab.channels.iter().find(|channel| channel.number == number);
        let texture =
            pass.shader.textures().find(|(texture, _)| channel.is_some_and(|channel| channel.name == *texture));
        let kind = match texture.map_or(pass.code.options.channels[number], |(_, dimension)| dimension) {
            Dimension::Cube => "Cube",
            Dimension::Volume => "3D",
            Dimension::Flat | Dimension::Layers => "2D",
        };
        prelude += &format!("uniform highp sampler{kind} {name};\n");
    }
    let text = format!("{prelude}{}\n{}\nvoid main() {{}}\n", code.common, code.own);
    let Some(refusal) = check_for_webgl(&text, ShaderStage::Fragment)? else { return Ok(()) };

    let mut fault = misfit(format!("`{}` has code that WebGL refuses", pass.name)).note(refusal.cause);
    let line = refusal.line.and_then(|line| text.lines().nth(line.checked_sub(1)?)).map(str::trim).unwrap_or_default();
    for file in pass.code.files().filter(|_| !line.is_empty()) {
        if let Some(start) = file.text.find(line) {
            fault = fault.at(Span::new(file, start..start + line.len()));
            break;
        }
    }
    Err(fault)
}
