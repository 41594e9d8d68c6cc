"""Cycle-accurate simulation and design-space exploration of GF(2^m) hardware."""
