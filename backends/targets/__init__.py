"""The built-in targets, one module each so that none loads another's GPU library."""
