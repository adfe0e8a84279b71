//! The readers of stored values. Each keeps one of the [`Findings`] up with its query.

use super::job::{Background, Dated, Job};
use super::{BufferPart, Findings, PLOTTED_FRAMES, Patch, Pin, PlaneRef, Stats, texel_at};
use crate::runtime::render::{Contents, Download, Gpu, NamedResource, Plane, Readback};

/// This is what every reader needs to know of the frame that has been drawn.
pub struct Drawn<'a> {
    pub gpu: &'a Gpu,
    pub resources: &'a [NamedResource],
    pub frame: u32,
    /// This changes whenever any plane may have.
    pub revision: u64,
    /// The instrumented image is here, if one has been drawn.
    pub instrumented: Option<Plane>,
    /// These are the resources of the version that is being compared with.
    pub compared: &'a [NamedResource],
}

/// Returns the texels that `plane` stands for.
pub fn find_plane(
    resources: &[NamedResource],
    compared: &[NamedResource],
    instrumented: Option<Plane>,
    plane: &PlaneRef,
) -> Option<Plane> {
    if plane.instrumented {
        return instrumented;
    }
    let resources = if plane.is_of_compared_version { compared } else { resources };
    let resource = resources.iter().find(|resource| resource.name == plane.name)?;
    let texture = match resource.previous() {
        Some(previous) if plane.previous => previous,
        _ => resource.texture()?,
    };
    Some(texture.plane(plane.level, plane.layer))
}

impl Drawn<'_> {
    fn plane(&self, plane: &PlaneRef) -> Option<Plane> {
        find_plane(self.resources, self.compared, self.instrumented.clone(), plane)
    }
}

/// This reads the texels around the pointer.
#[derive(Default)]
pub struct PatchReader(Job<Dated<Patch>, Readback>);

impl PatchReader {
    pub fn update(&mut self, drawn: &Drawn, wanted: Option<&Patch>, findings: &mut Findings) {
        if let Some((asked, texels)) = self.0.poll(|readback| readback.poll(drawn.gpu)) {
            findings.patch = Some((asked.question.plane, texels));
        }
        // Numbers that are no longer kept up would be out of date when they were next asked for.
        if wanted.is_none() {
            findings.patch = None;
        }
        self.0.ask(Dated::of(wanted.cloned(), drawn.revision), |Dated { question: patch, .. }| {
            Some(Readback::start(drawn.gpu, &drawn.plane(&patch.plane)?, patch.origin, patch.size))
        });
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }
}

/// This reads a whole plane, and then counts its values on another thread.
#[derive(Default)]
pub struct StatsReader {
    reading: Job<Dated<PlaneRef>, Readback>,
    counting: Option<(PlaneRef, Background<Stats>)>,
}

impl StatsReader {
    pub fn update(&mut self, drawn: &Drawn, wanted: Option<&PlaneRef>, findings: &mut Findings) {
        if let Some((plane, counting)) = &self.counting
            && let Some(outcome) = counting.poll()
        {
            match outcome {
                Ok(stats) => findings.stats = Some((plane.clone(), stats)),
                Err(fault) => findings.instrument_fault = Some(fault),
            }
            self.counting = None;
        }
        if let Some((asked, texels)) = self.reading.poll(|readback| readback.poll(drawn.gpu)) {
            self.counting = Some((asked.question, Background::spawn(move || Ok(Stats::of(&texels)))));
        }
        if wanted.is_none() {
            findings.stats = None;
        }
        if self.counting.is_none() {
            let start = |asked: &Dated<PlaneRef>| Some(Readback::whole(drawn.gpu, &drawn.plane(&asked.question)?));
            self.reading.ask(Dated::of(wanted.cloned(), drawn.revision), start);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_busy() || self.counting.is_some()
    }
}

/// This reads the rows of a storage buffer that are on screen.
#[derive(Default)]
pub struct BufferReader(Job<Dated<BufferPart>, Download>);

impl BufferReader {
    pub fn update(&mut self, drawn: &Drawn, wanted: Option<&BufferPart>, findings: &mut Findings) {
        if let Some((asked, bytes)) = self.0.poll(|download| download.poll(drawn.gpu, <[u8]>::to_vec)) {
            findings.bytes = Some((asked.question, bytes));
        }
        self.0.ask(Dated::of(wanted.cloned(), drawn.revision), |asked| start_download(drawn, &asked.question));
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }
}

pub fn start_download(drawn: &Drawn, part: &BufferPart) -> Option<Download> {
    let resource = drawn.resources.iter().find(|resource| resource.name == part.name)?;
    let Contents::Buffer { buffer, .. } = &resource.contents else { return None };
    let aligned = |bytes: u64| bytes - bytes % wgpu::COPY_BUFFER_ALIGNMENT;
    let length = aligned(part.bytes.end.min(buffer.size()).saturating_sub(part.bytes.start));
    if length == 0 {
        return None;
    }
    Some(Download::start(drawn.gpu, length as usize, |encoder, copy| {
        encoder.copy_buffer_to_buffer(buffer, aligned(part.bytes.start), copy, 0, length);
    }))
}

/// These are the pinned pixel's values in one frame, on their way from the GPU.
struct PinReadings {
    frame: u32,
    readbacks: Vec<(String, Readback)>,
}

/// This reads the pinned pixel in every target, frame after frame.
#[derive(Default)]
pub struct PinReader {
    job: Job<Dated<Pin>, PinReadings>,
    plotted: Option<Pin>,
}

impl PinReader {
    pub fn update(&mut self, drawn: &Drawn, wanted: Option<Pin>, findings: &mut Findings) {
        let arrived = |readings: &PinReadings| {
            let mut values = Vec::new();
            // The last to be asked for arrives last, so starting with it spares polling the others in vain.
            for (name, readback) in readings.readbacks.iter().rev() {
                values.push((name.clone(), readback.poll(drawn.gpu)?.values().next()?));
            }
            Some((readings.frame, values))
        };
        if let Some((asked, (frame, values))) = self.job.poll(arrived) {
            if self.plotted.replace(asked.question) != Some(asked.question) {
                findings.pinned.clear();
            }
            for (name, value) in values {
                let plot = findings.pinned.entry(name).or_default();
                plot.retain(|(earlier, _)| (1..PLOTTED_FRAMES as u32).contains(&frame.wrapping_sub(*earlier)));
                plot.push_back((frame, value));
            }
        }

        self.job.ask(Dated::of(wanted, drawn.revision), |Dated { question: pin, .. }| {
            let mut readbacks = Vec::new();
            for resource in drawn.resources {
                let Some(texture) = resource.texture() else { continue };
                let plane = texture.plane(0, pin.layer);
                let readback = Readback::start(drawn.gpu, &plane, texel_at(pin.uv, plane.size_px()), [1, 1]);
                readbacks.push((resource.name.clone(), readback));
            }
            Some(PinReadings { frame: drawn.frame, readbacks })
        });
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }
}
