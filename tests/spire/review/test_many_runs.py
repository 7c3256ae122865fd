from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.history.filters import Filters
from playproof.spire.history.importing import import_runs
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.picks import load_engine
from playproof.spire.review.habits import habits
from playproof.spire.review.json_output import review_json
from playproof.spire.review.judgements import Judgement, Kind, ScoredOption
from playproof.spire.review.lessons import _habit_lessons
from playproof.spire.review.report import review_report
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.review.reviewing import review_sequel_runs
from playproof.spire.review.scope import Scope
from playproof.spire.review.standing import standing_of
from playproof.spire.review.terminal import summary
from playproof.spire.run.options import PickCard
from playproof.spire.run.state import Phase
from tests.spire.history.made_up import deck, offer
from tests.spire.sequel import made_up as sequel

WON, LOST, ABANDONED = {"victory": True}, {}, {"killed_by": None}
SLICE = {"card_choices": [offer(1, "Slice", ["Blur"])], "master_deck": deck("Slice")}


def test_streaks_follow_time_and_an_abandoned_run_breaks_one(reviewed):
    found = review_json(reviewed(WON, WON, WON, ABANDONED, WON, WON, LOST, LOST))
    assert found["streaks"] == {"longest_wins": 3, "longest_losses": 2, "current": -2}
    assert (found["wins"], found["runs"], found["abandoned"], found["killers"]) == (5, 8, 1, {"Chosen": 2})


def test_win_rates_are_split_by_ascension_and_by_month_in_utc(reviewed):
    december = 1_701_388_800
    runs = [WON | {"timestamp": december - 1}, {"timestamp": december, "ascension_level": 5}, {"timestamp": 2**60}]
    rates = review_json(reviewed(*runs))["win_rates"]
    won = {by: {name: (one["wins"], one["runs"]) for name, one in rates[by].items()} for by in rates}
    assert won["month"] == {"2023-11": (1, 1), "2023-12": (0, 1), "no date": (0, 1)}
    assert (won["ascension"], won["character"]) == ({"0": (1, 2), "5": (0, 1)}, {"THE_SILENT": (1, 3)})


def test_a_restart_at_neow_is_not_the_latest_run(reviewed):
    assert reviewed({"floors": 7}, ABANDONED | {"floors": 0}).latest.run.floor == 7


def test_a_card_counts_once_for_each_offer_and_once_for_each_run(reviewed):
    reopened = [offer(1, "SKIP", ["Slice", "Blur"]), offer(1, "Slice", ["Blur"]), offer(2, "Slice+1", ["Dash"])]
    twice = {"card_choices": reopened, "master_deck": deck("Slice", "Slice+1")}
    ledger = reviewed(WON | twice, SLICE, {"card_choices": [offer(1)]}).ledger
    counts = [
        ledger.tally(f"{what}/card/THE_SILENT/{card}") for card in ("Slice", "Blur") for what in ("taken", "held")
    ]
    assert [(one.amount, one.out_of) for one in counts] == [(3, 4), (1, 2), (0, 3), (0, 0)]


@pytest.mark.parametrize(("runs", "settled"), [(3, False), (20, True)])
def test_a_habit_is_settled_only_by_enough_offers(reviewed, runs, settled):
    found = {one.id: one for one in reviewed(*runs * [SLICE], engine="skip").habits[Character.SILENT]}
    assert {card: (one.offers, one.taken, one.expected, one.settled) for card, one in found.items()} == {
        "Slice": (runs, runs, 0, settled),
        "SKIP": (runs, 0, runs, settled),
    }


def scored(card, score):
    return ScoredOption(PickCard(DeckCard(card)), score)


@pytest.mark.parametrize(("margins", "costly"), [(0.5, False), (2, True)])
def test_a_habit_of_close_calls_is_no_mistake(margins, costly):
    reviewer = Reviewer("champion", load_engine("champion", Character.SILENT))
    options = [scored("Blur", margins * reviewer.margin_at(0.5)), scored("Slice", 0)]
    found = habits(
        100 * [Judgement(1, Kind.CARD, options, options[1], reviewer, 0.5)], reviewer, str, from_stronger=True
    )
    assert [(one.id, one.gap, one.settled, one.costly) for one in found] == [
        ("Blur", -1, True, costly),
        ("Slice", 1, True, costly),
    ]


@pytest.fixture
def prefers_blur(monkeypatch):
    """The champion expects to win half of the runs, and 20 points more with Blur than with any other card."""

    def chances_after(_, decisions, *__):
        return [[0.7 if "Blur" in str(one) else 0.5 for one in options] + [0.5] for _, options in decisions]

    monkeypatch.setattr(RunModel, "chances_after", chances_after)


@pytest.mark.usefixtures("prefers_blur")
@pytest.mark.parametrize(
    ("endings", "blamed"),
    [(20 * [LOST], True), (20 * [WON], False), (6 * [WON] + 34 * [ABANDONED], False)],
    ids=["loses", "wins", "restarts"],
)
def test_only_an_engine_that_wins_more_than_the_player_says_too_often(reviewed, endings, blamed):
    review = reviewed(*(ending | SLICE | {"seed_played": ""} for ending in endings))
    said = " ".join(block for block in summary(review) if isinstance(block, str))
    assert [habit.settled for habit in review.habits[Character.SILENT]] == [True, True]
    assert ("Slice too often" in said, "too seldom" in said) == (blamed, blamed)


@pytest.mark.usefixtures("prefers_blur")
@pytest.mark.parametrize(("card", "named"), [("Slice", True), ("Adrenaline", False)])
def test_a_card_is_a_thing_to_work_on_only_if_the_experts_differ_as_the_engine_does(reviewed, card, named):
    """The player takes it from three offers in four. Experts seldom take Slice, and nearly always Adrenaline."""
    taken = {"card_choices": [offer(1, card, ["Blur"])], "master_deck": deck(card)}
    passed = {"card_choices": [offer(1, "Blur", [card])], "master_deck": deck("Blur")}
    review = reviewed(*(run | {"seed_played": "", "floors": 2} for run in 10 * [taken, taken, taken, passed]))
    assert next(habit for habit in review.habits[Character.SILENT] if habit.id == card).costly
    assert (f"As the Silent, choose {card} less often" in [one.title for one in _habit_lessons(Scope(review))]) == named


@pytest.mark.parametrize(
    ("ascensions", "trained", "can_tell"), [([0, 20], 5_000, True), ([0, 0], 5_000, False), ([0, 20], 50, False)]
)
def test_an_engine_can_tell_its_win_rate_only_in_games_that_it_has_learnt(reviewed, ascensions, trained, can_tell):
    review = reviewed({"ascension_level": 20, "floors": 2}, engine="skip")
    model = load_engine("champion", Character.SILENT).model
    model = replace(model, settings={"ascension": ascensions, "acts": [3, 4]}, data={"runs": {"THE_SILENT": trained}})
    standing = standing_of(RunModel(model), review.runs, {review.latest.run.id: review.latest.goal})
    assert (standing.engine is not None) == can_tell


def test_an_engines_win_rate_counts_its_best_blessing_at_neow(reviewed, monkeypatch):
    def chances_after(_, decisions, *__):
        return [[0.3 if view.phase is Phase.NEOW else 0.1 for _ in options] + [0.1] for view, options in decisions]

    monkeypatch.setattr(RunModel, "chances_after", chances_after)
    assert reviewed({"floors": 2}).standings[Character.SILENT].engine == pytest.approx(0.3)


def test_a_player_who_picks_as_people_do_seldom_has_a_settled_habit():
    reviewer, rng = Reviewer("human", load_engine("human", Character.SILENT)), np.random.default_rng(0)

    def choice():
        shares = rng.permutation([0.6, 0.3, 0.1])
        options = [scored(str(card), share) for card, share in zip(rng.permutation(30), shares, strict=False)]
        return Judgement(1, Kind.CARD, options, options[rng.choice(3, p=shares)], reviewer)

    players = (habits([choice() for _ in range(300)], reviewer, str, from_stronger=False) for _ in range(10))
    alarms = sum(any(habit.settled for habit in found) for found in players)
    assert alarms <= 1


def test_a_second_game_store_without_floors_still_gives_its_record(shared, tmp_path):
    import_runs([shared / "spire/runs-sts2"], tmp_path / "store", Filters(last=3), jobs=1)
    for table in (tmp_path / "store").glob("spire-2/*/runs.parquet"):
        pl.read_parquet(table).drop("logs").write_parquet(table)
        table.with_name("checksums.json").unlink()
    review = review_sequel_runs([tmp_path / "store"], Filters(), "even", lambda _, seen: [0] * len(seen.options))
    assert (len(review.runs), review.latest.run.floors, bool(review.latest.choices)) == (3, [], True)
    assert "Import it into a new one" in review_report(review, []).html()


def reviewed_sequel(folder, *runs):
    sequel.write(folder, *runs)
    return review_sequel_runs([folder], Filters(), "even", lambda _, seen: [0] * len(seen.options))


def test_a_co_op_run_shows_one_players_picks_even_if_both_are_one_character(tmp_path):
    run = sequel.run_file([sequel.floor("*A B C")], [sequel.floor("*D E F")], characters=("REGENT", "REGENT"))
    assert [choice.taken.name for choice in reviewed_sequel(tmp_path, run).latest.choices] == ["A"]


def test_co_op_runs_are_not_set_beside_the_solo_peers(tmp_path):
    floors = [sequel.floor("*A B C")]
    scope = Scope(reviewed_sequel(tmp_path, *sequel.played(10), sequel.run_file(floors, floors, start_time=1)))
    assert (len(scope.runs), scope.name) == (10, "solo A0 Regent runs")
