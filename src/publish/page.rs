//! Writes a package as one page, which asks nothing of the network.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::bundle::{self, Package};
use crate::project::sketch::Sketch;

const POLICY: &str =
    "default-src 'none';script-src 'unsafe-inline';style-src 'unsafe-inline';img-src data:;media-src blob:";
const STYLE: &str = "html,body{height:100%;margin:0;overflow:hidden;background:#000}\
    canvas,img{position:absolute;inset:0;margin:auto;width:100%;height:100%;outline:0;touch-action:none}\
    img{object-fit:contain}\
    p,body>button{position:absolute;left:16px;bottom:16px;margin:0 16px 0 0;padding:10px 16px;border:0;border-radius:8px;\
    background:#14141cd9;color:#eee;font:15px system-ui,sans-serif}";

/// `still` is a JPEG, which shows if the sketch cannot run.
pub fn write(package: &Package, sketch: &Sketch, still: Option<&[u8]>) -> String {
    let about = &sketch.settings.about;
    let title = escape(about.title.as_ref().unwrap_or(&sketch.title));
    let mut head = format!("<title>{title}</title>\n");
    let credits = [
        ("description", &about.description),
        ("author", &about.author),
        ("dcterms.license", &about.license),
        ("dcterms.source", &about.url),
    ];
    for (name, content) in credits {
        if let Some(content) = content {
            head += &format!("<meta name=\"{name}\" content=\"{}\">\n", escape(content));
        }
    }

    let mut style = STYLE.to_owned();
    if let Some([width, height]) = package.manifest.size {
        style += &format!("canvas{{max-width:calc(100vh*{width}/{height});max-height:calc(100vw*{height}/{width})}}");
    }
    let still = still.map(|jpeg| BASE64_STANDARD.encode(jpeg));
    let image = still.map(|jpeg| format!("<img hidden alt=\"{title}\" src=\"data:image/jpeg;base64,{jpeg}\">\n"));
    let image = image.unwrap_or_default();
    let script = bundle::page_script(package);
    format!(
        "<!doctype html>\n\
        <meta charset=\"utf-8\">\n\
        <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
        <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
        <meta name=\"generator\" content=\"wetpaint\">\n\
        {head}\
        <link rel=\"icon\" href=\"data:,\">\n\
        <style>{style}</style>\n\
        <canvas role=\"img\" aria-label=\"{title}\"></canvas>\n\
        {image}\
        <p hidden role=\"alert\"></p><button hidden>Play</button>\n\
        <script type=\"module\">\n{script}\n</script>\n"
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
