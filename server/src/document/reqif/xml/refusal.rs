use crate::document::Unreadable;

/// Keeps the memory of a file that is all tiny elements in proportion.
const MOST_OF_A_KIND: usize = 1_000_000;

pub type Parsed<T> = Result<T, Unreadable>;

pub fn broken<T>(offset: usize, cause: impl Into<String>) -> Parsed<T> {
    Err(Unreadable { offset, cause: cause.into() })
}

/// Refuses one more of something when there are too many already.
pub fn admit(count: usize, things: &str, offset: usize) -> Parsed<()> {
    admit_up_to(MOST_OF_A_KIND, count + 1, things, offset)
}

pub fn admit_up_to(limit: usize, total: usize, things: &str, offset: usize) -> Parsed<()> {
    if total <= limit { Ok(()) } else { broken(offset, format!("more than the limit of {limit} {things}")) }
}

/// A message that quotes the file stays a message, whatever it quotes.
pub fn shortened(message: &str) -> String {
    match message.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.to_owned(),
    }
}
