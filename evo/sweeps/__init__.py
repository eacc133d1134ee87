"""Sweeps: what a sweep file asks for, the folder that it fills, and its results."""
