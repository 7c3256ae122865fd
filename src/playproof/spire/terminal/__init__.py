"""The Spire as text: a game in the terminal, and playthroughs. All of it is drawn from views."""
