"""How dangerous a command or a text is."""
