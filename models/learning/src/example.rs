use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use reqlens_runtime::{Category, Class, Kind, Subtype};

/// A sentence with what a person said of it. What they left open is `None`, and teaches nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Example {
    pub kind: Option<Kind>,
    pub categories: Option<Vec<Category>>,
    pub subtype: Option<Subtype>,
    pub text: String,
}

impl Example {
    /// `[FR: solution]` says that there is no category; `[FR]` leaves it open.
    pub fn tagged(text: &str, class: &Class) -> Self {
        Self {
            kind: Some(class.kind),
            categories: class.details().next().map(|_| class.categories.clone()),
            subtype: class.subtype,
            text: text.into(),
        }
    }

    pub(crate) fn has(&self, category: &Category) -> Option<bool> {
        // A team's own category has no prior, so it needs plain features as examples of what it is not.
        let implied = (category.index().is_none() && self.kind == Some(Kind::Functional)).then_some(false);
        self.categories.as_ref().map(|categories| categories.contains(category)).or(implied)
    }
}

/// A category of a team's own, if the name can stand in a tag.
pub fn own_category(name: &str) -> Result<Category> {
    let is_word = !name.is_empty()
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
        && !name.contains("--");
    ensure!(is_word, "the category `{name}` must be letters and digits, with single hyphens between words");
    let taken = Category::from_name(name).is_some()
        || Subtype::from_name(name).is_some()
        || Kind::from_name(name).is_some();
    ensure!(!taken, "the category `{name}` is a built-in class already");
    Ok(Category::custom(name))
}

/// The built-in categories, and then the team's own that the examples have.
pub(crate) fn categories(examples: &[Example]) -> Vec<Category> {
    let used = examples.iter().flat_map(|example| example.categories.iter().flatten());
    let own: BTreeSet<&Category> = used.filter(|category| category.index().is_none()).collect();
    Category::built_in().chain(own.into_iter().cloned()).collect()
}
