"""CommunicationMod: its messages and commands, and what they mean in the simulator's terms.

Nothing here imports the compiler, so a program that the game starts can answer at once.
"""
