"""Recorded games. Internal. Each layout is read into transcripts, and every transcript is then replayed."""

from playproof.tictactoe.records.reading import Records, find_files, parse_games, read_games

__all__ = ["Records", "find_files", "parse_games", "read_games"]
