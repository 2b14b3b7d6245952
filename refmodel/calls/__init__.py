"""What an upload call counts, and the oracle of `counters`."""
