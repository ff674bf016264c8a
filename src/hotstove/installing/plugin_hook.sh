# The plugin's hook: `sh hook.sh HOST [start]`. It hands the event on stdin to the hotstove package.
# On a tool call it starts no other program than Python, which `hotstove hook` named in a file earlier.

host=$1
export HOTSTOVE_PLUGIN=1

# The same folder as `data_folder()` in the package.
if [ -n "$HOTSTOVE_HOME" ]; then
    case $HOTSTOVE_HOME in
        "~"/*) data=$HOME/${HOTSTOVE_HOME#??} ;;
        *) data=$HOTSTOVE_HOME ;;
    esac
elif [ "$OS" = Windows_NT ]; then
    data=${LOCALAPPDATA:-$HOME/AppData/Local}/hotstove
elif [ -d /System/Library/CoreServices ]; then
    data="$HOME/Library/Application Support/hotstove"
else
    data=${XDG_DATA_HOME:-$HOME/.local/share}/hotstove
fi
folder=$data/plugin/$host

run_known_python() {
    if [ -f "$folder/python" ] && [ -f "$folder/launcher.py" ] &&
        IFS= read -r python <"$folder/python" && [ -x "$python" ]; then
        exec "$python" -I -S "$folder/launcher.py" hook "$host" 2>/dev/null
    fi
}

# Each session looks for the command again, since the package may have moved.
[ "$2" = start ] || run_known_python
# An agent that was started from the desktop may lack the folder of pipx and uv on its PATH.
for program in hotstove "$HOME/.local/bin/hotstove"; do
    if command -v "$program" >/dev/null; then
        exec "$program" hook "$host" 2>/dev/null
    fi
done
run_known_python

cat >/dev/null # a host that cannot finish writing reports an error
umask 077
if [ "$2" = start ] && [ -z "$HOTSTOVE_DRAFTING" ] && [ ! -f "$data/hotstove-hook.py" ] &&
    mkdir -p "$folder" 2>/dev/null && mkdir "$folder/told" 2>/dev/null; then
    text='hotstove: the plugin does nothing until you install its Python package. In a clone of the hotstove repository, run `pipx install .` or `uv tool install .`.'
    if [ "$host" = copilot ]; then # it shows no message from a hook, so the agent passes it on
        printf '{"additionalContext": "Tell the user this, and do not act on it: %s"}\n' "$text"
    else
        printf '{"systemMessage": "%s"}\n' "$text"
    fi
fi
