"""From raw edges to a verdict. docs/fairness.md explains the method."""
