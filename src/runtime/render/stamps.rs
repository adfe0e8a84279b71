//! Numbers that stand for what a texture holds, so that a pass can tell that its inputs have not changed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};

/// Returns a stamp that no other contents have.
pub fn fresh_stamp() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    stamp((COUNT.fetch_add(1, Ordering::Relaxed), "fresh"))
}

/// Returns the stamp of whatever `contents` determines. The same stamp means the same texels.
pub fn stamp(contents: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(contents)
}
