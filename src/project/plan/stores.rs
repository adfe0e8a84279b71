//! Buffers and textures that passes write in place, and how a compute pass is run.

use std::sync::Arc;

use super::{Extent, StoreId};
use crate::shader::Dimension;
use crate::shader::storage::{BufferLayout, Format};

/// It keeps what it holds from frame to frame, and a read always gives the newest.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub name: String,
    pub kind: StoreKind,
    /// A texture's size. A buffer whose length nothing states has an element for each of these texels.
    pub extent: Extent,
    pub layers: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StoreKind {
    /// Each pass may see it as another type. It is shown as the first.
    Buffer {
        layouts: Vec<Arc<BufferLayout>>,
        count: Option<u32>,
        bytes: Option<u32>,
    },
    Texture(Format, Dimension),
}

impl Store {
    pub fn size(&self, picture_px: [u32; 2]) -> [u32; 3] {
        let [width, height] = self.extent.size_px(picture_px);
        [width, height, self.layers]
    }

    pub fn bytes(&self, picture_px: [u32; 2]) -> u64 {
        let texels: u64 = self.size(picture_px).map(u64::from).iter().product();
        match &self.kind {
            StoreKind::Texture(format, _) => texels * u64::from(format.texel_bytes()),
            StoreKind::Buffer { layouts, count, bytes } => {
                let needed = |layout: &Arc<BufferLayout>| match bytes.filter(|_| layout.is_open_ended()) {
                    Some(bytes) => layout.bytes(0).max(bytes.into()),
                    None => layout.bytes(count.map_or(texels, u64::from)),
                };
                layouts.iter().map(needed).max().unwrap_or(0).next_multiple_of(4)
            }
        }
    }

    pub fn layout(&self) -> Option<&Arc<BufferLayout>> {
        if let StoreKind::Buffer { layouts, .. } = &self.kind { layouts.first() } else { None }
    }
}

/// A store that a pass declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoreUse {
    pub store: StoreId,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub invocations: Invocations,
    pub repeat: u32,
    /// It runs on the first frame, and again only when it or its stores are new.
    pub once: bool,
    /// The store that stands for the pass, which has no target of its own.
    pub shown: Option<StoreId>,
}

/// How many invocations run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocations {
    Groups([u32; 3]),
    Count(u32),
    /// One for each element of this buffer.
    Elements(StoreId),
    /// One for each pixel of the pass's extent, in this many slices.
    Pixels(u32),
}
