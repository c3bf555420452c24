"""Each claim measured beside its baseline, in one run. docs/fairness.md has the method and the figures."""
