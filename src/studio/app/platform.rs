//! What differs between desktops.

use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Icon, Window, WindowAttributes};

use crate::base::diagnostic::Diagnostic;

pub fn event_loop<Event>() -> Result<EventLoop<Event>, Diagnostic> {
    let mut builder = EventLoop::with_user_event();
    // The Quit of winit's menu ends the program with no chance to ask about unsaved work. Without that menu, Cmd+Q
    // arrives as a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|_| {
        Diagnostic::error("cannot open a window: there is no display")
            .note("`wetpaint render PATH -o picture.png` works without one")
    })
}

/// Returns what every window starts from.
pub fn window_attributes() -> WindowAttributes {
    let attributes = Window::default_attributes().with_title("wetpaint").with_window_icon(icon());
    // This is both Wayland's app id and X11's class, by which a desktop finds `wetpaint.desktop` and its icon.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "wetpaint", "wetpaint");
    attributes
}

/// X11 and Windows show this. Wayland and macOS take the icon that is installed with the program.
fn icon() -> Option<Icon> {
    let bytes = include_bytes!("../../../packaging/windows/wetpaint.ico");
    let image = image::load_from_memory(bytes).ok()?.into_rgba8();
    let (width, height) = image.dimensions();
    Icon::from_rgba(image.into_raw(), width, height).ok()
}

/// winit passes on no dropped files under Wayland.
pub fn takes_drops(window: &Window) -> bool {
    !window.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_packaged_icon_can_be_read() {
        assert!(super::icon().is_some());
    }
}
