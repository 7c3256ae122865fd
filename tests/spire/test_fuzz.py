"""Real records with a few values changed: whatever reads them answers, or says what is wrong."""

import json
import random
from contextlib import suppress

import pytest

from playproof.base.console import json_text
from playproof.base.errors import InputError
from playproof.spire.advice.adviser import Adviser
from playproof.spire.combat.kernel.state import MAX_NUMBER
from playproof.spire.history.filters import Filters
from playproof.spire.live.listening import panel_for
from playproof.spire.live.pilot.pilot import Pilot
from playproof.spire.live.pilot.start import agent_for
from playproof.spire.protocol.messages import parse_message
from playproof.spire.protocol.rebuild.memory import Memory
from playproof.spire.protocol.rebuild.runs import SeenRun
from playproof.spire.review import json_output, terminal
from playproof.spire.review.reviewing import review_runs
from playproof.spire.verify.checking import verify
from playproof.spire.verify.findings import Findings
from playproof.spire.verify.states import check_state
from playproof.spire.verify.traces import check_trace
from tests.mutants import mutant
from tests.spire.protocol import captures

ROUNDS = 30


@pytest.fixture(scope="module")
def states(shared):
    return list(captures.states(shared).values())


def damaged(records, rounds):
    for seed in range(rounds):
        rng = random.Random(seed)
        yield json.dumps(mutant(rng.choice(records), rng))


def faults_among(told):
    return [text for text in told if "Traceback" in text]


def test_the_advice_page_meets_no_fault_in_a_damaged_state(states):
    adviser, told = Adviser(), []
    for text in damaged([one for one in states if "combat_state" not in one["game_state"]], 2 * ROUNDS):
        assert "<header>" in panel_for(text.encode(), adviser, told.append)
    assert not faults_among(told)


def test_the_pilot_meets_no_fault_in_a_damaged_state(states):
    agents, told, answered = {}, [], 0

    def agent(character):
        return agents.get(character) or agents.setdefault(character, agent_for(character, search="fast"))

    for text in damaged(states, 2 * ROUNDS):
        with suppress(InputError):
            answered += Pilot(agent, 3, told.append).command(parse_message(text)) is not None
    assert answered > ROUNDS
    assert not faults_among(told)


@pytest.mark.parametrize("field", ["max_hp", "gold", "floor"])
@pytest.mark.parametrize("extreme", [-(2**31), 40_000])
def test_the_pilot_keeps_a_messages_numbers_within_the_simulators(states, field, extreme):
    state = states[0] | {"game_state": states[0]["game_state"] | {field: extreme}}
    run = SeenRun(parse_message(json.dumps(state)).game_state, Memory(), 3)
    assert 0 <= getattr(run, field) <= MAX_NUMBER


def test_a_damaged_state_is_checked_or_refused(states):
    findings = Findings()
    for text in damaged([one for one in states if "combat_state" in one["game_state"]], ROUNDS):
        with suppress(InputError):
            check_state("state", text, findings)
    assert findings.checks["states"].checked > ROUNDS / 3


def test_a_damaged_trace_is_checked_or_refused(shared, monkeypatch):
    monkeypatch.setattr("playproof.spire.verify.traces._neighbours", lambda profile: ())  # it would replay 50 more
    text = (shared / "spire/traces/trace-2026-06-18T06-04-49-264Z.jsonl").read_text(encoding="utf-8")
    lines, findings = text.splitlines(), Findings()
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        at = rng.randrange(len(lines))
        changed = [*lines[:at], json.dumps(mutant(json.loads(lines[at]), rng)), *lines[at + 1 : at + 3]]
        with suppress(InputError):
            check_trace("trace", "\n".join(changed), findings)
    assert findings.checks["traces"].matched > ROUNDS


def test_a_damaged_run_that_import_accepts_is_reviewed_and_verified(shared, tmp_path):
    files = sorted((shared / "spire/runs/players").glob("**/THE_SILENT/*.run"))[:20]
    reviewed = 0
    for text in damaged([json.loads(file.read_bytes()) for file in files], ROUNDS // 3):
        (path := tmp_path / "a.run").write_text(text)
        with suppress(InputError):
            review = review_runs([path], Filters())
            assert terminal.summary(review)
            assert json_text(json_output.review_json(review))
            assert verify([path]).checks
            reviewed += 1
    assert reviewed
