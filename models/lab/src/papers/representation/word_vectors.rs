//! Word vectors: read from a file, or learned.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fasttext::FastText;
use fasttext::args::{Args, ModelName};
use reqlens_runtime::kernels::add_scaled;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Source, glove};
use crate::papers::pipeline::{Part, Role};
use crate::papers::words::{Vocabulary, letter_grams};

const SHORTEST_GRAM: usize = 3;
const LONGEST_GRAM: usize = 5;
const GRAM_BUCKETS: i32 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Word2vec,
    Fasttext,
    Glove,
}

#[derive(Default, Serialize, Deserialize)]
pub struct WordVectors {
    pub size: usize,
    words: FxHashMap<String, Vec<f32>>,
    /// fastText's vectors of letter n-grams, which make up those of unknown words.
    grams: FxHashMap<String, Vec<f32>>,
}

impl WordVectors {
    pub fn train(part: &Part, documents: &[Vec<String>], seed: u64) -> Result<Self> {
        let Role::Source(Source::Words(method)) = part.role() else { bail!("`{part}` has no word vectors") };
        let (size, epochs, vocabulary) =
            (part.whole("size"), part.whole("epochs"), Vocabulary::of(documents));
        ensure!(vocabulary.len() > 1, "word vectors need at least two distinct words");
        let mut vectors = Self { size, ..Self::default() };
        if method == Method::Glove {
            let sentences: Vec<_> = documents.iter().map(|document| vocabulary.ids(document)).collect();
            let learned = glove::train(&sentences, vocabulary.len(), size, epochs, seed);
            vectors.words.extend(vocabulary.terms().into_iter().map(str::to_owned).zip(learned));
            return Ok(vectors);
        }
        let mut corpus = tempfile::NamedTempFile::new()?;
        corpus
            .write_all(String::from_iter(documents.iter().map(|words| words.join(" ") + "\n")).as_bytes())?;
        let subwords = i32::from(method == Method::Fasttext);
        let model = FastText::train(Args {
            input: corpus.path().into(),
            model: ModelName::SkipGram,
            dim: size as i32,
            epoch: epochs as i32,
            min_count: 1,
            minn: subwords * SHORTEST_GRAM as i32,
            maxn: subwords * LONGEST_GRAM as i32,
            bucket: subwords * GRAM_BUCKETS,
            // The usual 1e-4 would skip most of a corpus of requirements.
            t: 1e-3,
            // More threads would not repeat their results.
            thread: 1,
            seed: seed as i32,
            verbose: 0,
            ..Args::default()
        })?;
        for word in vocabulary.terms() {
            vectors.words.insert(word.to_owned(), model.get_word_vector(word));
            vectors.grams.extend(model.get_ngram_vectors(word).into_iter().skip(1));
        }
        Ok(vectors)
    }

    /// Reads the text format of GloVe, word2vec and fastText: a word and its numbers on each line.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut vectors = Self::default();
            for (number, line) in (1..).zip(BufReader::new(File::open(path)?).lines()) {
                vectors.read_line(&line?).with_context(|| format!("line {number}"))?;
            }
            ensure!(vectors.size > 0, "it has none");
            Ok(vectors)
        };
        read().with_context(|| format!("cannot read word vectors as text from {}", path.display()))
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        let cells: Vec<&str> = line.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
        let is_header =
            self.size == 0 && cells.len() == 2 && cells.iter().all(|it| it.parse::<u64>().is_ok());
        if cells.is_empty() || is_header {
            return Ok(());
        }
        if self.size == 0 {
            self.size = cells.len() - 1;
        }
        ensure!(cells.len() > self.size, "expected a word and {} numbers", self.size);
        // Some of GloVe's words have spaces in them.
        let (word, numbers) = cells.split_at(cells.len() - self.size);
        let finite = |cell: &&str| cell.parse().ok().filter(|number: &f32| number.is_finite());
        let vector = numbers.iter().map(finite).collect::<Option<_>>().context("expected numbers")?;
        // These files list the commonest form of a word first.
        self.words.entry(word.join(" ").to_lowercase()).or_insert(vector);
        Ok(())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut file =
            BufWriter::new(File::create(path).with_context(|| format!("cannot write {}", path.display()))?);
        writeln!(file, "{} {}", self.words.len(), self.size)?;
        for (word, vector) in &self.words {
            writeln!(
                file,
                "{word} {}",
                Vec::from_iter(vector.iter().map(|value| format!("{value:.5}"))).join(" ")
            )?;
        }
        Ok(file.flush()?)
    }

    fn get(&self, word: &str) -> Option<Vec<f32>> {
        self.words.get(word).cloned().or_else(|| {
            let grams = letter_grams(word, SHORTEST_GRAM..=LONGEST_GRAM);
            self.mean_of(&Vec::from_iter(grams.iter().filter_map(|gram| self.grams.get(gram).cloned())))
        })
    }

    pub fn mean(&self, words: &[String]) -> Vec<f32> {
        let known = Vec::from_iter(words.iter().filter_map(|word| self.get(word)));
        self.mean_of(&known).unwrap_or_else(|| vec![0.0; self.size])
    }

    fn mean_of(&self, vectors: &[Vec<f32>]) -> Option<Vec<f32>> {
        let mut mean = vec![0.0; self.size];
        vectors.iter().for_each(|vector| add_scaled(&mut mean, vector, 1.0 / vectors.len() as f32));
        (!vectors.is_empty()).then_some(mean)
    }
}
