"""Targets that hold the memory figures of libraries against TEX-5, TEX-6 and TEX-16."""
