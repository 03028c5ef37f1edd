"""Evaluating, cross-checking, comparing, sweeping and replaying."""
