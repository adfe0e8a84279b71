//! The server under a real editor, which is set up as the manual says. `./dev neovim` runs this.

use std::path::Path;
use std::process::Command;

use crate::support::*;

const IMAGE: &str = "#include \"lib.glsl\"
uniform float glow;
void mainImage(out vec4 c, vec2 p) {
    /* 물감 🎨 */ c = texture(blur, p) * wave(glow);
    /* 물감 🎨 */ c.x = itime;
}
";

/// Each step is a command, and what must come true after it.
const STEPS: [(&str, &str); 17] = [
    ("edit image.glsl", "#vim.diagnostic.get(0) == 2"),
    ("lua vim.diagnostic.jump({ count = 1 })", "vim.fn.expand('<cword>') == 'blur'"),
    ("lua vim.lsp.buf.code_action({ apply = true })", "#vim.diagnostic.get(0) == 1"),
    ("lua vim.diagnostic.jump({ count = 1 })", "vim.fn.expand('<cword>') == 'itime'"),
    ("lua vim.ui.select = function(items, _, choose) choose(items[1]) end", "true"),
    (
        "lua vim.lsp.buf.code_action()",
        "#vim.diagnostic.get(0) == 0 and vim.fn.search('🎨 \\\\*/ c.x = iTime;', 'n') > 0",
    ),
    ("lua vim.fn.search('iTime', 'cw'); vim.lsp.buf.hover()", "shown():find('Seconds since the start')"),
    ("lua vim.fn.search('blur, p', 'e'); vim.lsp.buf.signature_help()", "shown():find('vec4 texture%(sampler2D')"),
    ("lua vim.fn.search('wave'); vim.lsp.buf.definition()", "vim.fn.expand('%:t') == 'lib.glsl'"),
    ("lua vim.cmd.buffer('image.glsl'); vim.fn.search('blur,'); vim.lsp.buf.definition()", "vim.bo.filetype == 'wgsl'"),
    ("lua vim.lsp.buf.document_symbol()", "#vim.fn.getloclist(0) == 1"),
    ("lua vim.cmd.lclose(); vim.cmd.edit('sketch.toml')", "#vim.lsp.get_clients({ bufnr = 0 }) == 1"),
    ("lua vim.fn.search('glow'); vim.lsp.buf.rename('shine')", "vim.fn.getline(2) == 'shine = 2'"),
    ("lua vim.lsp.buf.references()", "#vim.fn.getqflist() == 3"),
    ("lua vim.cmd.cclose(); vim.cmd.buffer('image.glsl'); vim.fn.search('iTime'); vim.cmd('normal! 3l')", "true"),
    (
        "lua offered = vim.lsp.buf_request_sync(0, 'textDocument/completion', vim.lsp.util.make_position_params(0, 'utf-16'))",
        "offered[1].result.items[1].label == 'iTime'",
    ),
    ("wall", "true"),
];

/// This gives the text of every window, popups included.
const SHOWN: &str = "local function shown() return table.concat(vim.tbl_map(function(window)
    return table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$')) end, vim.api.nvim_list_wins())) end\n";

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn a_sketch_is_mended_and_renamed_in_neovim() {
    let manual = std::fs::read_to_string("docs/language.md").unwrap();
    let settings = manual.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let mut script = String::from(SHOWN);
    for (command, outcome) in STEPS {
        script += &format!("vim.cmd([=[{command}]=])\n");
        script += &format!("assert(vim.wait(20000, function() return {outcome} end), [=[never true: {outcome}]=])\n");
    }
    let folder = Folder::new(&[
        ("image.glsl", IMAGE),
        ("lib.glsl", "float wave(float x) { return sin(x); }"),
        ("blur.wgsl", &wgsl("1")),
        ("sketch.toml", "[params]\nglow = 2\n"),
        (".nvim/init.lua", settings),
        (".nvim/steps.lua", &script),
    ]);

    let programs = Path::new(env!("CARGO_BIN_EXE_wetpaint")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-u", ".nvim/init.lua", "-l", ".nvim/steps.lua"]).current_dir(folder.root());
    let output = neovim.env("PATH", path).env("XDG_STATE_HOME", folder.path(".nvim")).output();
    let output = output.expect("this test needs nvim on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(folder.succeed("check --json ."), "");
    assert!(folder.read("image.glsl").contains("🎨 */ c = texture(blur, p) * wave(shine);"));
}
