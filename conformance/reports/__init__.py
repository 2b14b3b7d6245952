"""report.json, and everything that is made from it. docs/reports.md describes the format."""
