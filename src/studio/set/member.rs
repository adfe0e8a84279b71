//! One sketch of a set.

use super::mixer::LastPicture;
use crate::studio::session::Session;
use crate::studio::ui::SetMember;

/// A session, with what the set keeps of it.
pub struct Member {
    pub id: u64,
    pub session: Session,
    pub picture: LastPicture,
    /// A sketch that nobody sees is paused. It still shows saves, so it is always ready.
    is_seen: bool,
}

impl Member {
    /// The session stays paused or playing, as it is.
    pub fn seen(id: u64, session: Session) -> Self {
        Self { id, session, picture: LastPicture::default(), is_seen: true }
    }

    /// Plays the sketch when it comes into view, and pauses it when it goes. In between, that is up to the user.
    pub fn set_seen(&mut self, is_seen: bool) {
        if self.is_seen != is_seen {
            self.is_seen = is_seen;
            self.session.live.set_paused(!is_seen);
        }
    }

    pub fn has_picture(&self) -> bool {
        self.picture.texture().is_some()
    }

    /// Says whether the sketch will have no picture until it is mended.
    pub fn is_broken(&self) -> bool {
        !self.has_picture() && self.has_fault()
    }

    fn has_fault(&self) -> bool {
        self.session.live.errors().next().is_some()
    }

    pub fn state(&self, level: f32) -> SetMember {
        SetMember {
            id: self.id,
            title: self.session.title(),
            picture_px: self.picture.texture().map(|texture| texture.plane(0, 0).size_px()),
            has_fault: self.has_fault(),
            has_unsaved_work: self.session.has_unsaved_work(),
            level,
        }
    }
}
