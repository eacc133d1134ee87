"""The test-bed's report: one HTML page that holds its own plots."""
