"""Pieces that several kinds of layer share."""
