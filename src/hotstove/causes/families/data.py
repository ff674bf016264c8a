"""Files of data that cannot be parsed."""

import re

from hotstove.causes.file_words import data_files
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule


def _malformed(form: str, *suffixes: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        case = hit.case
        given = re.sub(r"(?:\s-o |\s--out[\w-]*[ =]|> ?)\S+", " ", case.request)  # without what it writes
        for text in (hit.line, hit.after(300) if suffixes else "", given, hit.before(2_500)):
            files = [name for name in data_files(text.replace(":", " ")) if name.endswith(suffixes or "")]
            if files:
                path = hit.resolve(files[0])
                return hit.found("bad-data", path, path, "run" if path.startswith("/tmp/") else "")
        return hit.found("bad-data", f"{form} read by {case.title()}", scope="run")

    return read


RULES = (
    Rule(
        "malformed JSON",
        "json|jsondecodeerror|(char |parse error|invalid character|ejsonparse",
        r"JSONDecodeError: |: line \d+ column \d+ \(char|parse error: .* at line \d+, column"
        r"|in JSON at position|not valid JSON|end of JSON input|JSON::ParserError"
        r"|JSON\.parse (?:invalid|failed|unexp|expec)|EJSONPARSE|invalid character '.+' (?:looking|after)"
        r"|malformed JSON|JsonParseException|invalid JSON",
        _malformed("JSON", ".json", ".jsonl"),
    ),
    Rule(
        "malformed YAML",
        "yaml|yamlexception|psych|mapping values are not",
        r"yaml\.\w+\.\w+Error: |YAML(?:Exception|ParseError)|yaml: line \d|Psych::SyntaxError"
        r"|mapping values are not",
        _malformed("YAML", ".yaml", ".yml"),
    ),
    Rule(
        "malformed TOML",
        "tomldecodeerror|toml parse error|failed to parse manifest",
        "",
        _malformed("TOML", ".toml"),
    ),
    Rule(
        "malformed XML",
        "not well-formed|mismatched tag|parser error :|saxparseexception|non-parseable pom|xmlsyntaxerror",
        "",
        _malformed("XML", ".xml"),
    ),
    Rule(
        "damaged archive",
        "not in gzip format|not a gzip file|not a gzipped file|like a tar archive|not a zip file|not a bzip"
        "|central-directory signature|central directory|format not recognized|unexpected eof in archive"
        "|invalid compressed data|corrupt jarfile|gzip: |end-of-stream marker|zip end header",
        r"not |corrupt|invalid|unexpected|end-of|cannot find zip",
        lambda hit: (
            None
            if "such file" in hit.line
            else _malformed("an archive", "gz", ".tar", ".zip", ".bz2", ".xz", ".jar", ".whl")(hit)
        ),
    ),
    Rule(
        "a parser rejects a file",
        "lzmaerror|missingsectionheadererror|configparser.parsingerror|unpicklingerror|csv.error|parsererror"
        "|unidentifiedimageerror|emptydataerror|could not read certificate|unable to load certificate"
        "|could not read private key|could not read key",
        r"Error: |certificate|key",
        _malformed("data"),
    ),
    Rule(
        "wrong text encoding",
        "codec can't decode|invalid byte sequence|illegal input sequence|valid utf|malformedinputexception",
        "",
        _malformed("text"),
    ),
)
