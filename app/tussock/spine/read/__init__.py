"""Readers that turn every version of the export into the one model."""
