"""The built-in engine of the CONT and LIFE clauses, whatever the GPU API."""
