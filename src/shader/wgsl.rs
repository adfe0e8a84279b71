//! WGSL: the author's tokens with uniforms and overrides made private, then the host's declarations.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use naga::ShaderStage;

use super::ir::{DERIVE_FUNCTION, HostVariable, Parsed, Role};
use super::probe::SEEN_PREFIX;
use super::text::{Generated, Token, Unit, closing, find_outside_brackets, mentions, text_at};
use super::{DeclaredStore, Dimension, Entry, Options, Outline, names};
use crate::base::diagnostic::Diagnostic;

const MAIN: &str =
    "@fragment fn wetpaint_main(@builtin(position) p: vec4f) -> @location(0) vec4f { return mainImage(p.xy); }";

const SOUND_MAIN: &str = "@fragment fn wetpaint_main(@builtin(position) p: vec4f) -> @location(0) vec4f {
let s = 512 * i32(p.y) + i32(p.x); return vec4f(mainSound(s, f32(s) / 44100.0), 0.0, 0.0); }";

/// A module-scope declaration. All numbers are token indices.
struct Item {
    /// Its first attribute, or its keyword.
    start: usize,
    keyword: usize,
    name: usize,
    /// What follows `=`.
    initialiser: Option<Range<usize>>,
    /// Its `;` or `}`.
    end: usize,
}

fn items(tokens: &[Token]) -> Vec<Item> {
    let (mut items, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let mut keyword = start;
        while text_at(tokens, keyword) == "@" {
            keyword = if text_at(tokens, keyword + 2) == "(" { closing(tokens, keyword + 2) + 1 } else { keyword + 2 };
        }
        let mut end = find_outside_brackets(tokens, keyword, &[";", "{"]);
        let mut name = keyword + 1;
        if text_at(tokens, name) == "<" {
            name = (name..end).find(|index| tokens[*index].is(">")).unwrap_or(end) + 1;
        }
        // `array<f32, 2>= ...` has its `=` inside a longer mark.
        let equals = (name..end).find(|index| tokens[*index].text.ends_with('='));
        if text_at(tokens, end) == "{" {
            end = closing(tokens, end);
        }
        if name < end && end < tokens.len() {
            items.push(Item { start, keyword, name, initialiser: equals.map(|equals| equals + 1..end), end });
        }
        start = end + 1;
    }
    items
}

impl Item {
    fn is_texture(&self, tokens: &[Token]) -> bool {
        tokens[self.keyword].is("var")
            && text_at(tokens, self.name + 2).starts_with("texture_")
            && !self.is_store(tokens)
    }

    fn is_store(&self, tokens: &[Token]) -> bool {
        self.is_variable_in(tokens, "storage")
            || tokens[self.keyword].is("var") && text_at(tokens, self.name + 2).starts_with("texture_storage_")
    }

    fn has_attribute(&self, tokens: &[Token], name: &str) -> bool {
        tokens[self.start..self.keyword].windows(2).any(|pair| pair[0].is("@") && pair[1].is(name))
    }

    fn is_variable_in(&self, tokens: &[Token], space: &str) -> bool {
        tokens[self.keyword].is("var") && self.name > self.keyword + 2 && tokens[self.keyword + 2].is(space)
    }
}

pub fn outline(unit: &Unit) -> Outline {
    let tokens = &unit.tokens;
    let entry = |pair: &[Token]| match [pair[0].text.as_str(), pair[1].text.as_str()] {
        ["@", "fragment"] => Some(Entry::Main),
        ["fn", "mainImage"] => Some(Entry::MainImage),
        ["fn", "mainSound"] => Some(Entry::MainSound),
        _ => None,
    };
    let (items, mentions) = (items(tokens), mentions(tokens));
    let store = |item: &Item| DeclaredStore {
        name: tokens[item.name].text.to_string(),
        span: unit.files.span(tokens[item.name].origin),
        is_writable: tokens[item.keyword..item.end].iter().any(|token| token.is("write") || token.is("read_write")),
    };
    let stores =
        items.iter().filter(|item| item.is_store(tokens) && mentions.get(text_at(tokens, item.name)) > Some(&1));
    // Not through the items: a pass must stay a pass while its brackets are half typed.
    let kernel = |rest: &[Token]| Some(rest.get(rest.iter().position(|token| token.is("fn"))? + 1)?.text.to_string());
    let marks = (1..tokens.len()).filter(|index| tokens[*index].is("compute") && tokens[index - 1].is("@"));
    let declared = items.iter().filter(|item| item.is_texture(tokens)).map(|item| &tokens[item.name]);
    let built_in = names::undeclared_textures().filter_map(|name| tokens.iter().find(|token| token.is(name)));
    Outline {
        stores: stores.map(store).collect(),
        kernels: marks.filter_map(|index| kernel(&tokens[index..])).collect(),
        entries: tokens.windows(2).filter_map(entry).collect(),
        textures: declared
            .chain(built_in)
            .map(|token| (token.text.to_string(), unit.files.span(token.origin)))
            .collect(),
    }
}

/// The fragment or compute stage, and the vertex stage if the file has one.
pub fn parse(unit: &Unit, options: &Options) -> Result<(Parsed, Option<Parsed>), Diagnostic> {
    let tokens = &unit.tokens[..];
    let items = items(tokens);
    let mut words: Vec<String> = tokens.iter().map(|token| token.text.to_string()).collect();
    let mut after = Vec::new();
    let mut variables = lift(unit, &items, &mut words, &mut after);
    declare_built_ins(tokens, &items, options, &mut variables, &mut after);
    if let Some((main, called)) = match options.entry {
        Entry::MainImage => Some((MAIN, "mainImage")),
        Entry::MainSound => Some((SOUND_MAIN, "mainSound")),
        _ => None,
    } {
        after.push((main.into(), items.iter().map(|item| &tokens[item.name]).find(|name| name.is(called))));
    }
    let copies = if options.probe.is_some() { copy_declarations(tokens, &items, &mut words) } else { HashMap::new() };
    let mut generated = Generated::new(&unit.files);
    // These must come first, even before a host's prelude or `common.wgsl`.
    for item in
        items.iter().filter(|item| matches!(text_at(tokens, item.keyword), "enable" | "requires" | "diagnostic"))
    {
        let directive = words[item.start..=item.end].iter_mut().map(std::mem::take).collect::<Vec<_>>().join(" ");
        // naga has subgroups without being asked, and refuses to be.
        generated.line(if directive == "enable subgroups ;" { "" } else { &directive }, Some(&tokens[item.name]));
    }
    for (index, (word, token)) in words.iter().zip(tokens).enumerate() {
        let touches_last = index > 0 && tokens[index - 1].origin.end == token.origin.start && !token.follows_space;
        // A declaration's own store goes unrecorded, because its copy is recorded.
        let place = Some(token).filter(|_| copies.is_empty() || !token.is("var"));
        if touches_last {
            generated.glued(word, place)
        } else {
            generated.line(word, place)
        }
        if let Some((name, rest)) = copies.get(&index) {
            generated.host(&format!("{{ var {SEEN_PREFIX}{0} = {0};", name.text));
            generated.line(&format!("{SEEN_PREFIX}{0} = {0};", name.text), Some(name));
            generated.host(&format!("}} {rest}"));
        }
    }
    let authors_end = generated.text.len();
    for (text, place) in &after {
        generated.line(text, *place);
    }
    let module =
        naga::front::wgsl::parse_str(&generated.text).map_err(|error| parse_error(&error, &generated, authors_end))?;
    let stage = |stage: ShaderStage| {
        let entry = module
            .entry_points
            .iter()
            .find(|entry| entry.stage == stage && options.kernel.as_ref().is_none_or(|name| *name == entry.name))?;
        let module = naga::Module { entry_points: vec![entry.clone()], ..module.clone() };
        Some(Parsed { module, map: generated.map.clone(), variables: variables.clone() })
    };
    let main = stage(if options.entry == Entry::Compute { ShaderStage::Compute } else { ShaderStage::Fragment });
    Ok((main.ok_or_else(|| Diagnostic::error("this shader has no `@fragment` function"))?, stage(ShaderStage::Vertex)))
}

/// Finds each local declaration, so that a copy of its value can follow it. naga folds constant ones and
/// merges `let b = a`, so they are not all in the IR for a probe to see.
///
/// Returns, by the index of its `;`, its name and any text to go after the copy.
fn copy_declarations<'a>(
    tokens: &'a [Token],
    items: &[Item],
    words: &mut [String],
) -> HashMap<usize, (&'a Token, &'static str)> {
    let mut pointers: HashSet<&str> =
        tokens.windows(3).filter(|three| three[2].is("ptr")).map(|three| three[0].text.as_str()).collect();
    let mut copies = HashMap::new();
    let in_functions = items.iter().filter(|item| tokens[item.keyword].is("fn")).flat_map(|item| item.name..item.end);
    for keyword in in_functions.filter(|index| tokens[*index].is("let") || tokens[*index].is("var")) {
        let end = find_outside_brackets(tokens, keyword, &[";"]);
        let Some(name) = tokens.get(keyword + if text_at(tokens, keyword + 1) == "<" { 4 } else { 1 }) else {
            continue;
        };
        let value =
            (keyword..end).find(|index| tokens[*index].is("=")).map_or("", |equals| text_at(tokens, equals + 1));
        if value == "&" || pointers.contains(value) {
            pointers.insert(&name.text);
        } else if tokens[keyword - 1].is("(") {
            // `for (var i = 0; ...) {...}` becomes `{ var i = 0; for (; ...) {...} }`.
            let body_end = closing(tokens, closing(tokens, keyword - 1) + 1).min(tokens.len() - 1);
            words[keyword - 2..keyword].clone_from_slice(&["{".into(), String::new()]);
            words[body_end].push_str(" }");
            copies.insert(end, (name, "for (;"));
        } else {
            copies.insert(end, (name, ""));
        }
    }
    copies
}

fn parse_error(error: &naga::front::wgsl::ParseError, generated: &Generated, authors_end: usize) -> Diagnostic {
    let labels: Vec<_> = error.labels().filter_map(|(span, text)| Some((span.to_range()?, text))).collect();
    if error.message().starts_with("expected") && labels.first().is_none_or(|(bytes, _)| bytes.start >= authors_end) {
        return Diagnostic::error("the shader ends too early")
            .label(generated.map.end_of_token_before(authors_end), "a `}`, `)` or `;` is missing");
    }
    // Quoted code has a line end wherever the author had a space.
    let one_line = |text: &str| text.replace('\n', " ");
    let fault =
        Diagnostic { notes: error.notes().map(one_line).collect(), ..Diagnostic::error(one_line(error.message())) };
    labels.into_iter().fold(fault, |fault, (bytes, text)| generated.map.label(fault, bytes, &one_line(text)))
}

/// Host text that follows the author's, with the token that messages about it point at.
type After<'a> = Vec<(String, Option<&'a Token>)>;

/// Makes private variables of uniforms and overrides, so that the host can fill them.
fn lift<'a>(unit: &'a Unit, items: &[Item], words: &mut [String], after: &mut After<'a>) -> Vec<HostVariable> {
    let tokens = &unit.tokens[..];
    // An override that sizes something cannot change without a compile, so it is a constant.
    let sizes = items.iter().flat_map(|item| match item.is_variable_in(tokens, "workgroup") {
        true => item.name..item.end,
        false if item.has_attribute(tokens, "workgroup_size") => item.start..item.keyword,
        false => 0..0,
    });
    let sizes: HashSet<&str> = sizes.map(|index| text_at(tokens, index)).collect();
    let is_size = |item: &Item| tokens[item.keyword].is("override") && sizes.contains(text_at(tokens, item.name));
    let is_override = |item: &Item| tokens[item.keyword].is("override") && !is_size(item);
    let overrides: HashMap<&str, &Item> =
        items.iter().filter(|item| is_override(item)).map(|item| (tokens[item.name].text.as_str(), item)).collect();
    let (mut variables, mut derivations) = (Vec::new(), Vec::new());
    for item in items {
        let name = &tokens[item.name];
        let is_uniform = item.is_variable_in(tokens, "uniform");
        if !is_uniform && !tokens[item.keyword].is("override") && !item.is_variable_in(tokens, "private") {
            continue;
        }
        // A variable's initialiser cannot read another variable: it gets the defaults, and is computed again later.
        let initialiser = item.initialiser.clone().unwrap_or_default();
        let formula = words[initialiser.clone()].join(" ");
        let mut is_derived = false;
        for index in initialiser.filter(|index| overrides.contains_key(free_name(tokens, *index))) {
            words[index].insert_str(0, "wetpaint_default_");
            is_derived = true;
        }
        if is_size(item) {
            words[item.start..item.name].fill(String::new());
            words[item.keyword] = "const ".into();
            continue;
        }
        if is_derived {
            derivations.push(format!("{} = {formula};", name.text));
        }
        if is_override(item) {
            let rest = words[item.name + 1..item.end].join(" ");
            let zero = if item.initialiser.is_none() {
                format!("= {}()", text_at(tokens, item.name + 2))
            } else {
                String::new()
            };
            after.push((format!("const wetpaint_default_{} {rest} {zero};", name.text), Some(name)));
        } else if !is_uniform {
            continue;
        }
        words[item.start..item.name].fill(String::new());
        words[item.keyword] = "var<private> ".into();
        if !is_derived {
            variables.push(HostVariable {
                name: name.text.to_string(),
                role: Role::Uniform,
                initialised: item.initialiser.is_some(),
                location: None,
                noperspective: false,
                span: Some(unit.files.span(name.origin)),
                end: Some(unit.files.span(tokens[item.end].origin)),
            });
        }
    }
    if !derivations.is_empty() {
        // Declarations come in any order; this many rounds settle the longest chain.
        let (rounds, body) = (derivations.len(), derivations.join(" "));
        after.push((format!("fn {DERIVE_FUNCTION}() {{ for (var wetpaint_i = 0; wetpaint_i < {rounds}; wetpaint_i++) {{ {body} }} }}"), None));
    }
    variables
}

/// The name at `index`, unless it is a member or a swizzle.
fn free_name(tokens: &[Token], index: usize) -> &str {
    if tokens[index - 1].is(".") { "" } else { &tokens[index].text }
}

fn declare_built_ins(
    tokens: &[Token],
    items: &[Item],
    options: &Options,
    variables: &mut Vec<HostVariable>,
    after: &mut After,
) {
    let declared: HashSet<&str> = items.iter().map(|item| tokens[item.name].text.as_str()).collect();
    let mentioned: HashSet<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
    let lacks = |name: &str| mentioned.contains(name) && !declared.contains(name);
    let uniforms = names::undeclared_uniforms().map(|(name, uniform)| (name, uniform.wgsl_type, Role::Uniform));
    let points = [("iPointSize".into(), "f32", Role::PointSize), ("iPointCoord".into(), "vec2f", Role::PointCoord)];
    for (name, ty, role) in uniforms.chain(points).filter(|(name, ..)| lacks(name)) {
        after.push((format!("var<private> {name}: {ty};"), None));
        variables.push(HostVariable::built_in(&name, role));
    }
    for name in names::undeclared_textures().filter(|name| lacks(name)) {
        let channel = names::CHANNELS.iter().position(|channel| *channel == name);
        let shape = match channel.map(|n| options.channels[n]).unwrap_or_default() {
            Dimension::Flat => "2d",
            Dimension::Cube => "cube",
            Dimension::Volume => "3d",
            Dimension::Layers => "2d_array",
        };
        after.push((format!("var {name}: texture_{shape}<f32>;"), None));
    }
    let own_textures = items.iter().filter(|item| item.is_texture(tokens)).map(|item| tokens[item.name].text.as_str());
    let textures: std::collections::BTreeSet<&str> = own_textures.chain(names::undeclared_textures()).collect();
    for sampler in textures.iter().map(|texture| format!("{texture}Sampler")).filter(|sampler| lacks(sampler)) {
        after.push((format!("var {sampler}: sampler;"), None));
    }
}
