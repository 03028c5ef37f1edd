"""Rerunning a result that Weka printed."""
