"""Rank pairs of works by how unlikely their likeness is in this class.

Right answers to a short question are alike by nature, so a shared answer counts by how rare it is.
Each question gives a likelihood ratio of "one came from the other" against "written apart". A pair
is listed where their product is large beside the number of pairs that there are.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

Work = Mapping[str, frozenset[str]]
"""The forms of the lines of each answer, by question, without those of the template."""

_CHANCE_OF_TAKING = 0.8
"""The chance that someone who copies a work copies any one answer of it."""
_ALIKE = 0.6
"""The share of their lines that two answers must have in common."""
_LEAST_RATIO, _RATIO_PER_PAIR = 10_000, 0.2
"""The more pairs a class has, the rarer a likeness must be. Chance then lists about one pair."""
_LARGEST_GROUP = 25
"""A line that more people than this share is too common to make two of them worth comparing."""


@dataclass(frozen=True)
class Pair:
    """Two works by their places in the list, with the questions in which they are alike."""

    first: int
    second: int
    evidence: float
    """The logarithm of the likelihood ratio."""
    questions: tuple[str, ...]


def similar_pairs(works: Sequence[Work]) -> list[Pair]:
    """The pairs that chance does not explain, the strongest first."""
    lines = Counter((q, form) for work in works for q, forms in work.items() for form in forms)
    others = max(1, len(works) - 1)

    def weigh(first: int, second: int) -> Pair:
        evidence, alike = 0.0, []
        for question in (q for q in works[first] if works[first][q] and works[second].get(q)):
            mine, theirs = works[first][question], works[second][question]
            ratio = 1 - _CHANCE_OF_TAKING
            if len(shared := mine & theirs) >= _ALIKE * len(mine | theirs):
                # Only its rarest line counts, as the lines of one answer come together.
                ratio += (
                    _CHANCE_OF_TAKING * others / (min(lines[question, form] for form in shared) - 1)
                )
                alike.append(question)
            evidence += math.log(ratio)
        return Pair(first, second, evidence, tuple(alike))

    least = math.log(max(_LEAST_RATIO, _RATIO_PER_PAIR * len(works) * others / 2))
    pairs = (weigh(*pair) for pair in {*_worth_weighing(works, lines)})
    return sorted(
        (p for p in pairs if p.evidence > least), key=lambda p: (-p.evidence, p.first, p.second)
    )


def _worth_weighing(
    works: Sequence[Work], lines: Counter[tuple[str, str]]
) -> Iterator[tuple[int, int]]:
    """The pairs that share a rare line or a rare run of answers. Weighing all would be too slow."""
    groups = defaultdict(list)
    for place, work in enumerate(works):
        shared = (
            [(lines[q, form], q, form) for form in forms if lines[q, form] > 1]
            for q, forms in work.items()
        )
        rarest = [min(found) for found in shared if found]
        for length in (1, 2, 3, 5):
            for start in range(len(rarest) - length + 1):
                groups[tuple(rarest[start : start + length])].append(place)
    for group in groups.values():
        if len(group) <= _LARGEST_GROUP:
            yield from combinations(group, 2)
