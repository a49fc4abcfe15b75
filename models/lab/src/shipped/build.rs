//! The recipe: prune the vocabulary, fine-tune the teacher and the parent, cut the student from the parent, distil.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use reqlens_encoder::{Array, Encoder, GpuArray, Narrowing, Schedule, Trainer};
use reqlens_runtime::outputs;

use super::checkpoint::Stage;
use super::distil::{self, Lesson};
use super::examples::{Examples, Source};
use super::finish::{finish, predict, report};
use super::options::BuildModel;
use super::sets::Sets;
use super::target::{LANGUAGES, Target, as_logits};
use super::vocabulary::Vocabulary;
use crate::hub;

const PROBED_LESSONS: usize = 1024;
const TEACHER_BATCH: usize = 128;
const PARENT_BATCH: usize = 64;

/// What every stage reads.
struct Material {
    sets: Sets,
    sources: Vec<Source>,
    vocabulary: Vocabulary,
}

/// A pretrained model, and how it is fine-tuned on the labelled rows.
struct FineTuning<'a> {
    role: &'static str,
    model: &'a str,
    epochs: usize,
    batch: usize,
    rate: f32,
    word_rate: Option<f32>,
}

impl BuildModel {
    pub fn run(self) -> Result<()> {
        if self.gpu {
            GpuArray::check_device()?;
        }
        let examples = Examples::load(&self.data, &self.corpus, self.corpus_rows)?;
        eprintln!("{} labelled rows, {} unlabelled", examples.labelled.len(), examples.unlabelled.len());
        let sources = examples.into_sources(self.seed)?;
        let known = sources.iter().filter(|source| LANGUAGES.contains(&source.lang.as_str()));
        let known: Vec<&str> = known.map(|source| source.text.as_str()).collect();
        let vocabulary =
            Vocabulary::pruned(&hub::file(&self.parent, "tokenizer.json")?, &known, self.vocabulary)?;
        let material = Material { sets: Sets::load(&self.data)?, sources, vocabulary };
        if self.gpu { self.build::<GpuArray>(&material) } else { self.build::<Vec<f32>>(&material) }
    }

    fn build<A: Array>(&self, material: &Material) -> Result<()> {
        let Material { sets, sources, vocabulary } = material;
        let parent = FineTuning {
            role: "parent",
            model: &self.parent,
            epochs: self.parent_epochs,
            batch: PARENT_BATCH,
            rate: self.parent_rate,
            word_rate: Some(self.parent_word_rate),
        };
        let teacher = (!self.no_teacher).then(|| FineTuning {
            role: "teacher",
            model: &self.teacher,
            epochs: self.teacher_epochs,
            batch: TEACHER_BATCH,
            rate: self.teacher_rate,
            word_rate: None,
        });
        let (parent, parent_stage) = parent.run::<A>(material, &self.work, self.seed)?;
        ensure!(
            self.layers.iter().all(|&depth| depth < parent.network.layers.len()),
            "--layers names one that the parent lacks"
        );
        let teacher = teacher.map(|teacher| teacher.run::<A>(material, &self.work, self.seed)).transpose()?;
        let (teacher, stage) =
            teacher.as_ref().map_or((&parent, &parent_stage), |(model, stage)| (model, stage));
        if self.teacher_only {
            return Ok(());
        }

        let variations = (self.remixes, self.swaps);
        let questions = distil::questions(sources, vocabulary, &parent.embeddings, variations, self.seed);
        let stage = stage.then("opinions", &questions)?;
        let opinions = stage
            .cached(|| teacher.infer(&questions, |outputs| Target::of_logits(&as_logits(outputs.logits))))?;
        let mut lessons =
            distil::lessons(questions, opinions, &parent, self.unpaired_layers < self.layers.len());
        distil::stress_sources(&mut lessons, sources, vocabulary, self.seed);
        let student =
            self.distil::<A>(&parent.moved(), &lessons, &stage.then("lessons", &parent_stage.hash)?)?;
        let file = finish(&student, vocabulary, sets)?;
        std::fs::write(&self.output, file).with_context(|| format!("cannot write {}", self.output.display()))
    }

    fn distil<A: Array>(&self, parent: &Encoder, lessons: &[Lesson], after: &Stage) -> Result<Encoder> {
        let Self { unpaired_layers, heads, feed_forward, imitation, .. } = *self;
        let shape = Narrowing { layers: self.layers.clone(), unpaired_layers, heads, feed_forward };
        let probes: Vec<&Lesson> = lessons.iter().step_by(lessons.len().div_ceil(PROBED_LESSONS)).collect();
        let mut student = parent
            .narrowed(&shape, &probes, |row, outputs, to| probes[row].loss(imitation, outputs, to))
            .moved::<A>();
        let schedule = Schedule {
            epochs: self.student_epochs,
            batch: self.student_batch,
            learning_rate: self.student_rate,
            dropout: 0.05,
            seed: self.seed,
        };
        let stage = after.then("student", (&shape, imitation, schedule, self.student_word_rate))?;
        let trainer = Trainer::new(&student, lessons.len(), schedule).with_words(self.student_word_rate);
        stage.train(&mut student, lessons, trainer, |row, outputs, to| {
            lessons[row].loss(imitation, outputs, to)
        })?;
        Ok(student.moved())
    }
}

impl FineTuning<'_> {
    fn run<A: Array>(&self, material: &Material, work: &Path, seed: u64) -> Result<(Encoder<A>, Stage)> {
        let Material { sets, sources, vocabulary } = material;
        let mut pretrained = Encoder::load(&hub::folder(self.model, &[])?)?.with_head(outputs::COUNT, seed);
        pretrained.embeddings = Arc::new(vocabulary.embeddings(&pretrained.embeddings));
        let mut encoder = pretrained.moved::<A>();

        let (texts, targets): (Vec<&str>, Vec<Target>) =
            sources.iter().filter_map(|source| Some((source.text.as_str(), source.labels?))).unzip();
        let sentences = vocabulary.tokenise(&texts);
        let schedule =
            Schedule { epochs: self.epochs, batch: self.batch, learning_rate: self.rate, dropout: 0.1, seed };
        let stage =
            Stage::new(work, self.role, (self.model, &sentences, &targets, schedule, self.word_rate))?;
        let mut trainer = Trainer::new(&encoder, sentences.len(), schedule);
        if let Some(rate) = self.word_rate {
            trainer = trainer.with_words(rate);
        }
        stage.train(&mut encoder, &sentences, trainer, |row, outputs, to| {
            targets[row].loss(outputs.logits, to.logits)
        })?;
        report(self.role, sets, &|texts| predict(&encoder, vocabulary, texts));
        Ok((encoder, stage))
    }
}
