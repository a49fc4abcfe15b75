use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic fails one request, and must not lock all later ones out.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
