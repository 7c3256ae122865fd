"""Playing the real game: from each message to the simulator's state, and from the agent's choice to a command."""
