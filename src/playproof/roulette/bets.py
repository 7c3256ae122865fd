"""Every inside, outside and call bet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from playproof.base.errors import InputError, unknown_name
from playproof.roulette.layouts import EUROPEAN, PAYOUT, RED, Layout

Chip = frozenset[str]  # the numbers that one chip covers


def _chip(numbers: Iterable[object]) -> Chip:
    return frozenset(map(str, numbers))


EVEN_MONEY = {
    "odd": _chip(range(1, 37, 2)),
    "even": _chip(range(2, 37, 2)),
    "red": RED,
    "black": _chip(range(1, 37)) - RED,
    "1-18": _chip(range(1, 19)),
    "19-36": _chip(range(19, 37)),
}
TWO_TO_ONE = {f"column{first}": _chip(range(first, 37, 3)) for first in (1, 2, 3)} | {
    f"{first}-{first + 11}": _chip(range(first, first + 12)) for first in (1, 13, 25)
}
FAMILIES = ("straight", "even", "dozens", "all")

_ZERO_CHIPS = {
    "European": "0/1 0/2 0/3 0/1/2 0/2/3 0/1/2/3",
    "American": "0/00 0/1 0/2 00/2 00/3 0/1/2 0/00/2 00/2/3 0/00/1/2/3",
}
_FRENCH_CALLS = {
    "voisins": "0/2/3 0/2/3 4/7 12/15 18/21 19/22 32/35 25/26/28/29 25/26/28/29",
    "tiers": "5/8 10/11 13/16 23/24 27/30 33/36",
    "orphelins": "1 6/9 14/17 17/20 31/34",
    "orphelins-plein": "1 6 9 14 17 20 31 34",
    "jeu-zero": "0/3 12/15 26 32/35",
}
_OTHER_NAMES = {"low": "1-18", "high": "19-36", "dozen1": "1-12", "dozen2": "13-24", "dozen3": "25-36", "zero": "0"}


@dataclass(frozen=True)
class Bet:
    """A stake is divided equally among the chips."""

    name: str
    chips: tuple[Chip, ...]

    @property
    def numbers(self) -> Chip:
        return frozenset().union(*self.chips)

    @property
    def even_money(self) -> bool:
        return len(self.chips[0]) == 18

    def returned(self, number: str) -> Fraction:
        """What comes back for each unit staked, the stake included. Rounding down is what makes the top line pay 6."""
        return Fraction(sum(PAYOUT // len(chip) for chip in self.chips if number in chip), len(self.chips))


@cache
def all_bets(layout: Layout) -> dict[str, Bet]:
    bets: dict[str, tuple[Chip, ...]] = {name: (chip,) for name, chip in (EVEN_MONEY | TWO_TO_ONE).items()}
    for chip in _inside_chips(layout):
        bets["/".join(number for number in layout.in_table_order if number in chip)] = (chip,)
    if layout == EUROPEAN:
        bets |= {name: _chips(text) for name, text in _FRENCH_CALLS.items()}
    for digit in "0123456789":
        bets[f"finale{digit}"] = tuple(_chip([number]) for number in layout.numbers if number.endswith(digit))
    return {name: Bet(name, chips) for name, chips in bets.items()}


def family(name: str, layout: Layout) -> tuple[Bet, ...]:
    """An agent's choices. Any mix of bets can be made from single numbers, so `all` needs no more."""
    names = {"straight": layout.numbers, "even": EVEN_MONEY, "dozens": TWO_TO_ONE, "all": layout.numbers}
    if name not in names:
        raise unknown_name("family of bets", name, FAMILIES)
    return tuple(all_bets(layout)[bet] for bet in names[name])


@cache
def bet_named(text: str, layout: Layout) -> Bet:
    """A bet by name (`red`, `voisins`), by its numbers (`17/20`, `25-36`) or with neighbours (`17~2`)."""
    bets = all_bets(layout)
    name = re.sub(r"\s", "", text.lower()).replace("\N{EN DASH}", "-")
    by_letters = {known.replace("-", ""): known for known in bets if known[0].isalpha()} | _OTHER_NAMES
    name = by_letters.get(re.sub("[-_]", "", name), name)
    if name in bets:
        return bets[name]
    if name.replace("jeuzero", "jeu-zero") in _FRENCH_CALLS:
        raise InputError(f"The bet {text!r} exists only on the European wheel. Choose another bet or layout.")
    if not re.fullmatch(r"[0-9]{1,2}(~[0-9]|([-/][0-9]{1,2})*)", name):
        raise unknown_name("bet", text, [*EVEN_MONEY, *TWO_TO_ONE, *by_letters.values()])
    centre, _, reach = name.partition("~")
    numbers = re.split("[-/]", centre)
    if missing := [number for number in numbers if number not in layout.pockets]:
        raise InputError(f"The bet {text!r}: {missing[0]} is not on the {layout.name} wheel. Check it, or --layout.")
    if reach:
        around = range(layout.pockets[centre] - int(reach), layout.pockets[centre] + int(reach) + 1)
        return Bet(name, tuple(_chip([layout.numbers[pocket % layout.size]]) for pocket in around))
    readings = [_chip(numbers)]
    if "-" in name and len(numbers) == 2:  # 1-3 is a street and 1-4 is a split; only 0-2 and 0-3 could be either
        readings.append(_chip(range(int(numbers[0]), int(numbers[1]) + 1)))
    for chip in readings:
        if found := next((bet for bet in bets.values() if bet.chips == (chip,)), None):
            return found
    raise InputError(
        f"The bet {text!r} has no place on the {layout.name} table. "
        "Give numbers that touch, such as 17/20, 1/2/4/5, 1-3, 1-6 or 25-36."
    )


def _inside_chips(layout: Layout) -> Iterator[Chip]:
    yield from (_chip([number]) for number in layout.numbers)
    yield from _chips(_ZERO_CHIPS[layout.name])
    for first in range(1, 37):
        shapes: list[tuple[int, ...]] = [(0, 3)]
        if first % 3:
            shapes += [(0, 1), (0, 1, 3, 4)]
        if first % 3 == 1:
            shapes += [(0, 1, 2), (0, 1, 2, 3, 4, 5)]
        yield from (_chip(first + step for step in shape) for shape in shapes if first + shape[-1] <= 36)


def _chips(text: str) -> tuple[Chip, ...]:
    return tuple(_chip(chip.split("/")) for chip in text.split())
