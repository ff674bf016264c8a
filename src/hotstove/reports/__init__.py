"""What the command line and the pages show, worked out in one place."""
