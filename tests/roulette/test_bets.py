from collections import Counter
from fractions import Fraction

import pytest

from playproof.base.errors import InputError
from playproof.roulette.bets import all_bets, bet_named
from playproof.roulette.layouts import AMERICAN, EUROPEAN, colour
from playproof.roulette.table import Table


@pytest.mark.parametrize(
    ("layout", "placements"),
    [
        (EUROPEAN, {1: 37, 2: 60, 3: 14, 4: 23, 6: 11, 12: 6, 18: 6}),
        (AMERICAN, {1: 38, 2: 62, 3: 15, 4: 22, 5: 1, 6: 11, 12: 6, 18: 6}),
    ],
)
def test_the_table_has_every_placement(layout, placements):
    assert Counter(len(bet.numbers) for bet in all_bets(layout).values() if len(bet.chips) == 1) == placements


@pytest.mark.parametrize("layout", [EUROPEAN, AMERICAN])
def test_colours_alternate_around_the_wheel(layout):
    colours = [colour(number) for number in layout.numbers]
    assert all(colours[pocket] != colours[pocket - 1] for pocket in range(layout.size))


@pytest.mark.parametrize(
    ("layout", "zero_rule", "usual", "even_money"),
    [
        (EUROPEAN, "lose", Fraction(1, 37), Fraction(1, 37)),
        (EUROPEAN, "partage", Fraction(1, 37), Fraction(1, 74)),
        (EUROPEAN, "prison", Fraction(1, 37), Fraction(19, 1369)),
        (AMERICAN, "lose", Fraction(2, 38), Fraction(2, 38)),
        (AMERICAN, "partage", Fraction(2, 38), Fraction(1, 38)),
        (AMERICAN, "prison", Fraction(2, 38), Fraction(2, 38) * Fraction(20, 38)),
    ],
)
def test_every_house_edge_is_exact(layout, zero_rule, usual, even_money):
    table = Table(layout=layout, zero_rule=zero_rule)
    neighbours = [bet_named(f"{number}~{reach}", layout) for number in layout.numbers for reach in (1, 2, 9)]
    for bet in [*all_bets(layout).values(), *neighbours]:
        edge = Fraction(3, 38) if bet.name == "0/00/1/2/3" else even_money if bet.even_money else usual
        assert -table.profits([bet]).mean() == pytest.approx(float(edge), abs=1e-12), bet.name
        paid = table.returns([bet]).mean() + table.imprisons([bet]).mean() * 18 / layout.size
        assert 1 - paid == pytest.approx(float(edge)), bet.name


def test_the_three_call_bets_divide_the_wheel():
    voisins, tiers, orphelins = (bet_named(name, EUROPEAN) for name in ("voisins", "tiers", "orphelins"))
    assert [len(bet.chips) for bet in (voisins, tiers, orphelins)] == [9, 6, 5]
    assert voisins.numbers == {*EUROPEAN.numbers[-9:], *EUROPEAN.numbers[:8]}
    assert tiers.numbers == set(EUROPEAN.numbers[11:23])
    assert orphelins.numbers == set(EUROPEAN.numbers) - voisins.numbers - tiers.numbers
    assert orphelins.returned("17") == Fraction(36, 5)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1-3", "1 2 3"),
        ("1-4", "1 4"),
        ("20/17", "17 20"),
        ("1-2-4-5", "1 2 4 5"),
        ("31-36", "31 32 33 34 35 36"),
        ("0~2", "3 26 0 32 15"),
        ("Finale 7", "7 17 27"),
        ("Jeu Zero", "0 3 12 15 26 32 35"),
        ("column-2", "2 5 8 11 14 17 20 23 26 29 32 35"),
    ],
)
def test_bets_are_named_as_players_name_them(text, numbers):
    assert bet_named(text, EUROPEAN).numbers == set(numbers.split())


@pytest.mark.parametrize(
    ("text", "layout", "cause"),
    [
        ("3/4", EUROPEAN, "has no place"),
        ("2-13", EUROPEAN, "has no place"),
        ("37", EUROPEAN, "not on the European"),
        ("00", EUROPEAN, "not on the European"),
        ("voisins", AMERICAN, "only on the European"),
        ("blak", EUROPEAN, "Did you mean 'black'"),
    ],
)
def test_an_impossible_bet_is_refused(text, layout, cause):
    with pytest.raises(InputError, match=cause):
        bet_named(text, layout)
