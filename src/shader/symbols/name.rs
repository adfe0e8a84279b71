//! A declared name, in the same form for both languages.

use std::ops::Range;

use smol_str::SmolStr;

use crate::base::diagnostic::Span;
use crate::shader::text::Token;

/// A long initialiser is cut short after this many tokens.
const MOST_TOKENS_SHOWN: usize = 120;

/// What a [`Name`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    Constant,
    Uniform,
    /// A texture that is sampled, or a sampler.
    Texture,
    /// A buffer or a storage texture.
    Store,
    /// An input or an output of a GLSL stage.
    Varying,
    Function,
    Type,
    Member,
    Macro,
}

/// One declaration of a name.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: SmolStr,
    pub kind: NameKind,
    pub span: Span,
    /// This is the whole declaration, with a function's body.
    pub whole: Span,
    /// This is the declaration on one line, without a body.
    pub code: String,
    pub is_global: bool,
    /// A macro and its parameters have no token.
    pub(super) token: Option<usize>,
}

/// A variable or a texture that wetpaint declares for any shader that uses it.
#[derive(Clone, Debug)]
pub struct ProvidedName {
    pub name: String,
    pub ty: String,
    pub is_texture: bool,
}

/// What may follow a `.`.
pub enum Members {
    Fields(Vec<Name>),
    /// `types` spells the type of a swizzle of one letter to four.
    Swizzles {
        size: u8,
        types: [String; 4],
    },
    /// A GLSL array has the method `length`.
    Length,
}

/// A value that has members.
pub enum Owner {
    /// These tokens name the fields.
    Record(Vec<usize>),
    Vector {
        size: u8,
        types: [String; 4],
    },
    Array,
}

/// A declaration as its language's parser finds it. Every number and range here counts tokens.
pub struct DeclaredName {
    pub name: usize,
    pub kind: NameKind,
    pub is_global: bool,
    pub whole: Range<usize>,
    /// These two runs of tokens are shown for it, one after the other.
    pub shown: [Range<usize>; 2],
    /// This type is shown after the name, where the author has left it to be worked out.
    pub inferred_type: Option<String>,
}

impl DeclaredName {
    pub fn code(&self, tokens: &[Token]) -> String {
        let mut code = String::new();
        for (count, index) in self.shown.iter().cloned().flatten().enumerate() {
            let Some(token) = tokens.get(index) else { break };
            if count == MOST_TOKENS_SHOWN {
                return code + " …";
            }
            let has_space = token.follows_space || index == self.shown[1].start;
            let is_tight = code.is_empty() || code.ends_with(['(', '[']) || token.is(")") || token.is(",");
            if has_space && !is_tight {
                code.push(' ');
            }
            code += &token.text;
            if let Some(ty) = &self.inferred_type
                && index == self.name
            {
                code += &format!(": {ty}");
            }
        }
        code
    }
}
