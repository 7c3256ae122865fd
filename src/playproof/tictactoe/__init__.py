"""Tic-tac-toe: from recorded games to a network that cannot be beaten."""

from playproof.tictactoe.advice import advise
from playproof.tictactoe.matches import compare
from playproof.tictactoe.players import Player, load_player
from playproof.tictactoe.recipes import train, training_arrays
from playproof.tictactoe.records import parse_games, read_games
from playproof.tictactoe.scoring import score
from playproof.tictactoe.selfplay import improve

__all__ = [
    "Player",
    "advise",
    "compare",
    "improve",
    "load_player",
    "parse_games",
    "read_games",
    "score",
    "train",
    "training_arrays",
]
