"""Whether `unsure` and the confidence can be trusted: python -m tests.benchmarks.trust UIUC 1200TEX [OTHERS...]

Models are trained on one part of each set, and judged on images that they never saw.
"""

import argparse
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

import texview
from texview.evaluation.protocols import plan_splits
from texview.models.fitting import fit_model
from texview.models.model import HeldOutScore

LEFT_OUT, DRAWS, BINS = 5, 5, 15


def trained_on(study, images):
    training = study.training_set(images, study.relations)
    classes = [study.dataset.classes[number] for number in training.classes]
    return fit_model(training, study.learner, classes, HeldOutScore(0, len(images), {}), None)


def judged(model, study, images):
    """By features alone: an image's size would give another data set away."""
    features = study.features
    rows = features.fullest.narrowed(model.descriptor).rows
    shares, doubts, _ = zip(*(model.judge(rows[features.rows_of(np.array([image]))]) for image in images), strict=True)
    return np.array(shares), np.array(doubts)


def measure_unsure(study, foreign, seed):
    random, rows = np.random.default_rng(seed), []
    halves = plan_splits(replace(study, splitting=study.splitting._replace(protocol="halves"))).splits
    for train, test in halves[:DRAWS]:
        new = np.isin(study.labels, random.choice(len(study.dataset.classes), LEFT_OUT, replace=False))
        model = trained_on(study, train[~new[train]])
        doubts = judged(model, study, test)[1]
        strangers = [np.mean(judged(model, other, range(len(other.labels)))[1] > 1) for other in foreign]
        rows.append(
            [
                roc_auc_score(new[test], doubts),
                *(np.mean(doubts[side] > 1) for side in (~new[test], new[test])),
                *strangers,
            ]
        )
    names = [
        "AUROC",
        "known images marked",
        "left-out classes marked",
        *(f"{other.dataset.root.name} marked" for other in foreign),
    ]
    for name, values in zip(names, np.transpose(rows), strict=True):
        print(f"{name}: {values.mean():.3f} (from {values.min():.3f} to {values.max():.3f})")


def measure_calibration(study):
    confidence, correct, marked = [], [], []
    for train, test in plan_splits(study).splits:
        shares, doubts = judged(trained_on(study, train), study, test)
        confidence += shares.max(axis=1).tolist()
        correct += (shares.argmax(axis=1) == study.labels[test]).tolist()
        marked += (doubts > 1).tolist()
    bins = (np.array(confidence) * BINS).astype(int).clip(max=BINS - 1)
    error = np.abs(np.bincount(bins, np.subtract(confidence, correct))).sum() / len(bins)
    print(
        f"{study.dataset.root.name}: expected calibration error {error:.3f}; known images marked {np.mean(marked):.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    first, *others = (texview.load_study(folder, texview.Options(seed=arguments.seed)) for folder in arguments.folders)
    measure_unsure(first, others, arguments.seed)
    measure_calibration(others[0])
