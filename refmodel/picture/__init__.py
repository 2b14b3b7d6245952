"""The frame that an engine must show, and the oracle of `picture`."""
