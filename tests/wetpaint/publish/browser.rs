//! Runs one of the scripts of `web/tests` in a headless browser, beside a folder that is served on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::support::Folder;

/// The sandbox is off because the browser sees only the test's own files, and will not start as root with it.
const CHROMIUM_FLAGS: &str = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-sync \
    --disable-component-update --disable-quic --disable-gpu-watchdog --use-angle=swiftshader --enable-unsafe-swiftshader";
pub const WEBGPU_FLAGS: &str =
    "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader";
/// A browser that has asked for nothing in this long is stuck.
const LONGEST_SILENCE: Duration = Duration::from_secs(240);

/// The browser is stopped, with all its processes, when this is dropped.
struct Browser(Child);

impl Drop for Browser {
    fn drop(&mut self) {
        _ = Command::new("kill").args(["-KILL", "--", &format!("-{}", self.0.id())]).status();
        _ = self.0.wait();
    }
}

pub fn chromium(folder: &Folder) -> Command {
    let program = ["chromium", "google-chrome"].into_iter().find_map(|name| which::which(name).ok());
    let mut command = Command::new(program.expect("the tests need Chromium"));
    command.args(CHROMIUM_FLAGS.split(' ')).arg(format!("--user-data-dir={}", folder.path(".profile").display()));
    command
}

/// Returns the result of `run` in the module `script`, which is in `folder` or else in `web/tests`.
///
/// `WETPAINT_FIREFOX` names a Firefox to use in place of Chromium. That needs a display.
pub fn run(folder: &Folder, script: &str, flags: &str) -> Value {
    let page = format!(
        "<!doctype html><body><script type=module>\
        const result = await import('./{script}').then((it) => it.run()).catch((error) => error + error.stack);\
        fetch('/result', {{method: 'POST', body: JSON.stringify(result)}});</script>"
    );
    folder.write("index.html", page);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/index.html", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    let root = folder.root().to_owned();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (root, sender) = (root.clone(), sender.clone());
            std::thread::spawn(move || answer(&stream, &root).map(|name| sender.send(name)));
        }
    });

    let mut command = chromium(folder);
    command.args(flags.split_whitespace());
    if let Some(firefox) = std::env::var_os("WETPAINT_FIREFOX") {
        folder.write(".firefox/user.js", r#"user_pref("webgl.force-enabled", true);"#);
        command = Command::new(firefox);
        command.arg("--profile").arg(folder.path(".firefox"));
    }
    command.arg(address).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let _browser = Browser(command.spawn().unwrap());
    while requests.recv_timeout(LONGEST_SILENCE).expect("the browser has gone silent") != "result" {}
    serde_json::from_str(&folder.read("result")).unwrap()
}

/// Serves a file, or saves one that is posted. Returns its name.
fn answer(mut stream: &TcpStream, root: &Path) -> Option<String> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let name = head.first()?.split(' ').nth(1)?.trim_start_matches('/').to_owned();
    if head[0].starts_with("POST") {
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
        let mut body = vec![0; length];
        reader.read_exact(&mut body).ok()?;
        std::fs::write(root.join(&name), body).ok()?;
    }
    let body =
        [root.into(), PathBuf::from("web/tests")].iter().find_map(|folder| std::fs::read(folder.join(&name)).ok());
    let body = body.unwrap_or_default();
    let kind = if name.ends_with(".js") { "javascript" } else { "html" };
    let head = format!("HTTP/1.0 200 OK\r\nContent-Type: text/{kind}\r\nContent-Length: {}\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), &body].concat()).ok()?;
    Some(name)
}
