"""The board, the run viewer and the test-bed sessions in a browser."""
