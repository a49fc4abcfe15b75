//! The recipe: prune the vocabulary, fine-tune the teacher, narrow and distil it, quantise, calibrate.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;
use reqlens_encoder::{Encoder, Narrowing, Schedule, Trainer};
use reqlens_runtime::{Calibration, Model, Prediction, outputs};

use super::checkpoint::Stage;
use super::distil::{self, Lesson, Source};
use super::examples::Examples;
use super::figures::{self, Predict};
use super::quantise::{Aligned, model_file};
use super::sets::{Sets, texts};
use super::target::{LANGUAGES, Target, as_logits};
use super::vocabulary::Vocabulary;
use super::{augment, calibrate};
use crate::hub;

/// One row of noise is made for this many labelled ones.
const ROWS_PER_NOISE: usize = 100;
const PROBED_LESSONS: usize = 1024;
const LEAST_AGREEMENT_WITH_FLOAT: f64 = 0.99;

/// Trains the shipped model. The defaults are its recipe; an interrupted run resumes.
#[derive(clap::Args)]
pub struct BuildModel {
    /// The folder of public data sets.
    #[arg(long)]
    data: PathBuf,
    #[arg(long, default_value = "models/corpus")]
    corpus: PathBuf,
    /// Learn from this many rows of the corpus only.
    #[arg(long)]
    corpus_rows: Option<usize>,
    /// Where checkpoints are kept.
    #[arg(long, default_value = "target/model")]
    work: PathBuf,
    #[arg(short, long, default_value = "models/runtime/weights/reqlens.model")]
    output: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A hub name or a folder.
    #[arg(long, default_value = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")]
    teacher: String,
    #[arg(long, default_value_t = 56_000)]
    vocabulary: usize,
    #[arg(long, default_value_t = 2)]
    teacher_epochs: usize,
    #[arg(long, default_value_t = 1.5e-4)]
    teacher_rate: f32,
    #[arg(long, default_value_t = 0.001)]
    teacher_word_rate: f32,
    /// Score the teacher and stop.
    #[arg(long)]
    teacher_only: bool,
    /// How many texts are cut together from the training rows for the teacher to label.
    #[arg(long, default_value_t = 25_000)]
    remixes: usize,
    /// The teacher's layers that the student starts from.
    #[arg(long, value_delimiter = ',', default_value = "0,2,4,7,9,11")]
    layers: Vec<usize>,
    #[arg(long, default_value_t = 6)]
    heads: usize,
    #[arg(long, default_value_t = 384)]
    feed_forward: usize,
    #[arg(long, default_value_t = 5)]
    student_epochs: usize,
    #[arg(long, default_value_t = 6e-4)]
    student_rate: f32,
    #[arg(long, default_value_t = 0.003)]
    student_word_rate: f32,
}

impl BuildModel {
    pub fn run(self) -> Result<()> {
        let sets = Sets::load(&self.data)?;
        let Examples { labelled, unlabelled } = Examples::load(&self.data, &self.corpus, self.corpus_rows)?;
        let mut random = StdRng::seed_from_u64(self.seed);
        let noise: Vec<String> =
            (0..labelled.len() / ROWS_PER_NOISE).map(|_| augment::noise(&mut random)).collect();
        let mut sources: Vec<Source> =
            noise.iter().map(|text| (text.as_str(), "", Some(Target::foreign()))).collect();
        for row in &labelled {
            sources.push((&row.text, &row.lang, Some(Target::of_row(row)?)));
        }
        sources.extend(unlabelled.iter().map(|row| (row.text.as_str(), row.lang.as_str(), None)));

        let folder = hub::folder(&self.teacher, &["tokenizer.json"])?;
        let known: Vec<&str> =
            sources.iter().filter(|source| LANGUAGES.contains(&source.1)).map(|source| source.0).collect();
        let vocabulary = Vocabulary::pruned(&folder.join("tokenizer.json"), &known, self.vocabulary)?;
        eprintln!(
            "{} labelled rows, {} unlabelled, {} pieces",
            labelled.len(),
            unlabelled.len(),
            vocabulary.scores.len()
        );
        let mut teacher = Encoder::load(&folder)?.with_head(outputs::COUNT, self.seed);
        ensure!(
            self.layers.iter().all(|&depth| depth < teacher.network.layers.len()),
            "--layers names one that the teacher lacks"
        );
        teacher.embeddings = Arc::new(vocabulary.embeddings(&teacher.embeddings));
        let stage = self.fine_tune(&mut teacher, &vocabulary, &sources)?;
        report("teacher", &sets, &|texts| predict(&teacher, &vocabulary, texts));
        if self.teacher_only {
            return Ok(());
        }

        let stage = stage.then("lessons", (&sources, self.remixes))?;
        let lessons =
            stage.cached(|| distil::lessons(&teacher, &vocabulary, &sources, self.remixes, self.seed))?;
        let student = self.distil(&teacher, &lessons, &stage)?;
        let file = finish(&student, &vocabulary, &sets)?;
        std::fs::write(&self.output, file).with_context(|| format!("cannot write {}", self.output.display()))
    }

    fn fine_tune(&self, teacher: &mut Encoder, vocabulary: &Vocabulary, sources: &[Source]) -> Result<Stage> {
        let (texts, targets): (Vec<&str>, Vec<Target>) =
            sources.iter().filter_map(|source| Some((source.0, source.2?))).unzip();
        let sentences = vocabulary.tokenise(&texts);
        let schedule = Schedule {
            epochs: self.teacher_epochs,
            batch: 32,
            learning_rate: self.teacher_rate,
            dropout: 0.1,
            seed: self.seed,
        };
        let stage = Stage::new(
            &self.work,
            "teacher",
            (&self.teacher, &sentences, &targets, schedule, self.teacher_word_rate),
        )?;
        let trainer = Trainer::new(teacher, sentences.len(), schedule).with_words(self.teacher_word_rate);
        stage.train(teacher, &sentences, trainer, |row, outputs, to| {
            targets[row].loss(outputs.logits, to.logits)
        })?;
        Ok(stage)
    }

    fn distil(&self, teacher: &Encoder, lessons: &[Lesson], after: &Stage) -> Result<Encoder> {
        let shape =
            Narrowing { layers: self.layers.clone(), heads: self.heads, feed_forward: self.feed_forward };
        let probes: Vec<&Lesson> = lessons.iter().step_by(lessons.len().div_ceil(PROBED_LESSONS)).collect();
        let mut student = teacher.narrowed(&shape, &probes, |row, outputs, to| probes[row].loss(outputs, to));
        let schedule = Schedule {
            epochs: self.student_epochs,
            batch: 32,
            learning_rate: self.student_rate,
            dropout: 0.05,
            seed: self.seed,
        };
        let stage = after.then(
            "student",
            (&self.layers, self.heads, self.feed_forward, schedule, self.student_word_rate),
        )?;
        let trainer = Trainer::new(&student, lessons.len(), schedule).with_words(self.student_word_rate);
        stage.train(&mut student, lessons, trainer, |row, outputs, to| lessons[row].loss(outputs, to))?;
        Ok(student)
    }
}

/// Quantises and calibrates, and checks the result against the float student.
fn finish(student: &Encoder, vocabulary: &Vocabulary, sets: &Sets) -> Result<Vec<u8>> {
    let rows = [sets.authors.as_slice(), &sets.turkish].concat();
    let uncalibrated = Aligned::of(&model_file(student, vocabulary, Calibration::NONE));
    let model = Model::from_bytes(uncalibrated.bytes())?;
    let logits = model.map_features(&texts(&rows), |features| model.logits(features));
    let calibration =
        calibrate::fit(&logits.into_iter().zip(rows.iter().map(figures::kind_of)).collect::<Vec<_>>());

    let file = Aligned::of(&model_file(student, vocabulary, calibration));
    let model = Model::from_bytes(file.bytes())?;
    report("int8 student", sets, &|texts| model.predict(texts));
    let pairs = model.predict(&texts(&rows)).into_iter().zip(predict(student, vocabulary, &texts(&rows)));
    let agreement = pairs.filter(|(int8, float)| int8.kind == float.kind).count() as f64 / rows.len() as f64;
    eprintln!("{calibration:?}; int8 and float agree on {agreement:.3} of the kinds");
    ensure!(agreement >= LEAST_AGREEMENT_WITH_FLOAT, "quantising has changed too many kinds");
    Ok(file.bytes().to_vec())
}

fn predict(encoder: &Encoder, vocabulary: &Vocabulary, texts: &[&str]) -> Vec<Prediction> {
    encoder.infer(&vocabulary.tokenise(texts), |outputs| {
        Prediction::new(&as_logits(outputs.logits), Calibration::NONE)
    })
}

fn report(model: &str, sets: &Sets, predict: Predict) {
    for figure in figures::development(sets, predict) {
        eprintln!("{model}: {:.3} {} ({} rows)", figure.interval.value, figure.name, figure.rows);
    }
}
