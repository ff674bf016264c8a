"""What the plugin's script, `installing/plugin_hook.sh`, and the package must agree on."""

import os

from hotstove._support.home import data_folder

PLUGIN_VARIABLE = "HOTSTOVE_PLUGIN"  # the script sets it


def plugin_folder(host: str) -> str:
    return os.path.join(data_folder(), "plugin", host)
