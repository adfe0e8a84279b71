//! Just enough GLSL grammar to find declarations and functions. Whatever does not fit is left for glslang to report.

use std::ops::Range;

use crate::shader::text::{Token, closing, find_outside_brackets, text_at};

const QUALIFIERS: [&str; 14] = [
    "const",
    "uniform",
    "in",
    "out",
    "inout",
    "varying",
    "attribute",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "invariant",
    "precise",
    "sample",
];
/// Browsers have none of these, so shaders use them as names too.
const STORAGE_QUALIFIERS: [&str; 7] = ["buffer", "shared", "readonly", "writeonly", "coherent", "restrict", "volatile"];
const STATEMENT_WORDS: [&str; 16] = [
    "break", "continue", "do", "for", "while", "switch", "case", "default", "if", "else", "discard", "return", "true",
    "false", "struct", "void",
];

/// One name in a [`Declaration`]. All numbers here are token indices.
#[derive(Debug)]
pub struct Declarator {
    pub name: usize,
    /// Array sizes that follow the name.
    pub sizes: Range<usize>,
    pub initialised: bool,
}

#[derive(Debug)]
pub struct Declaration {
    pub qualifiers: Range<usize>,
    /// A type's name, or a whole struct or block, with any array sizes.
    pub ty: Range<usize>,
    pub declarators: Vec<Declarator>,
    /// The mark that ends it.
    pub end: usize,
}

impl Declaration {
    pub fn has(&self, tokens: &[Token], qualifier: &str) -> bool {
        tokens[self.qualifiers.clone()].iter().any(|token| token.is(qualifier))
    }

    /// The number in `layout(location = N)`.
    pub fn location(&self, tokens: &[Token]) -> Option<u32> {
        let key = self.qualifiers.clone().find(|index| tokens[*index].is("location"))?;
        text_at(tokens, key + 2).parse().ok()
    }

    /// Whether it is of a buffer or an image.
    pub fn is_store(&self, tokens: &[Token]) -> bool {
        self.has(tokens, "buffer") || self.has(tokens, "uniform") && is_image_type(text_at(tokens, self.ty.start))
    }

    /// Those of a block.
    pub fn members(&self, tokens: &[Token]) -> Vec<Self> {
        let first = declaration(tokens, self.ty.start + 2).filter(|_| text_at(tokens, self.ty.start + 1) == "{");
        std::iter::successors(first, |member| declaration(tokens, member.end + 1)).collect()
    }
}

#[derive(Debug)]
pub struct Function {
    pub name: usize,
    pub parameters: Vec<Declaration>,
    /// From the opening brace to the closing one; absent in a prototype.
    pub body: Option<Range<usize>>,
}

#[derive(Debug, Default)]
pub struct TopLevel {
    pub declarations: Vec<Declaration>,
    pub functions: Vec<Function>,
    pub stray_semicolons: Vec<usize>,
}

pub fn top_level(tokens: &[Token]) -> TopLevel {
    let mut top = TopLevel::default();
    let mut at = 0;
    while at < tokens.len() {
        if tokens[at].is(";") {
            top.stray_semicolons.push(at);
            at += 1;
        } else if let Some(declaration) = declaration(tokens, at) {
            at = declaration.end + 1;
            top.declarations.push(declaration);
        } else {
            let stop = find_outside_brackets(tokens, at, &[";", "{"]);
            let body = (text_at(tokens, stop) == "{").then(|| stop..closing(tokens, stop));
            let open = (at + 1..stop).find(|index| tokens[*index].is("(") && tokens[index - 1].is_word());
            at = body.as_ref().map_or(stop, |body| body.end) + 1;
            top.functions.extend(open.map(|open| Function {
                name: open - 1,
                parameters: parameters(tokens, open),
                body,
            }));
        }
    }
    top
}

fn parameters(tokens: &[Token], open: usize) -> Vec<Declaration> {
    let mut parameters = Vec::new();
    let mut mark = open;
    while matches!(text_at(tokens, mark), "(" | ",") {
        let end = find_outside_brackets(tokens, mark + 1, &[","]);
        if let Some((qualifiers, ty)) = qualified_type(tokens, mark + 1) {
            parameters.push(Declaration {
                qualifiers,
                declarators: declarator(tokens, ty.end).into_iter().collect(),
                ty,
                end,
            });
        }
        mark = end;
    }
    parameters
}

/// The declaration of variables or of a type that starts at `start`, if one does.
pub fn declaration(tokens: &[Token], start: usize) -> Option<Declaration> {
    let (qualifiers, ty) = qualified_type(tokens, start)?;
    let mut declarators = Vec::new();
    let mut end = ty.end;
    while let Some(next) = declarator(tokens, end + usize::from(!declarators.is_empty())) {
        end =
            if next.initialised { find_outside_brackets(tokens, next.sizes.end, &[",", ";"]) } else { next.sizes.end };
        declarators.push(next);
        if text_at(tokens, end) != "," {
            break;
        }
    }
    let declares_something = !declarators.is_empty() || tokens[ty.end - 1].is("}");
    (text_at(tokens, end) == ";" && declares_something).then_some(Declaration { qualifiers, ty, declarators, end })
}

fn qualified_type(tokens: &[Token], start: usize) -> Option<(Range<usize>, Range<usize>)> {
    let mut at = start;
    loop {
        let (token, next) = (tokens.get(at)?, tokens.get(at + 1)?);
        if token.is("layout") && next.is("(") {
            at = closing(tokens, at + 1) + 1;
        } else if next.is_word() && (QUALIFIERS.contains(&token.text.as_str()) || is_storage_qualifier(tokens, at)) {
            at += 1;
        } else {
            break;
        }
    }
    let is_struct = tokens[at].is("struct");
    if !is_struct && !is_name(&tokens[at]) {
        return None;
    }
    let mut end = at + 1 + usize::from(is_struct && tokens[at + 1].is_word());
    if text_at(tokens, end) == "{" {
        end = closing(tokens, end) + 1;
    }
    let end = after_sizes(tokens, end);
    (end <= tokens.len()).then_some((start..at, at..end))
}

/// In `buffer b;` the word is the name of a struct.
fn is_storage_qualifier(tokens: &[Token], at: usize) -> bool {
    let goes_on =
        tokens.get(at + 2).is_some_and(|then| then.is_word() || then.is("{")) || text_at(tokens, at + 1) == "layout";
    STORAGE_QUALIFIERS.contains(&text_at(tokens, at)) && goes_on
}

fn declarator(tokens: &[Token], name: usize) -> Option<Declarator> {
    is_name(tokens.get(name)?).then(|| {
        let sizes = name + 1..after_sizes(tokens, name + 1).min(tokens.len());
        Declarator { name, initialised: text_at(tokens, sizes.end) == "=", sizes }
    })
}

fn after_sizes(tokens: &[Token], mut at: usize) -> usize {
    while text_at(tokens, at) == "[" {
        at = closing(tokens, at) + 1;
    }
    at
}

fn is_name(token: &Token) -> bool {
    token.is_word() && !STATEMENT_WORDS.contains(&token.text.as_str())
}

/// Whether `word` means the same in every version of GLSL that has it.
pub fn is_keyword(word: &str) -> bool {
    let unsigned = word.strip_prefix(['i', 'u', 'b']).unwrap_or(word);
    let sizes = ["2", "3", "4"];
    let matrix_size = |size: &str| size.len() <= 3 && size.split('x').all(|side| sizes.contains(&side));
    STATEMENT_WORDS.contains(&word)
        || QUALIFIERS[..7].contains(&word)
        || matches!(word, "float" | "int" | "uint" | "bool")
        || unsigned.strip_prefix("vec").is_some_and(|size| sizes.contains(&size))
        || word.strip_prefix("mat").is_some_and(matrix_size)
        || is_sampler_type(word)
}

pub fn is_sampler_type(word: &str) -> bool {
    let shape = word.strip_prefix(['i', 'u']).unwrap_or(word).strip_prefix("sampler");
    matches!(shape, Some("1D" | "2D" | "3D" | "Cube" | "2DArray" | "2DShadow" | "CubeShadow" | "2DArrayShadow"))
}

fn is_image_type(word: &str) -> bool {
    let shape = word.strip_prefix("image").or(word.get(1..).and_then(|rest| rest.strip_prefix("image")));
    matches!(shape, Some("1D" | "2D" | "3D" | "Cube" | "2DArray"))
}

/// Whether `word` is a keyword in a shader that has buffers or images.
pub fn is_storage_word(word: &str) -> bool {
    STORAGE_QUALIFIERS.contains(&word) || is_image_type(word)
}
