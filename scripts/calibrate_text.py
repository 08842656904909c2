"""Fits the text coefficients: how another tokenizer's count follows from tiktoken's and the characters.

    python scripts/calibrate_text.py RECORDINGS

The texts come from a folder of recordings, which should include Chinese. The teacher is ctok, a
reconstruction of Claude's two tokenizers that needs Python 3.12.
"""

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path

import ctok
import numpy as np
from fitting import fit, save_coefficients, summary
from recordings import is_chinese, read_folder

from ctxlint.providers.text_tokens import TERMS, text_terms

PER_FILE, LONGEST = 25, 3000


def sample_texts(folder: Path) -> list[str]:
    """A few texts from each file, and more of the rarer Chinese ones."""
    rng, sample = random.Random(0), []
    for recording in read_folder(folder):
        blocks = (block for thread in recording.threads for block in thread.calls[-1].blocks())
        texts = sorted({block.text[:LONGEST] for block in blocks if len(block.text) > 40})
        chinese = [text for text in texts if is_chinese(text)]
        for group, limit in ((texts, PER_FILE), (chinese, 3 * PER_FILE)):
            sample += rng.sample(group, min(limit, len(group)))
    return sample


def claude(version: str) -> Callable[[str], int]:
    framing = ctok.token_count("a", version) - 1
    return lambda text: ctok.token_count(text, version) - framing


def main(folder: Path) -> None:
    teachers = {"claude": claude("3.0"), "claude-new": claude("4.8")}
    texts = sample_texts(folder)
    terms = [dict(zip(TERMS, text_terms(text, "o200k_base"), strict=True)) for text in texts]
    chinese = np.array([is_chinese(text) for text in texts])
    fitted = {}
    for name, teacher in teachers.items():
        truth = np.array([teacher(text) for text in texts], dtype=float)
        fitted[name] = fit(
            terms, truth, dict.fromkeys(terms[0], 0) | {"tokens": 1}, np.sqrt(truth), signed=terms[0]
        )
        estimates = np.array([sum(fitted[name][key] * row[key] for key in row) for row in terms])
        errors = estimates / truth - 1
        print(name, json.dumps(fitted[name]))
        print(f"  all {summary(errors)}; Chinese {summary(errors[chinese])}")
    save_coefficients("text", fitted)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
