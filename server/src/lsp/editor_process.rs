//! An editor that is killed may leave the server's input open in another of its children.

use std::time::Duration;

use process_alive::{State, state};

const BETWEEN_LOOKS: Duration = Duration::from_secs(3);

/// Ends this process after that one. An id that names none now is from outside a container, and is passed over.
pub fn exit_after(id: u32) {
    if state(id.into()) == State::Alive {
        std::thread::spawn(move || {
            while state(id.into()) != State::Dead {
                std::thread::sleep(BETWEEN_LOOKS);
            }
            std::process::exit(1)
        });
    }
}
