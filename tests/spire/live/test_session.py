"""Keeping in step with a game that misbehaves. A script stands in for the pipes, so no test waits."""

import copy
import gzip
import json
import locale

import pytest

from playproof.spire.content.characters import Character
from playproof.spire.live.pilot import session, start
from playproof.spire.live.pilot.session import SessionSettings, StuckError
from playproof.spire.protocol import trace
from tests.spire.live.child import MENU
from tests.spire.protocol import captures

SILENCE = None
ERROR = {"error": "Index 9 out of bounds", "ready_for_command": True}


class Script:
    has_backlog = False

    def __init__(self, replies):
        self._replies, self.sent, self.told, self.patience = iter(replies), [], [], []

    def send(self, line):
        self.sent.append(line)

    def receive(self, timeout=None):
        self.patience.append(timeout)
        if (reply := next(self._replies, EOFError)) is EOFError:
            raise EOFError
        return (
            json.dumps(reply, ensure_ascii=False).encode(locale.getencoding(), "replace")
            if isinstance(reply, dict)
            else reply
        )


@pytest.fixture
def play(tmp_path):
    def run(*replies, stop=None, traces=tmp_path, **orders):
        script = Script(replies)
        arguments = script, SessionSettings(character=Character.SILENT, timeout=1, **orders)
        if stop:
            with pytest.raises(StuckError, match=stop):
                start.play(*arguments, traces=traces, tell=script.told.append)
        else:
            start.play(*arguments, traces=traces, tell=script.told.append)
        return script

    return run


@pytest.fixture
def gold(shared):
    """A screen of rewards with one row, so that its commands are `choose 0` and `proceed`."""
    rewards = {"rewards": [{"reward_type": "GOLD", "gold": 10}]}
    return changed(captures.state(shared, "combat_reward_gold"), screen_state=rewards, choice_list=["gold"])


def changed(message, available=None, ready=True, **fields):
    message = copy.deepcopy(message)
    message["game_state"] |= fields
    return message | {"ready_for_command": ready, "available_commands": available or message["available_commands"]}


def test_a_refused_command_is_tried_once_more_and_then_another(play, gold):
    assert play(gold, ERROR, gold, ERROR, gold).sent == ["choose 0", "state", "choose 0", "state", "proceed"]


def test_one_error_in_a_fight_costs_the_agent_nothing(play, shared):
    fight = captures.state(shared, "potions_elite")
    fight["game_state"]["combat_state"]["monsters"][0]["intent"] = "DEBUG"
    script = play(fight, fight, ERROR, fight)
    assert script.sent == 2 * ["state", script.sent[1]]
    assert not any("guesses" in line for line in script.told)


def test_a_state_that_comes_twice_is_answered_once(play, gold):
    assert play(gold, gold, MENU).sent == ["choose 0", "start THE_SILENT 0"]


def test_a_command_that_gets_no_reply_is_given_up(play, gold):
    """The mod stays unready after such a command, until a `wait` has run out."""
    script = play(gold, *2 * [SILENCE, changed(gold, ready=False), SILENCE, gold])
    assert script.sent == [*2 * ["choose 0", "state", "wait 30"], "proceed"]


def test_only_the_latest_of_several_waiting_states_is_answered(play, gold, monkeypatch):
    monkeypatch.setattr(Script, "has_backlog", property(lambda script: len(script.patience) == 1))
    assert play(MENU, gold).sent == ["choose 0"]


@pytest.mark.parametrize("line", [b"not json", b'{"ready_for_command":tr', b"\xff\xfe\x00", b"[" * 100_000])
def test_an_unreadable_line_is_asked_for_again_but_not_for_ever(play, gold, line):
    assert play(line, gold).sent == ["state", "choose 0"]
    assert play(*99 * [line], stop="not a message").sent == 8 * ["state"]


def test_a_game_that_refuses_everything_ends_in_a_stop(play, gold):
    assert len(play(*99 * [gold, ERROR], stop="COMBAT_REWARD screen|refused").sent) < 20
    assert play(*99 * [MENU, ERROR], stop="main menu").sent == 5 * ["start THE_SILENT 0", "state"]


def test_two_screens_that_lead_to_each_other_end_in_a_stop(play, gold):
    assert len(play(*99 * [gold, changed(gold, gold=1)], stop="No command gets past").sent) < 20


def test_states_that_never_repeat_and_never_advance_end_in_a_stop(play, gold, monkeypatch):
    monkeypatch.setattr(session, "MAX_COMMANDS", 10)
    assert len(play(*(changed(gold, gold=n) for n in range(99)), stop="10 commands").sent) == 10


def test_a_game_that_repeats_itself_without_pause_ends_in_a_stop(play, gold, monkeypatch):
    monkeypatch.setattr(session, "MAX_UNANSWERED", 10)
    assert play(*99 * [gold], stop="10 messages in a row").sent == ["choose 0"]


def test_pages_of_a_story_that_look_alike_are_all_turned(play, gold):
    story = {"event_id": "Cursed Tome", "options": [{"text": "[Continue]"}]}
    page = changed(gold, ["choose", "wait", "state"], screen_type="EVENT", screen_state=story, choice_list=["continue"])
    assert play(page, *3 * [page, SILENCE, page]).sent[::2] == 4 * ["choose 0"]


def test_an_unknown_screen_is_left_by_whatever_it_offers(play, gold):
    modded = changed(gold, ["choose", "state"], screen_type="FUSION", choice_list=["a", "b"])
    script = play(modded, *2 * [ERROR, modded])
    assert script.sent == [*2 * ["choose 0", "state"], "choose 1"]
    assert any("no answer to the FUSION screen" in line for line in script.told)


@pytest.mark.parametrize("is_screen_up", [True, False])
def test_an_unknown_screen_that_offers_nothing_ends_in_a_stop(play, gold, is_screen_up):
    modded = changed(gold, ["wait", "state"], screen_type="FUSION", is_screen_up=is_screen_up)
    assert play(modded, modded, stop="offered on the FUSION screen").sent == ["wait 30"]


def test_a_known_screen_or_menu_that_never_takes_a_command_ends_in_a_stop(play, gold):
    menu, rewards = MENU | {"available_commands": ["state"]}, changed(gold, ["state"], is_screen_up=True)
    assert play(*99 * [menu, SILENCE], stop="takes no command").sent == 8 * ["state"]
    assert None not in play(rewards, *99 * [rewards, SILENCE], stop="takes no command").patience


def test_saved_runs_are_copied_before_a_new_run_can_replace_them(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (saves := tmp_path / "saves").mkdir()
    for name in ("THE_SILENT", "1_THE_SILENT", "IRONCLAD"):
        (saves / f"{name}.autosave").write_bytes(name.encode())
    assert any("kept as THE_SILENT.autosave.backup-1" in line for line in play(MENU).told)
    (saves / "THE_SILENT.autosave").write_bytes(b"later")
    play(MENU)
    assert {path.name: path.read_bytes() for path in saves.glob("*backup*")} == {
        "THE_SILENT.autosave.backup-1": b"THE_SILENT",
        "THE_SILENT.autosave.backup-2": b"later",
        "1_THE_SILENT.autosave.backup-1": b"1_THE_SILENT",
    }


def test_a_paused_game_is_waited_for_without_limit(play, gold):
    paused = changed(gold, ["wait", "state"], screen_type="NONE", screen_name="SETTINGS", is_screen_up=True)
    script = play(paused, paused, gold)
    assert (script.sent, script.patience[:3]) == (["wait 30", "choose 0"], [1, 1, None])
    assert any("close the game's SETTINGS screen" in line for line in script.told)


def test_intents_that_are_not_rolled_out_are_asked_for_once(play, shared):
    fight = captures.state(shared, "potions_elite")
    fight["game_state"]["combat_state"]["monsters"][0]["intent"] = "DEBUG"
    first, second = play(fight, fight).sent
    assert (first, second.split()[0] in ("play", "potion", "end")) == ("state", True)


def test_it_stops_at_the_menu_once_the_runs_are_played(play, gold):
    over = changed(gold, ["proceed", "state"], screen_type="GAME_OVER", screen_state={"victory": True})
    script = play(MENU, over, MENU, over, MENU, over, runs=2)
    assert script.sent == 2 * ["start THE_SILENT 0", "proceed"]
    assert f"Run 2: won on floor {gold['game_state']['floor']}." in script.told


def test_each_run_gets_a_trace_that_holds_every_field_and_the_exact_seed(play, gold, tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "gbk")
    sent = captures.in_chinese(changed(gold, seed=-(2**63) + 1, from_a_later_version=1))
    play(MENU, sent, ERROR, MENU, gold)
    texts = sorted((gzip.decompress(path.read_bytes()).decode() for path in tmp_path.iterdir()), key=len)
    assert len(texts) == 2
    entries = [json.loads(line) for line in texts[1].splitlines()]
    assert [entry.get("message", entry.get("command")) for entry in entries] == [
        *(None, MENU, "start THE_SILENT 0", sent, "choose 0", ERROR, "state", MENU)
    ]
    assert list(trace.exchanges(texts[1], "trace"))[1].reply.game_state.seed == -(2**63) + 1


def test_play_goes_on_where_no_trace_can_be_written(play, gold, tmp_path):
    (tmp_path / "file").touch()
    script = play(gold, MENU, traces=tmp_path / "file")
    assert script.sent == ["choose 0", "start THE_SILENT 0"]
    assert sum("cannot be written" in line for line in script.told) == 1
