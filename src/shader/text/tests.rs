//! Tests of the lexer and the preprocessor.

use super::*;
use crate::base::diagnostic::SourceFile;
use crate::shader::Language;
use crate::shader::testing::{read, read_with};

static DIALECT: Dialect = Dialect {
    macros: &[("FAST", 1)],
    supplements: &[Supplement { name: "extra", text: "float extra() { return 1.0; }" }],
    directives: &[
        ("list", Directive::Declare("var<storage> SUBJECT: REST;")),
        ("work_out", Directive::DefineNumber),
        ("groups", Directive::Groups),
        ("repeat", Directive::Repeat),
        ("once", Directive::Once),
    ],
    library_folder: Some("shelf"),
    string: Some(
        |quoted| if quoted.len() < 6 { Ok(format!("Text({})", quoted.len() - 2)) } else { Err("long".into()) },
    ),
};

fn in_dialect() -> Framing {
    Framing { dialect: Some(&DIALECT), ..Framing::default() }
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn expanded_with(files: &[(&str, &str)], framing: &Framing) -> String {
    joined(&read_with(files, framing).unwrap().unit.tokens)
}

fn expanded(text: &str) -> String {
    expanded_with(&[("a.glsl", text)], &Framing::default())
}

#[test]
fn the_lexer_splits_numbers_marks_and_strings() {
    let lexed = |text: &str, language| joined(&lex(&SourceFile::new("a", text.into()), 0, language).unwrap());
    assert_eq!(lexed("a<<=1.e-3f+.5-0xe+1", Language::Glsl), "a <<= 1.e-3f + .5 - 0xe + 1");
    assert_eq!(lexed(r#""a \" b"x"c"#, Language::Glsl), r#""a \" b" x " c"#);
    assert_eq!(lexed("a/* /* */b// c \\\nd\ne\\\nf", Language::Glsl), "a b ef");
    assert_eq!(lexed("a/* /* */ */값// c \\\nd", Language::Wgsl), "a 값 d");
}

#[test]
fn a_token_knows_its_spelling_and_its_outermost_macro_call() {
    let unit = read("a.glsl", "#define INNER 7\n#define OUTER(x) INNER + x\nna\\\nme OUTER(y)").unit;
    assert_eq!(joined(&unit.tokens), "name 7 + y");
    assert_eq!(unit.span_of(0).text(), "na\\\nme");
    assert_eq!([unit.spelling_of(1).line(), unit.span_of(1).line()], [1, 4]);
    assert_eq!([unit.span_of(1).text(), unit.span_of(3).text()], ["OUTER", "y"]);
}

#[test]
fn macros_expand_by_the_rules_of_c() {
    assert_eq!(expanded("#define A A + B\n#define B A\nA"), "A + A");
    assert_eq!(expanded("#define F(a, b) [a|b]\nF(,) F((1, 2), F(3, 4)) F"), "[ | ] [ ( 1 , 2 ) | [ 3 | 4 ] ] F");
    assert_eq!(expanded("#define F(x) x x\n#define G F\nG(1)"), "1 1");
    assert_eq!(expanded("#define N 1\n#define J(a, b, c) a##b##c N\nJ(v, N, 2) J(, , z) J(x, , z)"), "vN2 1 z 1 xz 1");
    assert_eq!(expanded("#define F (x)\nF\n#undef F\nF __LINE__"), "( x ) F 4");
}

#[test]
fn conditions_choose_one_branch() {
    let holds = |condition: &str| expanded(&format!("#define ON 2\n#if {condition}\nyes\n#endif")) == "yes";
    for condition in ["1 + 2 * 3 == 7", "defined ON && !defined(OFF)", "1 || 1 / 0", "010 == 0x8", "ON ** 3 == 8"] {
        assert!(holds(condition), "{condition}");
    }
    assert!(!holds("OFF") && !holds("8 - 4 - 4"));
    assert_eq!(expanded("#if 0\n#if 1\na\n#else\n#bad\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif"), "b");
}

#[test]
fn the_version_decides_which_macros_are_defined() {
    assert_eq!(expanded("__VERSION__ GL_ES"), "300 1");
    assert_eq!(expanded("void main __VERSION__"), "void main 100");
    assert_eq!(expanded("#version 330\n__VERSION__ GL_ES"), "330 GL_ES");
}

#[test]
fn texts_come_in_order_and_each_file_comes_once() {
    let framing = Framing { before: "before".into(), after: "after".into(), ..Framing::default() };
    let main = "#include \"lib/b-1.glsl\"\n#include <lib/b-1.glsl>\n#include <c.glsl>\nown";
    let files = [("a.glsl", main), ("common.glsl", "common"), ("lib/b-1.glsl", "b"), ("c.glsl", "c")];
    assert_eq!(expanded_with(&files, &framing), "before common b c own after");
    let source = read_with(&files, &framing).unwrap();
    assert_eq!(source.files().iter().filter(|file| file.is_generated()).count(), 2);
}

#[test]
fn a_host_may_allow_include_cycles() {
    let files = [("a.glsl", "#include \"b.glsl\"\na"), ("b.glsl", "#include \"a.glsl\"\nb")];
    assert_eq!(expanded_with(&files, &Framing { allows_include_cycles: true, ..Framing::default() }), "b a");
}

#[test]
fn a_dialect_adds_directives_strings_and_a_library() {
    let text = "#work_out N 2 * 4\n#list cells array<u32, N>;\n#groups draw N 1+1 1\n#repeat draw 3\n#once seed\n\
                #include <noise>\n\"ab\"";
    let source = read_with(&[("a.wgsl", text), ("shelf/noise", "noise")], &in_dialect()).unwrap();
    assert_eq!(joined(&source.unit.tokens), "var < storage > cells : array < u32 , 8 > ; noise Text ( 2 )");
    let notes: Vec<_> = source.dispatch_notes().iter().map(|(name, note)| (name.as_str(), *note)).collect();
    let groups = Dispatching::Groups([8, 2, 1]);
    assert_eq!(notes, [("draw", groups), ("draw", Dispatching::Repeat(3)), ("seed", Dispatching::Once)]);
}

#[test]
fn a_supplement_is_added_only_for_a_name_that_nothing_declares() {
    let is_added = |text| expanded_with(&[("a.glsl", text)], &in_dialect()).starts_with("float extra");
    assert!(is_added("int a = FAST; float b = extra();"));
    assert!(!is_added("void f(float extra) { extra++; }"));
}

#[test]
fn errors_name_their_place() {
    let bomb: String = (1..30).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    let cases: &[&[(&str, &str)]] = &[
        &[("a.glsl", "#include \"b.glsl\""), ("b.glsl", "#include \"c.glsl\""), ("c.glsl", "#include \"b.glsl\"")],
        &[("a.glsl", "#include <gone.glsl>")],
        &[("a.glsl", "#include gone")],
        &[("a.glsl", "\n#ifdef A\n")],
        &[("a.glsl", "#else")],
        &[("a.glsl", "#define F(a, b) a\nF(1)")],
        &[("a.glsl", "#define F(a) a\nF(1")],
        &[("a.glsl", "#if 1.5\n#endif")],
        &[("a.glsl", "#if 1 / 0\n#endif")],
        &[("a.glsl", "#error too old")],
        &[("a.glsl", "#import things")],
        &[("a.glsl", &(bomb + "M29"))],
        &[("a.wgsl", "/* open")],
        &[("a.wgsl", "#groups draw 1 2")],
        &[("a.wgsl", "#repeat draw many")],
        &[("a.wgsl", "\"too long\"")],
    ];
    let errors: Vec<String> =
        cases.iter().map(|files| read_with(files, &in_dialect()).unwrap_err().to_string()).collect();
    insta::assert_snapshot!(errors.join("\n\n"));
}

#[test]
fn depth_has_limits() {
    let message = |text: String| read_with(&[("a.glsl", &text)], &Framing::default()).unwrap_err().message;
    assert_eq!(message("(".repeat(257)), "brackets are nested more than 256 deep");
    assert_eq!(message("1+".repeat(10_001)), "this expression has more than 10000 operators");
    assert_eq!(message(format!("#if {}1", "!".repeat(300))), "this condition is nested more than 256 deep");
}
