import numpy as np
import pytest
from scipy.stats import binom

from playproof.roulette.backtest import Trial, run_trial
from playproof.roulette.findings import play_verdict
from playproof.roulette.table import Table
from playproof.roulette.wheels import DealerWheel, FairWheel, simulate


class Generous(Table):
    def returns(self, bets):
        return 1.1 * super().returns(bets)


class PaysAnotherNumber(Table):
    """The kind of fault in the published study: two other numbers are paid as 28."""

    def returns(self, bets):
        paid_as = np.arange(37)
        paid_as[:2] = self.layout.pockets["28"]
        return super().returns(bets)[paid_as]


def outcome(spins, *players, **options):
    return run_trial(Trial(spins, **{"control_episodes": 2000} | options), players, jobs=1)


def test_the_published_bets_paid_correctly(study_spins):
    backtests = outcome(study_spins, "bet:28", "bet:25-36").backtests
    assert [(b.profit, b.wins, len(b.episodes.steps)) for b in backtests] == [(-23_250, 22, 100), (-3550, 47, 100)]


@pytest.mark.parametrize(("table", "bet"), [(PaysAnotherNumber(), "bet:28"), (Generous(), "bet:red")])
def test_the_control_exposes_a_mispaying_table(table, bet):
    result = outcome(simulate(FairWheel(), 100_000, "test", 0), bet, table=table)
    (backtest,) = result.backtests
    assert backtest.profit > 0
    assert not backtest.control.table_pays_correctly
    assert not result.beyond_luck(backtest)
    assert play_verdict(result).startswith("Trust none of these profits")


@pytest.mark.parametrize("zero_rule", ["lose", "partage", "prison"])
def test_no_system_beats_a_fair_wheel(zero_rule):
    players = ["martingale", "paroli", "fibonacci", "dalembert", "labouchere", "bet:voisins", "random"]
    result = outcome(simulate(FairWheel(), 500, "test", 0), *players, table=Table(zero_rule=zero_rule))
    assert not result.mispaid
    assert all(b.control.expected_profit < 0 and b.expected_edge < 0 for b in result.backtests)


def test_the_control_matches_the_binomial(spins_of):
    spins = spins_of("1 " * 14 + "2 " * 6)
    (backtest,) = outcome(spins, "bet:red", table=Table(stake=1), control_episodes=10_000).backtests
    control = backtest.control
    assert backtest.profit == 8
    assert control.luck == pytest.approx(binom.sf(13, 20, 18 / 37), abs=0.01)
    assert control.ahead == pytest.approx(binom.sf(40, 80, 18 / 37), abs=0.015)
    assert control.expected_profit == pytest.approx(-80 / 37)
    assert control.interval[0] < -80 / 37 < control.interval[1]
    assert control.ruin == 0


def test_a_real_edge_is_more_than_luck():
    result = outcome(simulate(DealerWheel(spread=8), 40_000, "test", 0), "counts", "oracle", "counts:all", "bet:17")
    assert [result.beyond_luck(backtest) for backtest in result.backtests] == [True, True, True, False]
    assert result.backtests[1].expected_edge == pytest.approx(0.795, abs=0.001)


@pytest.mark.parametrize(("spins", "starts"), [(3000, [2720, 2820, 2920]), (1000, [920]), (170, [0, 80, 160])])
def test_a_log_is_split_in_proportion_or_else_played_whole(spins, starts):
    assert Trial(simulate(FairWheel(), spins, "test", 0)).starts.tolist() == starts


def test_an_agent_never_bets_on_its_training_spins():
    (backtest,) = outcome(simulate(DealerWheel(spread=2), 500, "test", 0), "counts").backtests
    assert backtest.sat_out == 450
    assert not backtest.episodes.spins_bet[:5].any()
    assert backtest.episodes.spins_bet[5:].all()
