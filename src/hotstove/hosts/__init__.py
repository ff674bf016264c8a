"""The coding agents that hotstove hooks into. Each has a line in `_support/host_registry.py`, and a folder:

__init__.py      its `NAME`, and what the other files share
hook.py          `handle(payload)`, which answers one event
install.py       `INSTALLER`, an instance of `installing.installer.Installer`
transcripts.py   `READER`, a subclass of `transcripts.reader.Reader`
headless.py      `HEADLESS`, how `hotstove draft` runs it as a plain text model; left out if that cannot be done
"""
