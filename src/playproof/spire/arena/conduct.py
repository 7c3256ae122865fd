"""How the bots of a match behaved: the runs that their faults cost, and the commands that the game refused."""

from collections import Counter
from typing import Any

from playproof.report import Block, Table
from playproof.spire.arena.match import Match


def bots_json(match: Match) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "asked_for": character.name.lower(),
            "error_replies": sum(match.results.players[name]["error_replies"]),
            "faults": dict(Counter(fault["reason"] for fault in _faults(match, name)).most_common()),
            "failed_runs": _faults(match, name),
        }
        for name, character in match.bots.items()
    ]


def conduct_blocks(match: Match) -> list[Block]:
    blocks: list[Block] = []
    for bot in bots_json(match):
        name, failed = bot["name"], bot["failed_runs"]
        if match.bots[name] is not match.rules.character:
            blocks.append(f"{name} asked for the {bot['asked_for'].title()}, and was given {match.rules.who}.")
        lost = f"Its faults cost {len(failed):,} of {len(match.results.seeds):,} runs" if failed else "It had no faults"
        blocks.append(f"{name}: {lost}, and {bot['error_replies']:,} of its commands got an error reply.")
        if failed:
            firsts = {fault["reason"]: fault for fault in reversed(failed)}
            rows = [
                [reason, f"{count:,}", f"Run {firsts[reason]['run']}. {firsts[reason]['detail']}"]
                for reason, count in bot["faults"].items()
            ]
            title = "Runs lost to faults, each at the floor that it had reached"
            blocks.append(Table(["Reason", "Runs", "The first, with the end of its stderr"], rows, title))
    return blocks


def _faults(match: Match, name: str) -> list[dict[str, Any]]:
    columns = match.results.players[name]
    runs = zip(match.results.seeds, columns["fault"], columns["detail"], strict=True)
    return [{"run": number, "reason": fault, "detail": detail} for number, fault, detail in runs if fault]
