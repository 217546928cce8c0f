"""Plays out many endings at once, in numpy. A game's ending starts when its draw pile is empty.

Many moves then pass between two chance events. A small network cannot follow them, so they are
played by a model of each bot, its **way**. A wrong model biases nothing.
"""
