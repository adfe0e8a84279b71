//! A picture of each variable of the function that has the cursor, beside the line that assigns to it.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use egui::{
    Color32, ColorImage, FontId, Id, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::functions::{Function, FunctionList};
use crate::base::diagnostic::{SourceFile, Span};
use crate::project::plan::Pass;
use crate::runtime::inspect::{Thumbnail, ThumbnailQuery, Thumbnails};
use crate::runtime::render::PassRun;
use crate::shader::instrument::{Instrument, Site, SiteKind};
use crate::studio::editor::{EditBuffer, TextMap};
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Model, ResourceInfo};
use crate::studio::ui::source::page::{Surroundings, TextOnScreen};
use crate::studio::ui::{theme, widgets};

const PICTURE_SIZE: Vec2 = vec2(60.0, 34.0);
const CELL_SIZE: Vec2 = vec2(152.0, 37.0);
const ENLARGED_SIZE: Vec2 = vec2(288.0, 216.0);
const TEXT_GAP: f32 = 32.0;
const CAPTION_FONT: FontId = FontId::monospace(10.0);
/// Pictures are asked for in runs of this many, so that most scrolling asks for nothing new.
const SITE_GRAIN: usize = 8;

/// The margin of thumbnails.
#[derive(Default)]
pub struct ThumbnailMargin {
    /// This stays while the cursor is between functions.
    function: Option<Function>,
    /// This says why there is nothing to show.
    hindrance: Option<String>,
    /// These stay through the compile that follows an edit, so that the lines do not jump.
    shown: Option<Arc<Thumbnails>>,
    /// Each site's texture, and whether that has the newest picture.
    textures: HashMap<usize, (TextureHandle, bool)>,
    /// These are the sites of `shown`, by the line that each is now on.
    lines: BTreeMap<usize, Vec<usize>>,
    sites_in_view: Range<usize>,
}

/// Returns the lines of `file` that `span` of an older text now takes.
fn lines_of(span: &Span, map: &TextMap) -> Option<RangeInclusive<usize>> {
    Some(map.line(span.bytes.start)?..=map.line(span.bytes.end)?)
}

/// Returns the function at the cursor, or else the one that was last shown, or else the file's last.
fn choose_function<'f>(list: &'f FunctionList, buffer: &EditBuffer, last: Option<&Function>) -> Option<&'f Function> {
    let map = TextMap::between(&list.functions.first()?.span.file, buffer.file())?;
    let cursor_line = buffer.line_of(buffer.selection().cursor);
    let has_cursor =
        |function: &&Function| lines_of(&function.span, &map).is_some_and(|lines| lines.contains(&cursor_line));
    let namesakes = list.functions.iter().filter(|function| last.is_some_and(|last| last.name == function.name));
    let distance = |function: &&Function| last.map(|last| last.span.bytes.start.abs_diff(function.span.bytes.start));
    list.functions.iter().find(has_cursor).or(namesakes.min_by_key(distance)).or(list.functions.last())
}

/// Returns a pass that has `function` in its pixels or invocations, and for choice the one that is in view.
fn choose_run(model: &Model, focus: &mut Focus, function: &Function) -> Result<PassRun, String> {
    let viewed = focus.resource(model);
    let has_file = |pass: &Pass| pass.code.files().any(|file| file.path == function.span.file.path);
    let passes = model.program.plan.passes.iter_enumerated().filter(|(_, pass)| has_file(pass));
    let running = passes.clone().filter(|(_, pass)| pass.shader.main.has_code_in(&function.span));
    let Some((pass, _)) = running.min_by_key(|(id, _)| Some(*id) != viewed.and_then(ResourceInfo::pass)) else {
        let mut vertex_stages = passes.filter_map(|(_, pass)| pass.shader.vertex.as_ref());
        return Err(match vertex_stages.any(|stage| stage.has_code_in(&function.span)) {
            true => format!("{} runs for vertices, which make no picture. Trace one to see its values.", function.name),
            false => format!("No pass runs {}.", function.name),
        });
    };
    let is_drawn = model.program.plan.passes[pass].dispatch().is_none();
    let face = viewed.filter(|viewed| is_drawn && viewed.pass() == Some(pass)).map(|viewed| focus.view(viewed).layer);
    Ok(PassRun { pass, layer: face.unwrap_or(0) })
}

impl ThumbnailMargin {
    /// Returns what to ask for.
    pub fn update(
        &mut self,
        model: &Model,
        focus: &mut Focus,
        buffer: &EditBuffer,
        list: &FunctionList,
    ) -> Option<ThumbnailQuery> {
        self.function = choose_function(list, buffer, self.function.as_ref()).cloned();
        if let Some(Ok(newest)) = &model.findings.thumbnails
            && !self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, newest))
        {
            self.shown = Some(newest.clone());
            self.textures.retain(|site, _| newest.picture(*site).is_some());
            for (_, is_newest) in self.textures.values_mut() {
                *is_newest = false;
            }
        }
        self.lines = self.place_sites(buffer.file()).unwrap_or_default();
        if !list.is_up_to_date() {
            return None;
        }
        let chosen = match &self.function {
            Some(function) => choose_run(model, focus, function).map(|run| (run, function.span.clone())),
            None => Err("No running function is in this file.".into()),
        };
        self.hindrance = chosen.as_ref().err().cloned();
        let (run, function) = chosen.ok()?;
        if self.lines.is_empty() {
            self.sites_in_view = 0..SITE_GRAIN;
        }
        let Range { start, end } = self.sites_in_view;
        Some(ThumbnailQuery { run, function, sites: start - start % SITE_GRAIN..end.next_multiple_of(SITE_GRAIN) })
    }

    /// Returns the sites that are in the chosen function, by their lines in `file`.
    fn place_sites(&self, file: &Arc<SourceFile>) -> Option<BTreeMap<usize, Vec<usize>>> {
        let function = &self.function.as_ref()?.span;
        let function_lines = lines_of(function, &TextMap::between(&function.file, file)?)?;
        let shown = self.shown.as_ref()?;
        let map = TextMap::between(&shown.query.function.file, file)?;
        let mut lines = BTreeMap::<usize, Vec<usize>>::new();
        for (index, site) in shown.sites().iter().enumerate() {
            if let Some(line) = map.line(site.span.bytes.start).filter(|line| function_lines.contains(line)) {
                lines.entry(line).or_default().push(index);
            }
        }
        Some(lines)
    }

    pub fn show_legend(&self, ui: &mut Ui, model: &Model) {
        let name = self.function.as_ref().map_or("", |function| &function.name);
        let shown = self.shown.as_ref().filter(|shown| {
            Some(&shown.query.function) == self.function.as_ref().map(|it| &it.span) || !self.lines.is_empty()
        });
        let pass = shown.and_then(|shown| model.program.plan.passes.get(shown.query.run.pass));
        match (&self.hindrance, &model.findings.thumbnails, pass) {
            (Some(hindrance), ..) => ui.weak(hindrance),
            (_, Some(Err(fault)), _) => ui.colored_label(theme::ERROR, &fault.message),
            (.., Some(_)) if self.lines.is_empty() => ui.weak(format!("{name} has no variables to picture.")),
            (.., Some(pass)) => ui.weak(format!("The variables of {name}, as each was last set in {}.", pass.name)),
            (.., None) => ui.weak("Picturing the variables…"),
        };
    }

    pub fn ask_for_room(&self, around: &mut Surroundings) {
        around.right += CELL_SIZE.x;
        for (line, sites) in &self.lines {
            around.least_heights.insert(*line, CELL_SIZE.y * sites.len() as f32);
        }
    }

    pub fn show(&mut self, ui: &Ui, model: &Model, focus: &mut Focus, page: &TextOnScreen) {
        let Some(shown) = self.shown.clone() else { return };
        // In a wide pane the pictures keep close to their lines.
        let pictured = page.lines.iter().filter(|line| self.lines.contains_key(&line.number));
        let text_end = pictured.map(|line| line.rect().right()).fold(page.text_rect.left(), f32::max);
        let left = (text_end + TEXT_GAP).min(page.text_rect.right());
        let mut in_view = Vec::new();
        for line in &page.lines {
            for (row, site) in self.lines.get(&line.number).into_iter().flatten().enumerate() {
                let corner = pos2(left, line.origin.y + CELL_SIZE.y * row as f32);
                in_view.push((*site, Rect::from_min_size(corner, CELL_SIZE)));
            }
        }
        if let Some(((first, _), (last, _))) = in_view.first().zip(in_view.last()) {
            self.sites_in_view = *first..last + 1;
        }
        // A compute pass has no picture to show a variable in place of.
        let pass = shown.query.run.pass;
        let is_drawn = model.program.plan.passes.get(pass).is_some_and(|pass| pass.dispatch().is_none());
        let target = model.resources.iter().find(|resource| is_drawn && resource.pass() == Some(pass));
        for (index, rect) in in_view {
            let site = &shown.sites()[index];
            let picture = shown.picture(index).map(|picture| (picture, self.texture(ui, index, picture)));
            let instrument = Instrument::Variable(site.variable());
            let target = target.filter(|_| site.kind != SiteKind::Argument);
            let cell = Cell { site, picture, is_chosen: focus.is_showing(&instrument), is_button: target.is_some() };
            if cell.show(ui, index, rect).clicked()
                && let Some(target) = target
            {
                focus.select(model, &target.name);
                focus.is_trace_off_picture = false;
                focus.toggle_instrument(instrument);
            }
        }
    }

    fn texture(&mut self, ui: &Ui, site: usize, picture: &Thumbnail) -> egui::TextureId {
        let image = || ColorImage::from_rgba_premultiplied(picture.size, &picture.colors);
        let load = || (ui.ctx().load_texture("thumbnail", image(), TextureOptions::LINEAR), true);
        let (texture, is_newest) = self.textures.entry(site).or_insert_with(load);
        if !std::mem::replace(is_newest, true) {
            texture.set(image(), TextureOptions::LINEAR);
        }
        texture.id()
    }
}

/// One variable in the margin.
struct Cell<'a> {
    site: &'a Site,
    picture: Option<(&'a Thumbnail, egui::TextureId)>,
    is_chosen: bool,
    is_button: bool,
}

impl Cell<'_> {
    fn show(&self, ui: &Ui, index: usize, rect: Rect) -> egui::Response {
        let sense = if self.is_button { Sense::CLICK } else { Sense::HOVER };
        let response = ui.interact(rect, Id::unique(("variable", index)), sense);
        let fill = if self.is_chosen {
            theme::CHOSEN
        } else if response.hovered() {
            theme::HOVERED
        } else {
            theme::RAISED
        };
        ui.painter().rect_filled(rect.with_max_y(rect.top() + PICTURE_SIZE.y), 3, fill);
        self.paint_picture(ui, Rect::from_min_size(rect.min, PICTURE_SIZE));

        let at = rect.min + vec2(PICTURE_SIZE.x + 4.0, 3.0);
        let width = rect.right() - at.x - 2.0;
        let is_bad = self.picture.is_some_and(|(picture, _)| picture.has_nan || picture.has_infinity);
        let ink = if is_bad { theme::ERROR } else { theme::MUTED };
        widgets::paint_line(ui, at, width, &self.site.name, FontId::monospace(11.0), theme::TEXT);
        widgets::paint_line(ui, at + vec2(0.0, 15.0), width, &self.caption(5), CAPTION_FONT, ink);

        let words = format!("{}: {}", self.site.name, self.caption(8));
        response
            .widget_info(|| WidgetInfo::labeled(if self.is_button { Role::Button } else { Role::Image }, true, &words));
        let pointer = response.hover_pos();
        response.on_hover_ui(|ui| {
            ui.monospace(&words);
            if let Some((picture, _)) = self.picture {
                let shape = widgets::fitted(
                    Rect::from_min_size(egui::Pos2::ZERO, ENLARGED_SIZE),
                    picture.size.map(|side| side as u32),
                );
                let (_, room) = ui.allocate_space(shape.size());
                self.paint_picture(ui, room);
                let small =
                    widgets::fitted(Rect::from_min_size(rect.min, PICTURE_SIZE), picture.size.map(|side| side as u32));
                if let Some(share) = pointer.filter(|at| small.contains(*at)).map(|at| (at - small.min) / small.size())
                {
                    ui.painter().circle(room.lerp_inside(share), 3.0, Color32::BLACK, (1.5, Color32::WHITE));
                    let value = picture.value_at(share.into());
                    ui.monospace(value.map_or("The line does not run here.".into(), |value| self.written(value, 8)));
                }
            }
            if self.is_button {
                ui.weak("Click to show it over the whole frame.");
            }
        })
    }

    fn paint_picture(&self, ui: &Ui, room: Rect) {
        let Some((picture, texture)) = self.picture else { return };
        let rect = widgets::fitted(room, picture.size.map(|side| side as u32));
        // These stripes show wherever the line did not run.
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::PANEL);
        for stripe in 0..(rect.width() + rect.height()) as usize / 6 {
            let top = rect.left_top() + vec2(6.0 * stripe as f32, 0.0);
            painter.line_segment([top, top + vec2(-rect.height(), rect.height())], (1.0, theme::HOVERED));
        }
        painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }

    fn written(&self, value: [f32; 4], digits: usize) -> String {
        let numbers = value[..self.site.numbers.len()].iter().map(|number| widgets::number(f64::from(*number), digits));
        format!("= {}", numbers.collect::<Vec<_>>().join(" "))
    }

    /// Says what values the variable takes, in numbers of about `digits` characters.
    fn caption(&self, digits: usize) -> String {
        let Some((picture, _)) = self.picture else { return String::new() };
        let number = |number: &f32| widgets::number(f64::from(*number), digits);
        match (picture.constant, picture.range) {
            _ if picture.has_nan => "has NaN".into(),
            _ if picture.has_infinity => "has infinity".into(),
            (Some(value), _) => self.written(value, digits),
            (None, Some([low, high])) => format!("{} to {}", number(&low), number(&high)),
            (None, None) => "does not run".into(),
        }
    }
}
