"""A learner's network, an NNUE: its layout and storage, its integers, and their float twin."""
