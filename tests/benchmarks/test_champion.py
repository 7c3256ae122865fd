from benchmarks.spire import advised, whole_agent
from benchmarks.spire.champion import KINDS, calibration
from playproof.spire.arena.contestants import load_contestants
from playproof.spire.arena.match import Rules, play_match
from playproof.spire.run.state import Phase


def test_calibration_counts_each_floor_in_the_fifth_of_its_chance():
    table = calibration([True, False, False], [[0.1, 0.9, 1.0], [0.1, 0.1], [0.1, 0.8]])
    assert [row[:5] for row in table.rows] == [
        ["0-20%", "4", "3", "10.0%", "25.0%"],
        ["80-100%", "3", "2", "90.0%", "66.7%"],
    ]


def test_the_ablation_runs_from_the_whole_agent_to_the_rules_and_leaves_no_decision_out():
    rules, players = (
        Rules(ascension=20, acts=1, search="fast"),
        {"champion+policy=champion": (), "rule-of-thumb": Phase},
    )
    match = play_match(load_contestants(list(players), rules.character), range(6), rules, jobs=1)
    for name in players:
        played = whole_agent.play_block({name: frozenset(players[name])}, rules, name, range(6))
        assert played["floor"] == match.results.column("floor")[name]
    *kinds, _ = KINDS.values()
    assert sorted(phase.name for kind in kinds for phase in kind) == sorted({one.name for one in Phase} - {"OVER"})


def test_following_the_advice_differs_from_the_champion_only_by_the_experts_weight(monkeypatch):
    rules, players = Rules(ascension=20, acts=1, search="fast"), {"alone": frozenset(), "advised": advised.BLENDED}

    def chances(name):
        return whole_agent.play_block(players, rules, name, range(4), advised.Follower)["chances"]

    assert chances("advised") != chances("alone")
    monkeypatch.setattr("playproof.spire.advice.blend.EXPERTS_WEIGHT", 0)
    assert chances("advised") == chances("alone")
