//! Writes the `main` that calls `mainImage`, `mainCubemap` or `mainSound`.

use naga::ShaderStage;

use super::ScopedTokens;
use super::interface::COLOR;
use crate::shader::glsl::outline::entry_name;
use crate::shader::glsl::spelling::mark;
use crate::shader::glsl::syntax::Function;
use crate::shader::text::{Meaning, split_at_commas};
use crate::shader::{Entry, SOUND_BLOCK_PX, names};

/// A host's function of this name is given the colour that `mainImage` made, and may change it.
const FINISH_FUNCTION: &str = "wetpaint_finish";
const RESOLUTION: &str = "wetpaint_iResolution";

/// A browser lets a vertex shader leave its position unset, and then draws nothing.
const POSITION_DEFAULT: &str = "vec4 wetpaint_nowhere = (gl_Position = vec4(0));";

/// This gives the direction through the point `on` of each face of a cube map.
const CUBE_DIRECTIONS: &str = "vec3 faces[6] = vec3[6](vec3(1, -on.y, -on.x), vec3(-1, -on.y, on.x), \
vec3(on.x, 1, on.y), vec3(on.x, -1, -on.y), vec3(on.x, -on.y, 1), vec3(-on.x, -on.y, -1));";

/// The time within a block of 2^18 samples is added to the block's own, as in a browser. The rounding can be heard.
const SAMPLE_TIME: &str = "float t = float(s & ~0x3ffff) / 44100.0 + float(s & 0x3ffff) / 44100.0;";

/// The text that goes around the author's code so that it can be entered.
#[derive(Default)]
pub struct EntryText {
    /// This comes first, if the author calls the entry point before declaring it.
    pub prototype: Option<String>,
    /// This comes last.
    pub epilogue: Option<String>,
    /// Messages about the epilogue point at this token, which names the author's entry point.
    pub definition: Option<usize>,
}

/// How `main` calls the author's function, and stores the result in `c`.
struct EntryCall {
    result: &'static str,
    parameters: &'static [&'static str],
    statements: String,
}

/// Returns whether the `main` for `entry` reads the built-in `name`.
pub fn reads(entry: Entry, name: &str) -> bool {
    entry == Entry::MainCubemap && (name == RESOLUTION || name == names::CUBE_FACE)
}

pub fn write(scoped: &ScopedTokens) -> EntryText {
    if scoped.stage == ShaderStage::Vertex {
        return EntryText { epilogue: Some(POSITION_DEFAULT.into()), ..EntryText::default() };
    }
    let name = entry_name(scoped.entry);
    let overloads: Vec<&Function> =
        scoped.syntax.functions.iter().filter(|function| scoped.text(function.head.name) == name).collect();
    let call = match scoped.entry {
        Entry::Main | Entry::Compute => return EntryText::default(),
        Entry::MainImage => image_call(scoped),
        Entry::MainCubemap => cubemap_call(),
        Entry::MainSound => sound_call(scoped, &overloads),
    };
    let declared = overloads.iter().find(|function| function.parameter_types.len() == call.parameters.len());
    // The prototype is left out unless it is needed, so that the author may write `inout` for `out`.
    let mut prototype = None;
    if is_called_before(scoped, declared.map_or(0, |function| function.head.name), call.parameters.len()) {
        prototype = Some(format!("{} {}({});", call.result, mark(name), call.parameters.join(", ")));
    }
    EntryText {
        prototype,
        epilogue: Some(format!("void main() {{ vec4 c = vec4(0); {} {} = c; }}", call.statements, mark(COLOR))),
        definition: declared.or(overloads.last()).map(|function| function.head.name),
    }
}

/// Returns whether the entry point is called with this many arguments before the token at `end`.
fn is_called_before(scoped: &ScopedTokens, end: usize, argument_count: usize) -> bool {
    let name = entry_name(scoped.entry);
    (0..end).any(|index| {
        scoped.text(index) == name
            && scoped.text(index + 1) == "("
            && matches!(scoped.syntax.scopes.meaning(index), Meaning::Free | Meaning::Uses(_))
            && split_at_commas(scoped.tokens, index + 1).len() == argument_count
    })
}

fn image_call(scoped: &ScopedTokens) -> EntryCall {
    let mut statements = format!("{}(c, gl_FragCoord.xy);", mark("mainImage"));
    if scoped.syntax.scopes.global(FINISH_FUNCTION).is_some() {
        statements += &format!(" {}(c);", mark(FINISH_FUNCTION));
    }
    EntryCall { result: "void", parameters: &["out vec4", "vec2"], statements }
}

fn cubemap_call() -> EntryCall {
    let point = format!("vec2 on = 2.0 * gl_FragCoord.xy / {}.xy - 1.0;", mark(RESOLUTION));
    let direction = format!("normalize(faces[{}])", mark(names::CUBE_FACE));
    let statements =
        format!("{point} {CUBE_DIRECTIONS} {}(c, gl_FragCoord.xy, vec3(0), {direction});", mark("mainCubemap"));
    EntryCall { result: "void", parameters: &["out vec4", "vec2", "vec3", "vec3"], statements }
}

/// `mainSound` takes the sample's number and its time, or in its older form the time alone.
fn sound_call(scoped: &ScopedTokens, overloads: &[&Function]) -> EntryCall {
    let takes_only_time = overloads.iter().any(|function| function.head.parameters.len() == 1);
    let takes_number = overloads.iter().any(|function| match &function.head.parameters[..] {
        [number, _] => scoped.text(number.ty.specifier.start) == "int",
        _ => false,
    });
    let is_older_form = takes_only_time && !takes_number;
    let parameters: &[&str] = if is_older_form { &["float"] } else { &["int", "float"] };
    let arguments = if is_older_form { "t" } else { "s, t" };
    let sample = format!("int s = {} * int(gl_FragCoord.y) + int(gl_FragCoord.x);", SOUND_BLOCK_PX[0]);
    let statements = format!("{sample} {SAMPLE_TIME} c.xy = {}({arguments});", mark("mainSound"));
    EntryCall { result: "vec2", parameters, statements }
}
