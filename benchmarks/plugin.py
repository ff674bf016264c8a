"""How long the plugin's command takes before a plain call, against the installed hook line. The stores start empty."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from hook import PLAIN, Agent, before, line_in
from processes import compare

PLUGIN = Path(__file__).resolve().parents[1] / "plugins/hotstove"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.defpath, "HOME": home, "CLAUDE_PLUGIN_ROOT": str(PLUGIN)}
        install = [sys.executable, "-m", "hotstove", "install", "claude-code"]
        subprocess.run(install, env=env, check=True, capture_output=True)
        plugin = line_in(PLUGIN / "hooks/claude-code.json")
        path = shlex.quote(f"{Path(sys.executable).parent}:{os.defpath}")
        lines = {
            "installed line": line_in(Path(home, ".claude/settings.json")),
            "plugin": f'export PATH={path} HOTSTOVE_HOME="$HOME/with"; {plugin}',
            "plugin without the package": f'export HOTSTOVE_HOME="$HOME/without"; {plugin}',
        }
        agent = Agent(home)
        agent.new_run([])
        cases = {
            name: lambda _, line=line: (line, agent.event(before(PLAIN))) for name, line in lines.items()
        }
        compare(cases, env, home)
        if not Path(home, "with/hotstove.db").exists():
            sys.exit("The plugin did not reach the package.")


if __name__ == "__main__":
    main()
