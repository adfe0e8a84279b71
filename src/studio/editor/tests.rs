//! The editing commands. In these texts `|` is the cursor, and `^` is the other end of a selection.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::diagnostic::SourceFile;
use crate::shader::{Language, Notation};

const GLSL: Notation = Notation::Shader(Language::Glsl);

fn unmark(marked: &str) -> Selected {
    let cursor = marked.replace('^', "").find('|').unwrap();
    let anchor = marked.replace('|', "").find('^').unwrap_or(cursor);
    Selected { text: marked.replace(['|', '^'], ""), selection: TextSelection { anchor, cursor } }
}

#[track_caller]
fn check(command: impl Fn(Selected) -> Selected, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        assert_eq!(command(unmark(before)), unmark(after), "from {before:?}");
    }
}

fn type_out(mut selected: Selected, keys: &str) -> Selected {
    for key in keys.split_inclusive(|_| true) {
        selected = if key == "\n" { typing::new_line(selected) } else { typing::character(selected, key, GLSL) };
    }
    selected
}

fn buffer_of(text: &str) -> EditBuffer {
    EditBuffer::new(SourceFile::new("a.glsl", text.into()))
}

#[test]
fn tab_indents_a_selection_by_the_texts_own_step_and_never_deletes_it() {
    let cases = [
        ("a|b", "a   |b"),
        ("a ^색| b", "    a ^색| b"),
        ("^a\n\nb\n|c", "^    a\n\n    b\n|c"),
        ("{\n\ta|a\n\tb^b", "{\n\t\ta|a\n\t\tb^b"),
        ("{\n  a;\n|", "{\n  a;\n  |"),
    ];
    check(typing::tab, &cases);
}

#[test]
fn outdenting_takes_only_indentation() {
    let block = ("  ^  a\n  b\nc\n\td|\n    e", "^a\nb\nc\nd|\n    e");
    check(lines::outdent, &[("      a|", "  a|"), block, ("|", "|")]);
}

#[test]
fn enter_keeps_the_indentation_and_opens_a_block() {
    let block = ("x\n  if (a) {|}", "x\n  if (a) {\n      |\n  }");
    check(typing::new_line, &[("  a;|", "  a;\n  |"), block, ("a^bc|d", "a\n|d"), ("f( |", "f( \n    |")]);
    check(typing::new_line_below, &[("  a|b;\nc", "  ab;\n  |\nc")]);
}

#[test]
fn comments_toggle_in_one_column_and_skip_blank_lines() {
    let toggle = |selected| lines::toggle_comment(selected, "//");
    let plain = "^  a\n\n    // b\n|c";
    let commented = "^  // a\n\n  //   // b\n|c";
    check(toggle, &[(plain, commented), (commented, plain), ("a|b", "// a|b"), ("//a|", "a|"), ("  |", "  // |")]);
    check(|selected| lines::toggle_comment(selected, "#"), &[("|rate = 1", "# |rate = 1")]);
}

#[test]
fn lines_move_and_stop_at_either_end() {
    check(lines::move_up, &[("a\n색|b", "색|b\na"), ("a|\nb", "a|\nb"), ("a\n^b\nc\n|d", "^b\nc\n|a\nd")]);
    check(lines::move_down, &[("a|\nb", "b\na|"), ("a\nb|", "a\nb|"), ("^a\n|b", "b\n^a|")]);
}

#[test]
fn lines_are_duplicated_deleted_and_selected_whole() {
    check(lines::duplicate, &[("a|b", "ab\na|b"), ("^a\nb\n|c", "a\nb\n^a\nb\n|c")]);
    check(lines::delete, &[("a\nb|b\nc", "a\n|c"), ("a\nb|", "|a"), ("a|", "|")]);
    check(lines::select, &[("a|a\nb\nc", "^aa\n|b\nc"), ("^aa\n|b\nc", "^aa\nb\n|c")]);
}

#[test]
fn a_bracket_closes_itself_only_where_that_helps() {
    let cases = [("f|;", "f(|);"), ("|a", "(|a"), ("^a + b|", "(^a + b|)"), ("// a |", "// a (|"), ("f|)", "f(|)")];
    check(|selected| type_out(selected, "("), &cases);
    check(|selected| type_out(selected, ")"), &[("f(a|)", "f(a)|"), ("f(g(a|)", "f(g(a)|)")]);
}

#[test]
fn a_closing_brace_lines_up_with_its_opening_line() {
    let commented = ("  a { // {\n      |", "  a { // {\n  }|");
    check(
        |selected| type_out(selected, "}"),
        &[("{\n  b {\n      |\n}", "{\n  b {\n  }|\n}"), commented, (" |", " }|")],
    );
}

#[test]
fn a_text_that_is_typed_out_in_full_gains_no_bracket() {
    let typed = type_out(unmark("|"), "void f() {\nif (a[g(1)]) {\nb();\n} else {\nc();\n}\n}");
    assert_eq!(typed, unmark("void f() {\n    if (a[g(1)]) {\n        b();\n    } else {\n        c();\n    }\n}|"));
}

#[test]
fn backspace_takes_an_empty_pair_or_a_step_of_indentation() {
    let cases =
        [("f(|)", "f|"), ("      |a", "    |a"), ("    |", "|"), ("a 색|", "a |"), ("a\n|b", "a|b"), ("|", "|")];
    check(typing::backspace, &cases);
    check(|selected| typing::delete(selected, Motion::WordLeft), &[("a.bc_d |", "a.|"), ("a^b|", "a|")]);
}

#[test]
fn home_goes_to_the_code_and_then_to_the_edge() {
    let go = |motion: Motion| {
        move |selected: Selected| {
            let cursor = motion.from(&selected.text, selected.selection.cursor);
            Selected { selection: TextSelection::at(cursor), ..selected }
        }
    };
    check(go(Motion::Home), &[("x\n  ab|", "x\n  |ab"), ("x\n  |ab", "x\n|  ab"), ("x\n|  ab", "x\n  |ab")]);
    check(go(Motion::WordRight), &[("| 색a += b", " 색a| += b"), ("a| += b", "a +=| b"), ("a|\n b", "a\n| b")]);
}

#[test]
fn brackets_match_across_comments() {
    let buffer = buffer_of("f(a /* ) */, (b)) (");
    assert_eq!(buffer.brackets().matched(1), Some([1, 16]));
    assert_eq!(buffer.brackets().matched(17), Some([16, 1]));
    assert_eq!([7, 19].map(|cursor| buffer.brackets().matched(cursor)), [None; 2]);
}

#[test]
fn replacing_all_heeds_case_and_whole_words() {
    let replace = |search: TextSearch| {
        move |selected: Selected| {
            let matches = search.matches(&selected.text);
            replace_each(selected, matches.into_iter().map(|bytes| (bytes, "uv uv")))
        }
    };
    let search = TextSearch { sought: "uv".into(), ..TextSearch::default() };
    check(replace(search.clone()), &[("UV 색uv|;", "uv uv 색uv uv|;")]);
    check(
        replace(TextSearch { matches_case: true, is_whole_word: true, ..search }),
        &[("UV uv2 uv|", "UV uv2 uv uv|")],
    );
}

#[test]
fn undo_goes_by_words_and_takes_in_a_change_from_the_disk() {
    let mut buffer = buffer_of("");
    for key in "ab cd".split_inclusive(|_| true) {
        buffer.apply(Stroke::Typing, |selected| selected.insert(key));
    }
    buffer.follow(&buffer.file().with_text("// new\nab cd".into()));
    assert_eq!(buffer.selection().cursor, buffer.text().len());
    for expected in ["ab cd", "ab", "", ""] {
        buffer.undo();
        assert_eq!(buffer.text(), expected);
    }
    buffer.redo();
    assert_eq!((buffer.text(), buffer.selection().cursor), ("ab", 2));
}

#[test]
fn korean_is_composed_in_place_of_the_selection() {
    let mut buffer = buffer_of("// old");
    buffer.select(TextSelection::of(3..6));
    buffer.compose("");
    assert_eq!(buffer.text(), "// old");
    for unfinished in ["ㅎ", "하", "한", ""] {
        buffer.compose(unfinished);
    }
    buffer.commit("한");
    buffer.compose("그");
    assert_eq!((buffer.text(), buffer.composing()), ("// 한그", Some(6..9)));
    buffer.commit("글");
    assert_eq!((buffer.text(), buffer.composing()), ("// 한글", None));
    buffer.undo();
    assert_eq!(buffer.text(), "// old");
}

const COMMANDS: [fn(Selected) -> Selected; 15] = [
    lines::indent,
    lines::outdent,
    lines::move_up,
    lines::move_down,
    lines::duplicate,
    lines::delete,
    lines::select,
    typing::new_line,
    typing::new_line_below,
    typing::tab,
    typing::backspace,
    |selected| lines::toggle_comment(selected, "//"),
    |selected| typing::delete(selected, Motion::WordRight),
    |selected| type_out(selected, "{새"),
    |selected| type_out(selected, "}"),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_commands_leave_a_sound_selection_and_can_be_undone_and_redone(
        text in "[a색새{}()/* \t\n\u{3000}]{0,24}",
        steps in prop::collection::vec((0..COMMANDS.len(), 0..40usize, 0..40usize, any::<bool>()), 0..12),
    ) {
        let mut buffer = buffer_of(&text);
        for (command, anchor, cursor, is_empty) in steps.iter().copied() {
            buffer.select(TextSelection { anchor: if is_empty { cursor } else { anchor }, cursor });
            buffer.apply(Stroke::Command, COMMANDS[command]);
            prop_assert!(buffer.text().get(buffer.selection().bytes()).is_some());
        }
        let last = buffer.text().to_owned();
        for _ in &steps {
            buffer.undo();
        }
        prop_assert_eq!(buffer.text(), text);
        for _ in &steps {
            buffer.redo();
        }
        prop_assert_eq!(buffer.text(), last);
    }
}
