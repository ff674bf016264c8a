"""A run while hotstove works on it: its state, and its calls once they are analysed."""
