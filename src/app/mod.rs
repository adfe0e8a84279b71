pub struct Launch {
    pub show_gallery: bool,
    pub request: crate::load::Request,
    pub assignments: Vec<(String, String)>,
    pub size_px: Option<[u32; 2]>,
    pub show_panels: bool,
    pub paused: bool,
}
pub fn run(_l: Launch) -> Result<(), crate::diagnostic::Diagnostic> {
    Ok(())
}
