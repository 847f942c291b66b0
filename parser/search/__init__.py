"""Dependency patterns in Semgrex syntax: parsing, matching and writing matches."""
