"""The scene, what a frame of it may send, and the oracle of `frame`."""
