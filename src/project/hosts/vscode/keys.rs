//! The names that `#iKeyboard` gives to keys, and its functions.

/// Each run of names has consecutive codes, from its number on. The misspellings are the extension's own.
const RUNS: [(u32, &str); 13] = [
    (8, "Backspace Tab"),
    (13, "Enter"),
    (16, "Shift Ctrl Alt Pause Caps"),
    (27, "Escape"),
    (32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"),
    (45, "Insert Delete"),
    (48, "0 1 2 3 4 5 6 7 8 9"),
    (65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"),
    (96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadMultiply NumpadAdd"),
    (109, "NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    (144, "NumLock ScrollLock"),
    (186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"),
    (219, "OpenBracket BackSlash CloseBraket SingleQuote"),
];

const FUNCTIONS: &str = "bool isKeyDown(int key) { return texelFetch(iKeyboard, ivec2(key, 0), 0).r > 0.5; }
bool isKeyPressed(int key) { return texelFetch(iKeyboard, ivec2(key, 1), 0).r > 0.5; }
bool isKeyToggled(int key) { return texelFetch(iKeyboard, ivec2(key, 2), 0).r > 0.5; }
";

/// The keyboard's texture has no row for releases. A further pass keeps which keys are held, and which have just been let go.
pub const RELEASES: &str = "wetpaint_releases";
pub const RELEASE_TEXEL: &str =
    "vec4(texelFetch(iKeyboard, at, 0).r, texelFetch(iPrev, at, 0).r > texelFetch(iKeyboard, at, 0).r, 0, 1)";
pub const RELEASE_FUNCTION: &str = "uniform sampler2D wetpaint_releases;
bool isKeyReleased(int key) { return texelFetch(wetpaint_releases, ivec2(key, 0), 0).g > 0.5; }
";

pub fn prelude() -> String {
    let mut text = String::from(FUNCTIONS);
    for (first, names) in RUNS {
        for (code, name) in (first..).zip(names.split(' ')) {
            text += &format!("const int Key_{name} = {code};\n");
        }
    }
    text
}
