"""The transcript formats, in the order in which they are tried. Each host adds its own through the registry."""

from hotstove._support.host_registry import HOSTS, load_host
from hotstove.transcripts.atif import AtifReader
from hotstove.transcripts.cline import ClineReader
from hotstove.transcripts.mini_swe_agent import MiniSweAgentReader
from hotstove.transcripts.openai_chat import OpenAiChatReader
from hotstove.transcripts.openhands import OpenHandsReader
from hotstove.transcripts.otlp import OtlpReader
from hotstove.transcripts.plain import PlainReader
from hotstove.transcripts.reader import Reader
from hotstove.transcripts.swe_agent import SweAgentReader

_HOST_READERS: dict[str, type[Reader]] = {name: load_host(name, "transcripts").READER for name in HOSTS}

FORMATS: tuple[type[Reader], ...] = (
    PlainReader,
    *_HOST_READERS.values(),
    OtlpReader,
    AtifReader,
    OpenHandsReader,
    SweAgentReader,
    MiniSweAgentReader,
    ClineReader,
    OpenAiChatReader,  # last: other formats hold chat messages too
)


def hooks_lack_ids(host: str) -> bool:
    return host in _HOST_READERS and _HOST_READERS[host].hooks_lack_ids


def hooks_know_seconds(host: str) -> bool:
    return host in _HOST_READERS and _HOST_READERS[host].hooks_know_seconds
