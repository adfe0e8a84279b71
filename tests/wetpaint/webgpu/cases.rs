//! Makes shaders of the lines in the tables beside this file.

use std::collections::HashSet;

/// How a case's arguments are written, and where its call stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    RunTime,
    Constant,
    UntypedConstant,
    /// Floats are written as untyped integers, as in `sqrt(4)`.
    WholeConstant,
    UntypedInFunction,
    /// One argument is a variable, and the others are untyped.
    FirstAtRunTime,
    LastAtRunTime,
    /// The call gives a private variable its value, from overrides.
    Override,
}

const FORMS: [Form; 8] = [
    Form::RunTime,
    Form::Constant,
    Form::UntypedConstant,
    Form::WholeConstant,
    Form::UntypedInFunction,
    Form::FirstAtRunTime,
    Form::LastAtRunTime,
    Form::Override,
];

/// One thing that both programs are asked.
pub struct Case {
    pub group: &'static str,
    pub name: String,
    pub code: CaseCode,
}

pub enum CaseCode {
    /// This declares `fn value$() -> vec4f`. Each `$` becomes a number, so that many can share a shader.
    Call(String),
    Shader(String),
}

impl Case {
    pub fn text(&self) -> &str {
        let (CaseCode::Call(text) | CaseCode::Shader(text)) = &self.code;
        text
    }
}

/// Returns a shader for one whole case, or one that draws each of several calls to a pixel of a row, with its size.
pub fn shader_of(cases: &[&Case]) -> (String, [u32; 2]) {
    if let CaseCode::Shader(text) = &cases[0].code {
        return (text.clone(), [4, 4]);
    }
    let mut functions = String::new();
    let mut calls = String::new();
    for (index, case) in cases.iter().enumerate() {
        functions += &case.text().replace('$', &index.to_string());
        calls += &format!("color = select(color, value{index}(), i32(at.x) == {index});\n");
    }
    (functions + &fragment_function(&format!("var color = vec4f();\n{calls}return color;")), [cases.len() as u32, 1])
}

fn fragment_function(statements: &str) -> String {
    format!("@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{\n{statements}\n}}\n")
}

pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for row in rows("built_ins.txt") {
        add_calls(&row, &mut cases);
    }
    for (group, file) in [("features", "features.txt"), ("mistakes", "mistakes.txt")] {
        cases.extend(rows(file).iter().map(|row| whole_shader(group, row)));
    }
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(case.text().to_owned()));
    cases
}

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(super::path(file)).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    // The `;;` of an endless `for` has no space before it.
    lines.map(|line| line.split(" ;;").map(|field| field.trim().to_owned()).collect()).collect()
}

fn whole_shader(group: &'static str, row: &[String]) -> Case {
    let [name, declarations, statements] = row else { panic!("{row:?} should have three fields") };
    let mut text = format!("{declarations}\n");
    if !statements.is_empty() {
        text += &fragment_function(&format!("let one = f32(at.x > 0.0);\n{statements}"));
    }
    for binding in 0..5 {
        text = text.replace(&format!("B{binding} var"), &format!("@group(0) @binding({binding}) var"));
    }
    Case { group, name: name.clone(), code: CaseCode::Shader(text) }
}

fn add_calls(row: &[String], cases: &mut Vec<Case>) {
    let [names, kinds, widths, result, template] = row else { panic!("{row:?} should have five fields") };
    for name in names.split(' ') {
        for kind in kinds.split(' ') {
            for width in widths.split(' ') {
                let read_type = |code: &str| ValueType::read(&code.replace('T', kind).replace('n', width));
                let template = template.replace('F', name);
                cases.extend(FORMS.map(|form| call(&template, read_type(result), form, read_type)));
            }
        }
    }
}

fn call(template: &str, result: ValueType, form: Form, read_type: impl Fn(&str) -> ValueType) -> Case {
    let pieces: Vec<&str> = template.split(['{', '}']).collect();
    let is_argument = |index: &usize| index % 2 == 1 && pieces[*index].contains(' ');
    let arguments: Vec<usize> = (0..pieces.len()).filter(is_argument).collect();
    let mut globals = String::new();
    let mut locals = String::new();
    let mut expression = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index % 2 == 0 {
            expression += piece;
            continue;
        }
        let Some((code, series)) = piece.split_once(' ') else {
            expression += &read_type(piece).name();
            continue;
        };
        let ty = read_type(code);
        let is_variable = match form {
            Form::FirstAtRunTime => arguments.first() == Some(&index),
            Form::LastAtRunTime => arguments.last() == Some(&index),
            _ => form == Form::RunTime,
        };
        let mut numbers = ty.numbers(series, form == Form::WholeConstant);
        if is_variable {
            locals += &format!("var a{index} = {}({}); ", ty.name(), numbers.join(", "));
            expression += &format!("a{index}");
        } else if matches!(form, Form::Constant | Form::Override) {
            if form == Form::Override {
                globals += &format!("override o{index}_$: {} = {}; ", ty.scalar(), numbers[0]);
                numbers[0] = format!("o{index}_$");
            }
            expression += &format!("{}({})", ty.name(), numbers.join(", "));
        } else {
            expression += &format!("{}({})", ty.shape(), numbers.join(", "));
        }
    }

    let name = format!("{globals}{locals}{expression}").replace("_$", "");
    let group = match form {
        Form::RunTime => "run-time arguments",
        Form::Constant => "constants",
        Form::UntypedConstant | Form::WholeConstant => "untyped constants",
        Form::UntypedInFunction | Form::FirstAtRunTime | Form::LastAtRunTime => "untyped arguments in a function",
        Form::Override => "overrides",
    };
    let keyword = match form {
        Form::Constant | Form::UntypedConstant | Form::WholeConstant => Some("const"),
        Form::Override => Some("var<private>"),
        _ => None,
    };
    if let Some(keyword) = keyword {
        globals += &format!("{keyword} k$ = {expression};");
        expression = "k$".into();
    }
    let body = format!("{locals}let r: {} = {expression}; return {};", result.name(), result.as_color("r"));
    Case { group, name, code: CaseCode::Call(format!("{globals}\nfn value$() -> vec4f {{ {body} }}\n")) }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy)]
struct ValueType {
    kind: char,
    columns: usize,
    rows: usize,
}

impl ValueType {
    /// Reads a code such as `u3` or `f2x4`.
    fn read(code: &str) -> Self {
        let (columns, rows) = code[1..].split_once('x').unwrap_or(("1", &code[1..]));
        Self { kind: code.chars().next().unwrap(), columns: columns.parse().unwrap(), rows: rows.parse().unwrap() }
    }

    fn scalar(self) -> String {
        if self.kind == 'b' { "bool".into() } else { format!("{}32", self.kind) }
    }

    /// Returns the constructor that infers its type, which for a scalar is nothing.
    fn shape(self) -> String {
        match [self.columns, self.rows] {
            [1, 1] => String::new(),
            [1, rows] => format!("vec{rows}"),
            [columns, rows] => format!("mat{columns}x{rows}"),
        }
    }

    fn name(self) -> String {
        if self.rows == 1 { self.scalar() } else { format!("{}<{}>", self.shape(), self.scalar()) }
    }

    fn numbers(self, series: &str, is_whole: bool) -> Vec<String> {
        // Each series has five values, so that a matrix's columns differ.
        let (floats, integers): ([f64; 5], [i64; 5]) = match series {
            "a" => ([0.3125, 0.45, 0.6, 0.81, 0.2], [1, 2, 3, 5, 4]),
            "b" => ([3.25, 4.5, 2.75, 6.125, 5.0], [7, 9, 12, 17, 8]),
            "c" => ([-1.75, 0.625, -0.375, 2.25, 1.5], [-6, 4, -300, 200, 3]),
            _ => ([0.0; 5], [0x4234_b6f8, -0x41fe_dcbb, 0x3f80_0100, 0x4000_0000, 0]),
        };
        let number = |index: usize| match self.kind {
            'f' if is_whole => (integers[index % 5] % 13).to_string(),
            'f' => format!("{:?}", floats[index % 5]),
            'i' => integers[index % 5].to_string(),
            'u' => integers[index % 5].abs().to_string(),
            _ => (integers[index % 5] % 2 != 0).to_string(),
        };
        (0..self.columns * self.rows).map(number).collect()
    }

    /// Writes four floats that depend on all of `value`. An integer is made small enough for its last bit to count.
    fn as_color(self, value: &str) -> String {
        let of_kind = |kind| Self { kind, columns: 1, rows: self.rows }.name();
        let floats = match self.kind {
            'f' if self.columns > 1 => {
                format!("{value} * vec{}f({})", self.columns, ["1", "2", "4", "8"][..self.columns].join(", "))
            }
            'f' | 'b' => format!("{}({value})", of_kind('f')),
            _ => format!("{}({}({value}) % 251u)", of_kind('f'), of_kind('u')),
        };
        format!("vec4f({floats}{})", ", 0".repeat(4 - self.rows))
    }
}
