"""What hotstove reads from this machine: its files, programs and repositories."""
