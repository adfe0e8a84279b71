//! The last whole picture, to show while a slow frame is part drawn.

use crate::runtime::render::{Gpu, Texture};

/// This is a copy of the picture, if frames are slow enough to need one.
#[derive(Default)]
pub enum HeldPicture {
    #[default]
    None,
    /// The texture is kept for the next slow frame, so that none has to make one.
    Spare(Texture),
    Shown(Texture),
}

impl HeldPicture {
    /// Copies `picture`, unless a copy is being shown already.
    pub fn hold(&mut self, gpu: &Gpu, picture: &Texture) {
        let copy = match self {
            Self::Shown(_) => return,
            Self::Spare(spare) if spare.desc == picture.desc => spare.clone(),
            _ => Texture::new(gpu, "held", picture.desc),
        };
        gpu.submit("held", |encoder| picture.copy_to(encoder, &copy));
        *self = Self::Shown(copy);
    }

    pub fn release(&mut self) {
        if let Self::Shown(texture) = self {
            *self = Self::Spare(texture.clone());
        }
    }

    pub fn free_unless_shown(&mut self) {
        if let Self::Spare(_) = self {
            *self = Self::None;
        }
    }

    pub fn shown(&self) -> Option<&Texture> {
        match self {
            Self::Shown(texture) => Some(texture),
            Self::None | Self::Spare(_) => None,
        }
    }
}
