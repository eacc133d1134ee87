"""Compiling kernels with numba. All use of its private parts is here."""
