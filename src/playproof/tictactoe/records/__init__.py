"""Recorded games. Each layout is read into transcripts, and every transcript is replayed through the rules."""

from playproof.tictactoe.records.reading import Records, find_files, parse_games, read_games

__all__ = ["Records", "find_files", "parse_games", "read_games"]
