//! The scores that `learn` prints.

use std::io::{self, Write};

use reqlens_learning::{Counts, FOLDS, Trial};

pub fn write(out: &mut dyn Write, Trial { before, after, guessing, examples }: &Trial) -> io::Result<()> {
    let accuracy: fn(Counts) -> f64 = Counts::accuracy;
    let mut rows = vec![
        ("kind, accuracy".to_owned(), accuracy, before.kind, after.kind),
        ("subtype, accuracy".to_owned(), accuracy, before.subtype, after.subtype),
        ("categories, F1".to_owned(), Counts::f1, before.all_categories(), after.all_categories()),
    ];
    for (category, &counts) in &after.categories {
        let earlier = before.categories.get(category).copied().unwrap_or_default();
        rows.push((format!("  {}", category.name()), Counts::f1, earlier, counts));
    }
    rows.retain(|(.., counts)| counts.given() > 0);
    let width = rows.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0);

    writeln!(
        out,
        "{examples} examples, each scored by a model that did not learn from it ({FOLDS} folds)\n"
    )?;
    writeln!(out, "{:width$}  labels  before   after", "")?;
    for (name, score, before, after) in rows {
        writeln!(out, "{name:width$}  {:6}  {:6.2}  {:6.2}", after.given(), score(before), score(after))?;
    }
    writeln!(out, "{:width$}  {:14}  {:6}", "mistakes", before.mistakes(), after.mistakes())?;
    writeln!(out, "\nMistakes from always guessing the commonest class: {}", guessing.mistakes())
}
