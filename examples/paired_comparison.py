"""A paired comparison of anything: here, three ways to pack boxes into bins.

Let every contestant meet the same cases, score each case, and state the lowest and highest score there could be.
"""

import random

from playproof.judge import Measure, compare

CAPACITY = 100


def first_fit(boxes):
    """The share of the bins' room that is filled, when each box goes into the first bin that can take it."""
    bins = []
    for box in boxes:
        place = next((place for place, load in enumerate(bins) if load + box <= CAPACITY), None)
        if place is None:
            bins.append(box)
        else:
            bins[place] += box
    return sum(bins) / (CAPACITY * len(bins))


cases = [random.Random(seed).choices(range(10, 70), k=40) for seed in range(300)]
scores = {
    "largest first": [first_fit(sorted(boxes, reverse=True)) for boxes in cases],
    "as they come": [first_fit(boxes) for boxes in cases],
    "last first": [first_fit(reversed(boxes)) for boxes in cases],  # no better or worse than as they come
}
result = compare(scores, Measure("room filled", 0, 1, percent=True, sample="cases"))
for pair in result.pairs:
    print(result.sentence(pair))
