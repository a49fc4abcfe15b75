//! Threads for the work that no request waits for.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinHandle;

/// An allocator keeps a heap for each thread, and leaves the tidying of what was freed to that thread's next
/// allocation. A hint on a thread that has run a review would pay for it, so these threads answer no requests.
pub fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    static THREADS: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().build().expect("it asks nothing of the system"));
    // The tasks that the work spawns belong on the message thread.
    let messages = Handle::current();
    THREADS.spawn_blocking(move || {
        let _entered = messages.enter();
        work()
    })
}
