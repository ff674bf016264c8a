"""The `hotstove` command. A hook must neither wait for Click nor ever exit with a usage error."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from hotstove._support.plugin_folder import PLUGIN_VARIABLE
        from hotstove.hosts.hook import main as hook

        host = " ".join(sys.argv[2:3])
        if os.environ.get(PLUGIN_VARIABLE):
            from hotstove.installing.launcher import prepare_plugin

            try:
                prepare_plugin(host)
            except OSError:
                pass  # the plugin then keeps to this slower way
        hook(host)
    else:
        from hotstove.cli.main import main as commands

        commands()


if __name__ == "__main__":
    main()
