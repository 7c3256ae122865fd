import pytest


def test_the_starter_deck_never_loses_to_a_cultist(cli):
    assert cli("spire", "fight", "Cultist", "--fights", 10_000, "--jobs", 1, "--json").json["win_rate"] == 1


@pytest.mark.parametrize(("encounter", "perfect"), [("Cultist", 3.74), ("Jaw Worm", 6.03)])
def test_the_search_comes_near_perfect_play_and_does_not_beat_it(cli, encounter, perfect):
    """The bounds are solved by benchmarks/spire_perfect_play.py. To beat one, the search would have to peek."""
    result = cli("spire", "fight", encounter, "--ascension", 20, "--fights", 6000, "--jobs", 1, "--json").json
    assert perfect - 0.25 < result["mean_hp_lost"] < perfect + 0.5
