"""Checks reqlens-lab against scikit-learn on the same folds, and compares their speed."""

# mypy: disable-error-code="import-untyped"
import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn import ensemble, metrics, naive_bayes, svm
from sklearn.base import BaseEstimator, clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

EXACT = 1e-6
F1_POINTS = 0.02
LEAST_SPEED_UP = 2.0
# Trees break ties at random, which alone moves a single run by 2 points.
SEEDS = range(3)

DENSE = FunctionTransformer(lambda x: x.toarray())
CLASSIFIERS = {
    "lr": LogisticRegression(),
    "multiclass": OneVsRestClassifier(LogisticRegression()),
    "svm": svm.LinearSVC(random_state=0),
    "smo": svm.SVC(kernel="linear"),
    "smo(gamma=1)": svm.SVC(gamma=1),
    "nb": make_pipeline(DENSE, naive_bayes.GaussianNB()),
    "mnb": naive_bayes.MultinomialNB(),
    "knn": KNeighborsClassifier(metric="cosine"),
    "dt": DecisionTreeClassifier(random_state=0),
    "rf": ensemble.RandomForestClassifier(random_state=0),
    "et": ensemble.ExtraTreesClassifier(random_state=0),
    "bagging": ensemble.BaggingClassifier(random_state=0),
    "adaboost": ensemble.AdaBoostClassifier(random_state=0),
    "gb(trees=30)": ensemble.GradientBoostingClassifier(n_estimators=30, random_state=0),
}

# A line of the report, and whether it passes.
Check = tuple[str, bool]


@dataclass
class Run:
    """One `reqlens-lab evaluate`."""

    texts: list[str]
    # Each row's set of labels, as one class.
    classes: list[str]
    labels: list[str]
    measures: dict[str, float]
    folds: list[dict[str, list[int]]]
    predictions: list[dict[str, Any]]
    cpu_seconds: float

    def predict_with(self, features: BaseEstimator, classifier: BaseEstimator) -> list[str]:
        """scikit-learn's predictions on the same folds."""
        predicted: list[str] = []
        for fold in self.folds:
            model = clone(make_pipeline(features, classifier))
            model.fit([self.texts[r] for r in fold["train"]], [self.classes[r] for r in fold["train"]])
            predicted.extend(model.predict([self.texts[r] for r in fold["test"]]))
        return predicted

    def f1(self, predicted: list[str], average: str) -> float:
        flags = MultiLabelBinarizer(classes=self.labels).fit_transform
        truth = [self.classes[row["row"]].split("|") for row in self.predictions]
        sets = [labels.split("|") for labels in predicted]
        return float(metrics.f1_score(flags(truth), flags(sets), average=average, zero_division=0))


@dataclass
class Lab:
    program: Path
    data: Path

    def call(self, command: str, data: str, *options: str) -> str:
        arguments = [str(self.program), command, "--data", str(self.data / f"{data}.jsonl"), *options]
        return subprocess.check_output(arguments, env=os.environ | {"RAYON_NUM_THREADS": "1"}, text=True)

    def rows(self, data: str) -> list[dict[str, Any]]:
        with (self.data / f"{data}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def evaluate(self, pipeline: str, data: str, seed: int = 0) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            path, before = Path(folder, "predictions.json"), os.times()
            options = ["--pipeline", pipeline, "--format", "json", "--predictions", str(path)]
            measures = json.loads(self.call("evaluate", data, "--seed", str(seed), *options))["measures"]
            after, written = os.times(), json.loads(path.read_text(encoding="utf-8"))
        seconds = after.children_user + after.children_system - before.children_user - before.children_system
        rows = self.rows(data)
        texts, classes = [row["text"] for row in rows], ["|".join(sorted(row["labels"])) for row in rows]
        return Run(texts, classes, measures=measures, cpu_seconds=seconds, **written)


class Bm25(BaseEstimator):  # type: ignore[misc]
    """Okapi BM25 with k = 1.5 and b = 0.75, kept sparse."""

    def fit(self, texts: list[str], _: object = None) -> "Bm25":
        self.counter_ = CountVectorizer()
        counts = self.counter_.fit_transform(texts)
        holders = np.bincount(counts.indices)
        self.rarity_ = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
        self.mean_length_ = counts.sum() / len(texts)
        return self

    def transform(self, texts: list[str]) -> Any:
        x = self.counter_.transform(texts).astype(float)
        damping = 1.5 * (0.25 + 0.75 * np.asarray(x.sum(axis=1)).ravel() / self.mean_length_)
        x.data *= 2.5 * self.rarity_[x.indices] / (x.data + np.repeat(damping, np.diff(x.indptr)))
        return x


def expected_measures(run: Run) -> dict[str, float]:
    flags = MultiLabelBinarizer(classes=range(len(run.labels))).fit_transform
    truth, predicted = (flags([row[side] for row in run.predictions]) for side in ("truth", "predicted"))
    scores = np.array([row["scores"] for row in run.predictions])
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "auc": metrics.roc_auc_score(truth, scores),
        "mcc": metrics.matthews_corrcoef(truth.argmax(1), predicted.argmax(1)),
        "kappa": metrics.cohen_kappa_score(truth.argmax(1), predicted.argmax(1)),
        "example_accuracy": metrics.jaccard_score(truth, predicted, average="samples"),
        "hamming_loss": metrics.hamming_loss(truth, predicted),
        "one_error": 1 - truth[np.arange(len(truth)), scores.argmax(1)].mean(),
        "coverage": metrics.coverage_error(truth, scores),
        "ranking_loss": metrics.label_ranking_loss(truth, scores),
        "average_precision": metrics.label_ranking_average_precision_score(truth, scores),
    }
    for name in ("macro", "micro", "weighted", "example"):
        average = "samples" if name == "example" else name
        values = metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)
        expected |= {f"{name}_precision": values[0], f"{name}_recall": values[1], f"{name}_f1": values[2]}
    return expected


def check_measures(lab: Lab) -> Iterator[Check]:
    # The neighbours' scores have ties, which the ranking measures must treat alike.
    runs = [("tfidf+svm", "promise"), ("bm25+br+lr", "mlr-promise"), ("bm25+brknn-b", "mlr-promise")]
    for pipeline, data in runs:
        run = lab.evaluate(pipeline, data)
        expected = expected_measures(run)
        gap = max(abs(value - expected[name]) for name, value in run.measures.items())
        yield f"{len(run.measures)} measures of {pipeline}: largest gap {gap:.1e}", gap <= EXACT


def check_features(lab: Lab) -> Iterator[Check]:
    texts = [row["text"] for row in lab.rows("promise")]
    for name, features, tolerance in [("tfidf", TfidfVectorizer(), EXACT), ("bm25", Bm25(), 10 * EXACT)]:
        gaps = features.fit(texts).transform(texts).toarray()
        for row, line in enumerate(lab.call("features", "promise", "--representation", name).splitlines()):
            for column, value in json.loads(line):
                gaps[row, column] -= value
        yield f"{name}: largest gap {abs(gaps).max():.1e}", abs(gaps).max() <= tolerance


def check_classifiers(lab: Lab) -> Iterator[Check]:
    for name, classifier in CLASSIFIERS.items():
        runs = [lab.evaluate(f"tfidf+{name}", "promise", seed) for seed in SEEDS]
        ours = mean(run.measures["weighted_f1"] for run in runs)
        theirs = mean(run.f1(run.predict_with(TfidfVectorizer(), classifier), "weighted") for run in runs)
        yield (
            f"tfidf+{name}: weighted F1 {ours:.3f}, scikit-learn {theirs:.3f}",
            abs(ours - theirs) <= F1_POINTS,
        )


def check_speed(lab: Lab) -> Iterator[Check]:
    run, start = lab.evaluate("bm25+lp+lr", "mlr-ehr-multi"), time.process_time()
    predicted = run.predict_with(Bm25(), LogisticRegression())
    seconds, ours, theirs = time.process_time() - start, run.measures["macro_f1"], run.f1(predicted, "macro")
    yield f"bm25+lp+lr: macro F1 {ours:.3f}, scikit-learn {theirs:.3f}", abs(ours - theirs) <= F1_POINTS
    ratio = seconds / run.cpu_seconds
    yield (
        f"{run.cpu_seconds:.1f} s of CPU, scikit-learn {seconds:.1f} s: {ratio:.1f}x",
        ratio >= LEAST_SPEED_UP,
    )


CHECKS: dict[str, Callable[[Lab], Iterator[Check]]] = {
    "measures": check_measures,
    "features": check_features,
    "classifiers": check_classifiers,
    "speed": check_speed,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", type=Path, default=Path("target/release/reqlens-lab"))
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    arguments = parser.parse_args()
    # scikit-learn warns of every class with few rows.
    warnings.simplefilter("ignore", UserWarning)
    failed = False
    with threadpool_limits(1):
        for name in arguments.only:
            for line, passed in CHECKS[name](Lab(arguments.lab, arguments.data)):
                print("ok  " if passed else "FAIL", line, flush=True)
                failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
