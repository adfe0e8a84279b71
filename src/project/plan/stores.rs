//! Buffers and textures that passes write in place, and how a compute pass is run.

use std::sync::Arc;

use super::{Extent, StoreId};
use crate::shader::Dimension;
use crate::shader::storage::{BufferLayout, Format};

/// A store is a buffer or a storage texture. It keeps what it holds from frame to frame, and a read always gives the newest.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub name: String,
    pub kind: StoreKind,
    /// This is a texture's size. A buffer whose length nothing states has an element for each of these texels.
    pub extent: Extent,
    pub layers: u32,
}

/// This says what a store holds.
#[derive(Clone, Debug, PartialEq)]
pub enum StoreKind {
    Buffer {
        /// Each pass may see the buffer as another type.
        layouts: Vec<Arc<BufferLayout>>,
        /// An array with no length has this many elements.
        count: Option<u32>,
        /// A buffer with such an array is this large, whatever `count` says.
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
                let needed = |layout: &Arc<BufferLayout>| match *bytes {
                    Some(bytes) if layout.is_open_ended() => layout.bytes(0).max(bytes.into()),
                    _ => layout.bytes(count.map_or(texels, u64::from)),
                };
                layouts.iter().map(needed).max().unwrap_or(0).next_multiple_of(4)
            }
        }
    }

    /// Returns the length of a buffer's array.
    pub fn elements(&self, picture_px: [u32; 2]) -> u64 {
        self.layout().map_or(1, |layout| layout.rows(self.bytes(picture_px)))
    }

    /// Returns the type that a buffer is shown as.
    pub fn layout(&self) -> Option<&Arc<BufferLayout>> {
        match &self.kind {
            StoreKind::Buffer { layouts, .. } => layouts.first(),
            StoreKind::Texture(..) => None,
        }
    }
}

/// A store that a pass declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoreUse {
    pub store: StoreId,
    pub is_written: bool,
}

/// This says how a compute pass is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub invocations: Invocations,
    pub repeat: u32,
    /// It runs on the first frame, and again only when it or its stores are new.
    pub once: bool,
    /// This store stands for the pass, which has no target of its own.
    pub shown: Option<StoreId>,
}

/// This says how many invocations run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocations {
    Groups([u32; 3]),
    Count(u32),
    /// One runs for each element of this buffer.
    Elements(StoreId),
    /// One runs for each pixel of the pass's extent, in this many slices.
    Pixels(u32),
}
