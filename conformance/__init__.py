"""The conformance suite. Public modules: `adapter` and `strategies`."""
