"""The harness for the content and lifetime profiles. `runner.run_engine` is the way in."""
