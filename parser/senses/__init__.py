"""Glue between sentences and the `wsd` package."""
