//! Results that are kept from one load to the next, for as long as they are asked for.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// Compares by address: [`crate::base::files::Files`] hands out the same `Arc` for the same contents.
#[derive(Debug)]
pub struct Same<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Entry<Inputs, Value> {
    inputs: Inputs,
    value: Value,
    used: bool,
}

pub struct Memo<Key, Inputs, Value>(HashMap<Key, Entry<Inputs, Value>>);

impl<Key, Inputs, Value> Default for Memo<Key, Inputs, Value> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Key: Hash + Eq, Inputs, Value: Clone> Memo<Key, Inputs, Value> {
    /// The value kept under `key`, if what it was made from is `still_current`.
    pub fn get(&mut self, key: &Key, still_current: impl FnOnce(&Inputs) -> bool) -> Option<Value> {
        let entry = self.0.get_mut(key).filter(|entry| still_current(&entry.inputs))?;
        entry.used = true;
        Some(entry.value.clone())
    }

    pub fn put(&mut self, key: Key, inputs: Inputs, value: Value) -> Value {
        self.0.insert(key, Entry { inputs, value: value.clone(), used: true });
        value
    }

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
        self.0.retain(|_, entry| std::mem::take(&mut entry.used));
    }
}
