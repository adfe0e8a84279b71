use super::*;

fn parsed(text: &str) -> Result<Settings, Diagnostic> {
    parse(&SourceFile::new(FILE_NAME, text.into()))
}

fn pass(text: &str) -> PassSettings {
    toml::from_str(text).unwrap()
}

fn input(text: &str) -> InputSettings {
    toml::from_str(text).unwrap()
}

#[test]
fn a_setting_written_with_its_default_value_wins() {
    let host = pass("resize = 'stretch'\nblend = 'alpha'\ndepth = true\nformat = 'rgba8'");
    let merged = pass("resize = 'keep'\nblend = 'none'\ndepth = false").over(&host);
    assert_eq!(merged.resize, Some(Resize::Keep));
    assert_eq!(merged.blend, Some(Blend::None));
    assert_eq!(merged.depth, Some(false));
    assert_eq!(merged.format, Some(Format::Rgba8));

    let host = input("source = 'a'\nwrap = 'repeat'\nflip = true\nsrgb = true");
    let merged = input("wrap = 'clamp'\nflip = false").over(&host);
    assert_eq!(merged, input("source = 'a'\nwrap = 'clamp'\nflip = false\nsrgb = true"));
}

#[test]
fn keys_that_say_one_thing_in_different_ways_are_replaced_together() {
    let merged = pass("scale = 1").over(&pass("size = [4, 4]\ngroups = [1, 1, 1]"));
    assert_eq!((merged.scale, merged.size, merged.groups), (Some(Positive(1.0)), None, None));
    assert_eq!(input("source = 'a'").over(&input("stock = 'b.png'")), input("source = 'a'"));

    let host = StorageSettings { count: Some(Count(9)), layers: Some(Count(4)), ..StorageSettings::default() };
    let merged = StorageSettings { scale: Some(Positive(1.0)), ..StorageSettings::default() }.over(&host);
    assert_eq!((merged.count, merged.layers), (None, Some(Count(4))));
}

#[test]
fn a_key_is_found_however_its_table_is_written() {
    let file = SourceFile::new(FILE_NAME, "pass.a = { count = 1 }\n[pass.\"b/c\"]\n# 개수\ncount = 2".into());
    let keys = Keys::of(&file).unwrap();
    assert_eq!(keys.span(&["pass", "a", "count"]).unwrap().line(), 1);
    assert_eq!(keys.span(&["pass", "b/c", "count"]).unwrap().text(), "count");
    assert_eq!(keys.span(&["pass", "b/c", "count"]).unwrap().line(), 4);
    assert_eq!(keys.span(&["pass", "a", "count", "deeper"]), None);
}

#[test]
fn a_bad_value_is_named_with_its_place() {
    let mut errors = Vec::new();
    for text in [
        "host = 'sahdertoy'",
        "rate = nan",
        "pass.a.count = 0",
        "pass.a.start = '#ff80'",
        "pass.a.clear = 'red'",
        "inputs.a = 3",
        "inputs.a = { dta = true }",
        "controls.a = 'cc 1 074'",
    ] {
        errors.push(parsed(text).unwrap_err().to_string());
    }
    insta::assert_snapshot!(errors.join("\n\n"));
}
