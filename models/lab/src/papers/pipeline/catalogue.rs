//! Every part by name, with its settings. Defaults are scikit-learn's or Weka's where they have the part.

use super::part::Setting;
use crate::papers::adapted::{self, FitAdapted};
use crate::papers::classifier::{
    FitClassifier, bayes, boosting, forest, linear, logit_boost, mlp, neighbours, ripper, smo,
};
use crate::papers::ensemble::Vote;
use crate::papers::network::{Architecture, convolutional, recurrent, shallow};
use crate::papers::representation::{Method, Scheme, Source};
use crate::papers::selection::{self, Select};
use crate::papers::transformation::Transformation;

pub struct Entry {
    pub name: &'static str,
    pub role: Role,
    pub settings: &'static [Setting],
}

#[derive(Clone, Copy)]
pub enum Role {
    Source(Source),
    Recipe,
    Selection(Select),
    Oversample,
    Transformation(Transformation),
    Classifier(FitClassifier),
    Adapted(FitAdapted),
    Network(Architecture),
    Vote(Vote),
    TwoPhase,
}

impl Role {
    /// The heading under which `list` shows it.
    pub fn group(self) -> &'static str {
        match self {
            Self::Source(Source::Encoder) | Self::Recipe => "encoder",
            Self::Source(_) => "representation",
            Self::Selection(_) | Self::Oversample => "selection",
            Self::Transformation(_) => "transformation",
            Self::Classifier(_) => "classifier",
            Self::Adapted(_) => "adapted",
            Self::Network(_) => "network",
            Self::Vote(_) | Self::TwoPhase => "ensemble",
        }
    }
}

const fn entry(name: &'static str, role: Role, settings: &'static [Setting]) -> Entry {
    Entry { name, role, settings }
}

const fn classifier(name: &'static str, fit: FitClassifier, settings: &'static [Setting]) -> Entry {
    entry(name, Role::Classifier(fit), settings)
}

const fn network(name: &'static str, architecture: Architecture) -> Entry {
    entry(name, Role::Network(architecture), NETWORK)
}

const fn word_vectors(name: &'static str, method: Method) -> Entry {
    entry(name, Role::Source(Source::Words(method)), WORD_VECTORS)
}

const fn encoder(model: &'static str) -> [Setting; 4] {
    [Setting::text("model", model), epochs(3), Setting::real("rate", 5e-5, 1e-6, 1e-3), batch(16)]
}

const fn epochs(default: u32) -> Setting {
    Setting::whole("epochs", default, 1, 500)
}

const fn batch(default: u32) -> Setting {
    Setting::whole("batch", default, 1, 512)
}

const fn trees(default: u32) -> Setting {
    Setting::whole("trees", default, 1, 500)
}

const fn depth(default: u32) -> Setting {
    Setting::whole("depth", default, 1, 1000)
}

const fn rate(default: f64) -> Setting {
    Setting::real("rate", default, 1e-4, 1.0)
}

const fn nearest(default: u32) -> Setting {
    Setting::whole("k", default, 1, 50)
}

const ENCODER: Role = Role::Source(Source::Encoder);
const C: Setting = Setting::real("c", 1.0, 1e-3, 1e3);
const LAMBDA: Setting = Setting::real("lambda", 1.0, 0.01, 100.0);
const ROUNDS: Setting = Setting::whole("rounds", 200, 1, 1000);
const MLP: &[Setting] = &[epochs(200), rate(0.1), batch(32), Setting::whole("patience", 25, 1, 100)];
const WORD_VECTORS: &[Setting] =
    &[Setting::text("vectors", ""), Setting::whole("size", 64, 8, 300), epochs(20)];
const NETWORK: &[Setting] = &[
    epochs(12),
    rate(0.005),
    batch(32),
    Setting::whole("width", 46, 4, 512),
    Setting::real("dropout", 0.2, 0.0, 0.9),
    Setting::whole("length", 64, 4, 256),
];

pub static CATALOGUE: &[Entry] = &[
    entry("counts", Role::Source(Source::Terms(Scheme::Counts)), &[]),
    entry("tfidf", Role::Source(Source::Terms(Scheme::TfIdf)), &[]),
    entry(
        "bm25",
        Role::Source(Source::Terms(Scheme::Bm25)),
        &[Setting::real("k", 1.5, 0.0, 5.0), Setting::real("b", 0.75, 0.0, 1.0)],
    ),
    word_vectors("word2vec", Method::Word2vec),
    word_vectors("fasttext", Method::Fasttext),
    word_vectors("glove", Method::Glove),
    entry("bert", ENCODER, &encoder("google-bert/bert-base-uncased")),
    entry("mbert", ENCODER, &encoder("google-bert/bert-base-multilingual-cased")),
    entry("berturk", ENCODER, &encoder("dbmdz/bert-base-turkish-cased")),
    entry("distilbert", ENCODER, &encoder("distilbert/distilbert-base-uncased")),
    entry("roberta", ENCODER, &encoder("FacebookAI/roberta-base")),
    entry("sbert", ENCODER, &encoder("sentence-transformers/all-MiniLM-L6-v2")),
    entry("use", ENCODER, &encoder("sentence-transformers/distiluse-base-multilingual-cased-v2")),
    entry(
        "reqlens",
        Role::Recipe,
        &[Setting::real("c", 10.0, 0.01, 1e3), Setting::real("balance", 1.0, 0.0, 1.0)],
    ),
    entry("cfs", Role::Selection(selection::correlation_based), &[]),
    entry("gain-ratio", Role::Selection(selection::gain_ratio), &[]),
    entry("oversample", Role::Oversample, &[]),
    entry("br", Role::Transformation(Transformation::Relevance), &[]),
    entry("lp", Role::Transformation(Transformation::Powerset), &[]),
    entry("cc", Role::Transformation(Transformation::Chain), &[]),
    classifier("lr", linear::logistic, &[C]),
    classifier("multiclass", linear::one_against_rest, &[C]),
    classifier("svm", linear::support_vectors, &[C]),
    classifier("smo", smo::fit, &[C, Setting::real("gamma", 0.0, 0.0, 2.0)]),
    classifier("nb", bayes::gaussian, &[Setting::real("smoothing", 1e-9, 1e-10, 1.0)]),
    classifier("mnb", bayes::multinomial, &[Setting::real("alpha", 1.0, 1e-3, 10.0)]),
    classifier("knn", neighbours::fit, &[nearest(5)]),
    classifier("dt", forest::decision_tree, &[depth(1000)]),
    classifier("j48", forest::c45, &[depth(1000)]),
    classifier("rf", forest::random_forest, &[trees(100), depth(1000)]),
    classifier("et", forest::extra_trees, &[trees(100), depth(1000)]),
    classifier("bagging", forest::bagging, &[trees(10), depth(1000)]),
    classifier("adaboost", boosting::adaptive, &[trees(50), depth(1), rate(1.0)]),
    classifier("gb", boosting::gradient, &[trees(100), depth(3), rate(0.1)]),
    classifier("xgboost", boosting::extreme, &[trees(100), depth(6), rate(0.3), LAMBDA]),
    classifier("simple-logistic", logit_boost::simple_logistic, &[ROUNDS]),
    classifier("lmt", logit_boost::model_tree, &[ROUNDS, depth(4)]),
    classifier("jrip", ripper::fit, &[Setting::whole("passes", 2, 0, 5)]),
    classifier("mlp", mlp::small, MLP),
    classifier("mlp-large", mlp::large, MLP),
    entry("mlknn", Role::Adapted(adapted::ml_knn), &[nearest(10), Setting::real("s", 1.0, 0.01, 10.0)]),
    entry("brknn-a", Role::Adapted(adapted::br_knn_a), &[nearest(10)]),
    entry("brknn-b", Role::Adapted(adapted::br_knn_b), &[nearest(10)]),
    entry(
        "mlaram",
        Role::Adapted(adapted::ml_aram),
        &[Setting::real("vigilance", 0.99, 0.8, 1.0), Setting::real("threshold", 0.02, 1e-3, 0.5)],
    ),
    entry("mltsvm", Role::Adapted(adapted::twin_svm), &[C, LAMBDA]),
    network("cnn", convolutional::cnn),
    network("textcnn", convolutional::text_cnn),
    network("dpcnn", convolutional::deep_pyramid),
    network("vdcnn", convolutional::very_deep),
    network("attentive-conv", convolutional::attentive),
    network("lstm", recurrent::lstm),
    network("bilstm", recurrent::bilstm),
    network("gru", recurrent::gru),
    network("bigru", recurrent::bigru),
    network("textrnn", recurrent::text_rnn),
    network("textrcnn", recurrent::text_rcnn),
    network("drnn", recurrent::disconnected),
    network("fasttext-net", shallow::fasttext),
    network("region-embedding", shallow::region_embedding),
    entry("mean", Role::Vote(Vote::Mean), &[]),
    entry("accuracy-vote", Role::Vote(Vote::Accuracy), &[]),
    entry("class-vote", Role::Vote(Vote::ClassAccuracy), &[]),
    entry("two-phase", Role::TwoPhase, &[Setting::text("functional", "")]),
];
