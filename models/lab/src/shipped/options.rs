//! The recipe's settings.

use std::path::PathBuf;

/// Trains the shipped model. The defaults are its recipe; an interrupted run resumes.
#[derive(clap::Args)]
pub struct BuildModel {
    /// The folder of public data sets.
    #[arg(long)]
    pub(super) data: PathBuf,
    #[arg(long, default_value = "models/corpus")]
    pub(super) corpus: PathBuf,
    /// Learn from this many rows of the corpus only.
    #[arg(long)]
    pub(super) corpus_rows: Option<usize>,
    /// Where checkpoints are kept.
    #[arg(long, default_value = "target/model")]
    pub(super) work: PathBuf,
    #[arg(short, long, default_value = "models/runtime/weights/reqlens.model")]
    pub(super) output: PathBuf,
    /// Train on an NVIDIA GPU, with CUDA 13.
    #[arg(long)]
    pub(super) gpu: bool,
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
    #[arg(long, default_value_t = 56_000)]
    pub(super) vocabulary: usize,

    /// The model whose opinions the student learns: a hub name or a folder.
    #[arg(long, default_value = "FacebookAI/xlm-roberta-large")]
    pub(super) teacher: String,
    /// Learn the parent's opinions instead. That is many times quicker, and less accurate.
    #[arg(long, conflicts_with = "teacher")]
    pub(super) no_teacher: bool,
    #[arg(long, default_value_t = 3)]
    pub(super) teacher_epochs: usize,
    #[arg(long, default_value_t = 3e-5)]
    pub(super) teacher_rate: f32,
    /// Score the parent and the teacher, and stop.
    #[arg(long)]
    pub(super) teacher_only: bool,
    /// How many texts are cut together from the training rows for the teacher to label.
    #[arg(long, default_value_t = 200_000)]
    pub(super) remixes: usize,
    /// How many training rows get some of their words swapped for like ones, likewise.
    #[arg(long, default_value_t = 200_000)]
    pub(super) swaps: usize,

    /// The model that the student is cut from. It must have the teacher's vocabulary.
    #[arg(long, default_value = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")]
    pub(super) parent: String,
    #[arg(long, default_value_t = 2)]
    pub(super) parent_epochs: usize,
    #[arg(long, default_value_t = 1.5e-4)]
    pub(super) parent_rate: f32,
    #[arg(long, default_value_t = 0.001)]
    pub(super) parent_word_rate: f32,

    /// The parent's layers that the student starts from.
    #[arg(long, value_delimiter = ',', default_value = "0,2,4,7,9,11")]
    pub(super) layers: Vec<usize>,
    /// After so many layers, each two neighbouring tokens share a row.
    #[arg(long, default_value_t = 2)]
    pub(super) unpaired_layers: usize,
    #[arg(long, default_value_t = 6)]
    pub(super) heads: usize,
    #[arg(long, default_value_t = 384)]
    pub(super) feed_forward: usize,
    /// The weight of matching the parent's states, beside that of matching the teacher's opinions.
    #[arg(long, default_value_t = 3.0)]
    pub(super) imitation: f32,
    #[arg(long, default_value_t = 2)]
    pub(super) student_epochs: usize,
    #[arg(long, default_value_t = 256)]
    pub(super) student_batch: usize,
    #[arg(long, default_value_t = 8e-4)]
    pub(super) student_rate: f32,
    #[arg(long, default_value_t = 0.003)]
    pub(super) student_word_rate: f32,
}
