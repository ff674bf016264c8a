"""An error such as `JavaScript heap out of memory`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="the machine runs out of {0}",
    retry="pause",
    phrases={
        "buffer for a child process's output in Node": "a child process prints more than Node's `maxBuffer` allows",
        "room for arguments": "a command is given more arguments than the system allows",
    },
)
