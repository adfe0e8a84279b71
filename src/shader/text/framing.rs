//! How a host describes the way that it reads a shader.

/// What a host puts around a shader, and the rules that it reads one by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    /// This text comes before the common file and the shader.
    pub before: String,
    /// This text comes after the shader.
    pub after: String,
    /// GLSL that states no version is taken to have this one.
    pub version: Option<u32>,
    /// With this set, a file that includes itself by way of others is passed over, and is not an error.
    pub allows_include_cycles: bool,
    /// `None` adds nothing to the language.
    pub dialect: Option<&'static Dialect>,
}

impl Framing {
    pub(in crate::shader) fn dialect(&self) -> &'static Dialect {
        self.dialect.unwrap_or(&Dialect::PLAIN)
    }
}

/// What a host adds to a language. Each dialect is a `static`, and equals only itself.
#[derive(Debug)]
pub struct Dialect {
    /// These macros are defined as these numbers in GLSL.
    pub macros: &'static [(&'static str, u32)],
    pub supplements: &'static [Supplement],
    /// The host's own directives, by their names without the `#`.
    pub directives: &'static [(&'static str, Directive)],
    /// `#include <name>` reads `name` in this folder.
    pub library_folder: Option<&'static str>,
    /// This function gives the code that stands for a text in double quotes, or a message.
    pub string: Option<StringToCode>,
}

/// The function is given the text with its quotes.
pub type StringToCode = fn(&str) -> Result<String, String>;

impl Dialect {
    /// This dialect adds nothing.
    pub const PLAIN: Self = Self { macros: &[], supplements: &[], directives: &[], library_folder: None, string: None };
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Dialect {}

/// GLSL that is put in front of a shader only if the shader uses `name` without declaring it.
///
/// The text may define `void wetpaint_finish(inout vec4)`, which is then given the colour that `mainImage` made.
#[derive(Debug)]
pub struct Supplement {
    pub name: &'static str,
    pub text: &'static str,
}

/// What a host's directive of the form `#directive SUBJECT REST` does.
#[derive(Clone, Copy, Debug)]
pub enum Directive {
    /// It stands for this code, in which the words `SUBJECT` and `REST` are replaced.
    Declare(&'static str),
    /// It defines the subject as a macro, whose text is the value of the rest.
    DefineNumber,
    /// It gives three counts of workgroups for the compute function that the subject names.
    Groups,
    /// It says how many times a frame that function runs.
    Repeat,
    /// It says that the function runs in the first frame only.
    Once,
    /// It does nothing here, since the host has read it already. It needs no subject.
    Ignore,
}

/// What a directive said of how a compute function is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatching {
    Groups([u32; 3]),
    Repeat(u32),
    Once,
}
