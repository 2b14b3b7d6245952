"""The harness for the counters profile. `runner.CountersRunner` is the way in."""
