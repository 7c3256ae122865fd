"""The least that a CommunicationMod bot can be: it plays its first playable card, and takes the first of any choices.

playproof spire compare 'bot:python examples/tiny_bot.py' bottled --seeds 20
"""

import json
import sys


def decide(message):
    commands, game = message["available_commands"], message.get("game_state")
    if "start" in commands:
        return "start silent"
    if "play" in commands:
        fight = game["combat_state"]
        card = next(place for place, card in enumerate(fight["hand"], 1) if card["is_playable"])
        target = next((place for place, monster in enumerate(fight["monsters"]) if not monster["is_gone"]), 0)
        return f"play {card} {target}"
    if "end" in commands:
        return "end"
    if "confirm" in commands:
        return "confirm"

    choices, screen = game.get("choice_list", []), game["screen_state"]
    if game["screen_type"] == "GRID":
        return f"choose {len(screen['selected_cards'])}"
    wanted = [place for place, choice in enumerate(choices) if choice not in ("potion", "shop")]
    return f"choose {wanted[0]}" if wanted else "proceed"


if __name__ == "__main__":
    print("ready", flush=True)
    for line in sys.stdin:
        message = json.loads(line)
        print("state" if "error" in message else decide(message), flush=True)
