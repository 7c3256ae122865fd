"""CommunicationMod: its messages and commands, and what they mean in the simulator's terms.

Only `slots` and `pilot` import the compiler, so a program that the game starts can answer at once.
"""
