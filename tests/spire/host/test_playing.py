"""Bots as real processes."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from playproof.base.errors import InputError
from playproof.spire.content.characters import Character
from playproof.spire.host.bots import Bot
from playproof.spire.host.playing import MAX_IDLE_COMMANDS, Fault, play_run, probe
from playproof.spire.run.run import Run

EXAMPLES = Path(__file__).parents[3] / "examples"
STARTED = "import os, sys, time\ninput('ready\\n'); input('start silent\\n')\n"
PATIENT = 60  # seconds, where the timeout is not what is tested


def bot(code, folder=Path(), timeout=PATIENT):
    return Bot("bot:test", (sys.executable, "-S", "-c", code), folder, timeout)


def play(code, **options):
    return play_run(bot(code, **options), Run(Character.SILENT, 1), 0)


@pytest.mark.parametrize(
    ("code", "fault", "told"),
    [
        ("raise KeyError('deck')", Fault.CRASH, "KeyError: 'deck'"),
        ("sys.exit('no Steam/userdata/12345678/646570')", Fault.CRASH, "no Steam/userdata/account/646570"),
        ("os.close(1); time.sleep(99)", Fault.CRASH, "closed its output"),
        ("while True: sys.stdout.write('x' * 999)", Fault.LONG_LINE, "10,000 bytes"),
        ("while True: input('play 1\\n')", Fault.ILLEGAL, "Invalid command: play"),
        ("while True: os.write(1, b'\\xff\\x00\\x1b\\n')", Fault.ILLEGAL, "Invalid command"),
        ("while True: input('wait 30\\n')", Fault.STALL, "'wait 30'"),
        ("while True: print('state', flush=True)", Fault.STALL, f"{MAX_IDLE_COMMANDS} commands"),  # never reads
        ("sys.stderr.write('noise\\n' * 10**6); sys.exit('last words')", Fault.CRASH, "last words"),
    ],
)
def test_a_fault_ends_the_run_and_is_told_with_its_reason(code, fault, told):
    log = play(STARTED + code)
    assert log.fault is fault
    assert log.detail.startswith("On floor 0, at the screen EVENT")
    assert told in log.detail
    assert len(log.detail) < 2000


@pytest.mark.parametrize("code", ["time.sleep(99)", "while True: os.write(1, b'\\n'); time.sleep(0.01)"])
def test_silence_runs_into_the_timeout(code):
    log = play(STARTED + code, timeout=2)
    assert log.fault in (Fault.TIMEOUT, Fault.NO_START)  # the second on a very busy machine
    assert "no line for 2 s" in log.detail


def test_a_crash_after_the_run_is_decided_is_no_fault():
    code = "import json, tiny_bot\nline = input('ready\\n')\n"
    code += "while 'GAME_OVER' not in line: line = input(tiny_bot.decide(json.loads(line)) + '\\n')\n1 / 0"
    run = Run(Character.SILENT, 1)
    log = play_run(Bot("bot:test", (sys.executable, "-B", "-c", code), EXAMPLES), run, 0)
    assert (log.fault, log.error_replies, run.over) == (None, 0, True)


def test_trying_out_tells_the_character_or_why_the_bot_cannot_start():
    run = Run(Character.SILENT, 1)
    assert probe(bot("input('ready\\n'); input('start defect\\n')"), run) is Character.DEFECT
    with pytest.raises(InputError, match=r"(?s)cannot start a run.*status 1.*No module named 'nothing'"):
        probe(bot("import nothing"), run)


# A child of the bot appends to a file for as long as it lives.
HEARTBEAT = "import time\nfor _ in range(6000): open('beats', 'a').write('.'); time.sleep(0.01)"
WITH_A_CHILD = f"""
import subprocess
subprocess.Popen([sys.executable, '-S', '-c', {HEARTBEAT!r}], stdout=subprocess.DEVNULL)
while not os.path.exists('beats'): time.sleep(0.01)
"""


def stops_beating(path):
    for _ in range(20):
        size = path.stat().st_size
        time.sleep(0.5)
        if path.stat().st_size == size:
            return True
    return False


def test_what_a_bot_started_ends_with_it(tmp_path):
    assert play(STARTED + WITH_A_CHILD, folder=tmp_path).fault is Fault.CRASH
    assert stops_beating(tmp_path / "beats")


def test_a_bot_ends_even_when_its_host_is_killed(tmp_path):
    code = "import os, sys, time" + WITH_A_CHILD + "print('ready', flush=True); time.sleep(99)"
    host = f"""
import pathlib, sys, time
from playproof.spire.host.process import Child
with Child([sys.executable, '-c', {code!r}], pathlib.Path({str(tmp_path)!r})) as child:
    print(child.receive(60), flush=True)
    time.sleep(99)
"""
    with subprocess.Popen([sys.executable, "-c", host], stdout=subprocess.PIPE) as process:
        assert b"ready" in process.stdout.readline()
        process.kill()
    assert stops_beating(tmp_path / "beats")


def test_a_blank_line_that_ends_in_cr_lf_gets_no_reply():
    log = play(STARTED + "sys.exit(input('\\r\\n \\r\\nstate\\r\\n')[:22])")
    assert log.error_replies == 0
    assert '{"available_commands"' in log.detail
