"""Probes: plan the edits, make the edited pairs, get answers, and measure the effects."""
