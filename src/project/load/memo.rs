//! Results that are kept from one load to the next, for as long as they are asked for.

use std::collections::HashMap;
use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;

/// An `Arc` that compares by address. [`Files`](crate::base::files::Files) gives the same one for the same contents.
#[derive(Debug)]
pub struct Same<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Kept<Inputs, Value> {
    inputs: Inputs,
    value: Value,
    is_used: bool,
}

/// One value for each key, with the inputs that it was made from.
pub struct Memo<Key, Inputs, Value>(HashMap<Key, Kept<Inputs, Value>>);

impl<Key, Inputs, Value> Default for Memo<Key, Inputs, Value> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Key: Hash + Eq, Inputs, Value: Clone> Memo<Key, Inputs, Value> {
    /// Returns the value kept under `key`, if `is_current` accepts what it was made from.
    pub fn get(&mut self, key: &Key, is_current: impl FnOnce(&Inputs) -> bool) -> Option<Value> {
        let kept = self.0.get_mut(key)?;
        if !is_current(&kept.inputs) {
            return None;
        }
        kept.is_used = true;
        Some(kept.value.clone())
    }

    pub fn put(&mut self, key: Key, inputs: Inputs, value: Value) -> Value {
        self.0.insert(key, Kept { inputs, value: value.clone(), is_used: true });
        value
    }

    /// Returns the value kept under `key` if it was made from equal inputs, and otherwise makes it.
    pub fn get_or_insert(&mut self, key: Key, inputs: Inputs, make: impl FnOnce() -> Value) -> Value
    where
        Inputs: PartialEq,
    {
        let Ok(value) = self.get_or_make(key, inputs, || Ok::<_, Infallible>(make()));
        value
    }

    /// This is [`Self::get_or_insert`] for work that can fail. A failure is not kept.
    pub fn get_or_make<E>(
        &mut self,
        key: Key,
        inputs: Inputs,
        make: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Value, E>
    where
        Inputs: PartialEq,
    {
        match self.get(&key, |old| *old == inputs) {
            Some(value) => Ok(value),
            None => Ok(self.put(key, inputs, make()?)),
        }
    }

    /// Forgets whatever was not used since the last sweep.
    pub fn sweep(&mut self) {
        self.0.retain(|_, kept| std::mem::take(&mut kept.is_used));
    }
}
