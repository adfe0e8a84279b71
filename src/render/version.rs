//! Builds a plan's pipelines and images aside, on any thread, reusing those of the last plan.

use std::sync::Arc;

use rayon::prelude::*;

use super::pipeline::Pipeline;
use super::{Gpu, Texture};
use crate::diagnostic::{Diagnostic, Faults};
use crate::graph::{Asset, Content, Pass, Plan, Wire};

/// A plan that the device has accepted.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub plan: Arc<Plan>,
    pub(super) pipelines: Vec<Arc<Pipeline>>,
    /// One for each asset; absent for text, which depends on the picture's size.
    pub(super) images: Vec<Option<Texture>>,
}

impl Version {
    pub fn build(gpu: &Gpu, plan: Arc<Plan>, last: &Self) -> Result<Self, Faults> {
        let pipeline = |pass: &Pass| match last.pipelines.iter().find(|old| old.serves(gpu, pass)) {
            Some(old) => Ok(old.clone()),
            None => Pipeline::new(gpu, pass).map(Arc::new),
        };
        let pipelines = Faults::gather(plan.passes.par_iter().map(pipeline).collect::<Vec<_>>())?;
        let image = |(index, asset): (usize, &Asset)| {
            let Content::Pixels(pixels) = &asset.content else { return Ok(None) };
            let mipmapped = plan.needs_mipmaps(Wire::Asset(index));
            let old = last
                .plan
                .assets
                .iter()
                .position(|old| old.content == asset.content)
                .and_then(|old| last.images[old].clone());
            old.filter(|old| old.desc.mipmapped == mipmapped)
                .map_or_else(|| Texture::upload(gpu, &asset.name, pixels, mipmapped), Ok)
                .map(Some)
        };
        let images = Faults::gather(plan.assets.iter().enumerate().map(image))?;
        Ok(Self { plan, pipelines, images })
    }

    /// Says so if any target has less precision than it asked for.
    pub fn notice(&self) -> Option<Diagnostic> {
        let reduced =
            self.plan.passes.iter().zip(&self.pipelines).any(|(pass, pipeline)| pass.target.format != pipeline.format);
        reduced.then(|| {
            Diagnostic::warning("this device cannot filter or blend 32-bit floats, so 16-bit targets are used")
        })
    }
}
