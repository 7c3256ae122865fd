"""HTML pages, charts and terminal tables. No game is known here."""
