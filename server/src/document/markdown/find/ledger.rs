//! What pages know of each other: where each id was first used, and which headings come twice.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::node::Identity;
use crate::document::markdown::parse::Passage;

/// How an id is set out. One that comes again in another form is a summary or a cross-reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Line,
    Card,
    /// With a hash of the header.
    Table(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Use {
    pub form: Form,
    pub group: Identity,
    /// Its text is a full obligation or story.
    pub demands: bool,
}

/// At each reading the pages pass it in order. One that was searched again is withdrawn and entered anew.
#[derive(Default)]
pub struct Ledger {
    /// By the key of an id, with the serial number of the page's account.
    first_uses: FxHashMap<u64, (usize, Use)>,
    /// How many headings have a text, by its hash.
    titles: FxHashMap<u64, usize>,
    last_serial: usize,
    /// The accounts of the pages that this reading has passed.
    passed: FxHashSet<usize>,
    /// The first uses on those pages that have come, gone or changed with this reading.
    changed: FxHashMap<u64, Use>,
}

/// What one page has asked of the ledger and has put in it.
pub struct Account {
    serial: usize,
    first_uses: FxHashMap<u64, Use>,
    asked_ids: FxHashSet<u64>,
    asked_titles: Vec<(u64, bool)>,
}

pub fn title_key(heading: &Passage) -> u64 {
    FxBuildHasher.hash_one(&heading.body.text.plain)
}

impl Ledger {
    pub fn add_titles(&mut self, keys: &[u64]) {
        keys.iter().for_each(|key| *self.titles.entry(*key).or_default() += 1);
    }

    pub fn remove_titles(&mut self, keys: &[u64]) {
        for key in keys {
            if let Entry::Occupied(mut count) = self.titles.entry(*key) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
    }

    fn repeats_title(&self, key: u64) -> bool {
        self.titles.get(&key).is_some_and(|count| *count > 1)
    }

    pub fn start_reading(&mut self) {
        (self.passed, self.changed) = Default::default();
    }

    /// Whether the page would get the same answers again.
    pub fn still_holds(&self, account: &Account) -> bool {
        let asked = &account.asked_ids;
        let is_affected = if self.changed.len() < asked.len() {
            self.changed.keys().any(|key| asked.contains(key))
        } else {
            asked.iter().any(|key| self.changed.contains_key(key))
        };
        !is_affected && account.asked_titles.iter().all(|(key, answer)| self.repeats_title(*key) == *answer)
    }

    pub fn pass(&mut self, account: &Account) {
        self.passed.insert(account.serial);
    }

    pub fn withdraw(&mut self, account: &Account) {
        for (key, first) in &account.first_uses {
            if self.first_uses.get(key).is_some_and(|(serial, _)| *serial == account.serial) {
                self.first_uses.remove(key);
            }
            self.note_change(*key, *first);
        }
    }

    pub fn enter(&mut self, account: &Account) {
        self.last_serial = account.serial;
        for (key, first) in &account.first_uses {
            self.first_uses.insert(*key, (account.serial, *first));
            self.note_change(*key, *first);
        }
    }

    /// A use that is withdrawn and entered again is no change.
    fn note_change(&mut self, key: u64, first: Use) {
        if self.changed.insert(key, first) == Some(first) {
            self.changed.remove(&key);
        }
    }

    pub fn inquiry(&self) -> Inquiry<'_> {
        let (first_uses, asked_ids, asked_titles) = Default::default();
        Inquiry { ledger: self, first_uses, asked_ids, asked_titles }
    }
}

/// The ledger as the page that is being read sees it. It notes each question.
pub struct Inquiry<'a> {
    ledger: &'a Ledger,
    first_uses: FxHashMap<u64, Use>,
    asked_ids: RefCell<FxHashSet<u64>>,
    asked_titles: RefCell<Vec<(u64, bool)>>,
}

impl Inquiry<'_> {
    pub fn first_use(&self, key: u64) -> Option<Use> {
        self.first_uses.get(&key).copied().or_else(|| {
            self.asked_ids.borrow_mut().insert(key);
            let (serial, first) = self.ledger.first_uses.get(&key)?;
            self.ledger.passed.contains(serial).then_some(*first)
        })
    }

    /// Makes this the first use of an id, or returns the one that is.
    pub fn claim(&mut self, key: u64, this: Use) -> Option<Use> {
        self.first_use(key).or_else(|| self.first_uses.insert(key, this))
    }

    pub fn repeats_title(&self, heading: &Passage) -> bool {
        let key = title_key(heading);
        let answer = self.ledger.repeats_title(key);
        self.asked_titles.borrow_mut().push((key, answer));
        answer
    }

    pub fn into_account(self) -> Account {
        Account {
            serial: self.ledger.last_serial + 1,
            first_uses: self.first_uses,
            asked_ids: self.asked_ids.into_inner(),
            asked_titles: self.asked_titles.into_inner(),
        }
    }
}
