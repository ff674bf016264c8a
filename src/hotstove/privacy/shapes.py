"""Secrets that their own shape, or the syntax around them, gives away.

Patterns stay uncompiled until one of their keywords appears, because a hook pays for every
compilation. Each starts with a literal where it can, which lets `re` skip ahead, and no repetition
can be rescanned without bound, which keeps the time linear.
"""

# Keywords in lower case, then a pattern. Its last matched group is the secret, else all of it.
Shape = tuple[tuple[str, ...], str]


def _token(prefix: str, rest: str) -> str:
    """A fixed-width prefix that starts a word, also after an escaped newline or a percent code."""
    start = rf"(?:(?<![A-Za-z0-9]{prefix})|(?<=\\[nrt]{prefix})|(?<=%[0-9A-F]{{2}}{prefix}))"
    return f"(?a){prefix}{start}{rest}"


def _argument(program: str, flag: str, value: str) -> str:
    """A short flag, which means a password only to this program."""
    quoted = "|".join(rf"(?<=[ =]){mark}(?:(?!{program})[^{mark}]){{0,300}}+{mark}" for mark in "'\"")
    return rf"{program}(?>{quoted}|(?!{program})[^\n|;&]|(?<=\\)\n){{0,300}}?[ \t]{flag}{value}"


# Hyphenated words have no long run of letters with a digit in it; generated keys do.
_RANDOM = r"(?=[\w-]{0,80}?(?:[0-9][A-Za-z]{1,8}[0-9A-Z]|[a-z][A-Z]{2}|[A-Za-z0-9]{20}))"
_WORD = r"""(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([^\s"'`;|&<>-][^\s"'`;|&<>]*))"""
_USER_PASSWORD = r"""(?:"[^\s:"]{0,99}:([^"\n]{1,300})"|'[^\s:']{0,99}:([^'\n]{1,300})'|"""
_USER_PASSWORD += r"""[^\s:"']{0,99}:(?!//)([^\s"'`;|&]+))"""
_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_BREAK = r"(?:\s|\\{1,2}[nr])"
_LINE_NUMBER = r"(?:\d{1,6}[\t→:|] ?|[+>#-] ?)?"
_KEY_LINE = r"(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80})"
_REVERSED_DIGIT = r"(?:(?![nr]\\)[A-Za-z0-9+/=])"
_LAST_KEY_LINE = r"""[A-Za-z0-9+/=]{1,15}+(?=["'…\r\n\\]|\Z)"""

KEY_WORD = "private key"
KEY_END = f"-----END {_KEY_LABEL}"
PRIVATE_KEY = (
    rf"-----BEGIN {_KEY_LABEL}(?:(?:[^-]|-(?!----)){{0,20000}}+{KEY_END}"
    rf"|(?:{_BREAK}*+{_LINE_NUMBER}{_KEY_LINE})++(?:{_BREAK}++{_LAST_KEY_LINE})?)"
)
# The lines of a key whose beginning was cut off, as `tail` leaves it, read backwards from its end.
REVERSED_KEY_LINES = rf"(?:(?:\s|[nr]\\{{1,2}}){{1,12}}+{_REVERSED_DIGIT}{{4,80}}+(?!{_REVERSED_DIGIT}))++"

# Each holds a word of at least this many letters, digits, hyphens and underscores.
SHORTEST_TOKEN = 15
TOKENS: tuple[Shape, ...] = (
    (("sk-",), _token("sk-", _RANDOM + r"[\w-]{20,}")),  # OpenAI, Anthropic, OpenRouter, DeepSeek
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), _token("gh[pousr]_", r"[A-Za-z0-9]{20,}")),
    (("hotstove_",), _token("hotstove_", r"[0-9a-f]{48}")),
    (("github_pat_",), _token("github_pat_", r"\w{22,}")),
    (("glpat-",), _token("glpat-", r"[\w-]{20,}(?:\.\w{2}\.\w{9})?")),
    (("glrt-", "gldt-"), _token("gl[rd]t-", r"[\w-]{20,}")),
    (("akia", "asia"), _token("A[KS]IA", r"[A-Z0-9]{16}(?![A-Za-z0-9])")),
    (("aiza",), _token("AIza", r"[\w-]{30,}")),
    (("ya29.",), _token(r"ya29\.", r"[\w.-]{20,}")),
    (("gocspx-",), _token("GOCSPX-", r"[\w-]{20,}")),
    (("xox",), _token("xox[abceprs]-", r"[\w-]{10,}")),
    (("xapp-",), _token("xapp-", r"\d-[\w-]{10,}")),
    (("hooks.slack.",), r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/-]{20,})"),
    (("/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d{1,30}/([\w-]{20,})"),
    (("k_live_", "k_test_"), _token("[sr]k_(?:live|test)_", r"[A-Za-z0-9]{10,}")),
    (("whsec_",), _token("whsec_", r"[A-Za-z0-9+/=]{20,}")),
    (("npm_",), _token("npm_", r"[A-Za-z0-9]{30,}")),
    (("pypi-ag",), _token("pypi-Ag", r"[\w-]{20,}")),
    (("hf_",), _token("hf_", r"[A-Za-z0-9]{30,}")),
    (("eyj",), _token("eyJ", r"(?<![_-]eyJ)[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*)?")),  # JSON Web Tokens
    (("sg.",), _token(r"SG\.", r"[\w-]{16,32}\.[\w-]{30,}")),
    (("dop_v1_",), _token("dop_v1_", r"[a-f0-9]{40,}")),
    (("dckr_pat_",), _token("dckr_pat_", r"[\w-]{20,}")),
    (("shpat_",), _token("shpat_", r"[a-fA-F0-9]{32,}")),
    (("hvs.",), _token(r"hvs\.", _RANDOM + r"[\w-]{24,}")),
    (("gsk_", "xai-"), _token("(?:gsk_|xai-)", r"[A-Za-z0-9]{40,}")),
    (("lin_api_",), _token("lin_api_", r"[A-Za-z0-9]{30,}")),
    (("age-secret-",), _token("AGE-SECRET-KEY-1", r"[A-Z0-9]{40,}")),
    ((":aa",), r"(?a):(?<=\d{8}:)(AA[\w-]{30,})"),  # Telegram bots
)

# What these capture may also be a variable or a placeholder, which is left alone.
PLACES: tuple[Shape, ...] = (
    (("://",), r"""://[^\s:/"'<>]{0,200}+:(?!\d{1,5}[,;?#])([^\s/"'<>]{1,500})@(?=[\w\[${])"""),
    # With a slash in the password, `host:8080/@scope` and `host:80/a@b` must not match.
    (("://",), r"""://[\w.%+-]{0,200}+:(?!\d{0,5}/|\$|\{)([^\s"'<>@]{1,200}+)@(?=[\w\[${])"""),
    (("://",), r"://((?=[A-Za-z_-]{0,99}\d)[\w-]{20,200}+):?@"),
    (("sig=", "signature=", "key=", "auth=", "jwt=", "code="),
     r"(?i)[?&](?:(?:sig|(?:x-amz-|x-goog-)?signature|auth|jwt)=([\w%+/=.~-]{8,})"
     r"|(?:key|code)=((?=[a-z_-]{0,40}\d)[\w%+/=.~-]{16,}))"),
    (("authorization",),
     r"""(?i)authorization\\?["']?\]?[ \t]{0,9}[:=,][ \t]{0,9}\\?["']?"""
     r"""(?:(?:bearer|basic|token|bot|apikey|api-key|negotiate|ntlm)[ \t]{1,9}([^\s"'`\\,;]+)"""
     r"""|(?:digest|oauth|aws4-hmac-sha256) (\w{1,30}=[^\n']+)"""
     r"""|((?=[a-z_.+/=-]{0,40}\d)(?!aws4-)[\w.+/=~-]{8,}))"""),
    (("cookie",),
     r"""(?i)cookie(?<!\wcookie)(?:\\?["']?:|(?<=--cookie))[ \t]{0,9}\\?["']?"""
     r"""([\w.%-]{1,80}=(?:[^\s"'\\]|(?<=;) )+)"""),
    (("curl",), _argument("curl", r"(?:-[A-Za-z]{0,5}[uU][ \t]{0,9}|--(?:proxy-)?user[ =])", _USER_PASSWORD)),
    (("mysql", "mariadb"), _argument(r"(?:mysql|mariadb)(?:-?dump|-?admin|sh)?(?= )", "-p", _WORD)),
    (("sshpass",), rf"sshpass(?: -v)?[ \t]{{1,9}}-p[ \t]{{0,9}}{_WORD}"),
    (("redis-cli",), _argument("redis-cli", "-a ", _WORD)),
    (("mongo",), _argument(r"mongo(?:sh|dump|restore|export|import)?(?= -| mongodb)", "-p ", _WORD)),
    ((" login ",), _argument("(?:docker|podman|registry|az|oc) login", "-p ", _WORD)),
    (("sqlcmd", "zip "), _argument("(?:sqlcmd|zip(?= ))", "-P ", _WORD)),
    (("identified ", "password '"),
     r"(?i:identified (?:with \w{1,40} )?by|password(?<!['\"]password)) '(?![,)+])([^'\s][^'\n]{0,199})'(?!\w)"),
    (("pass:",), rf"""-pass(?:in|out|word)?[ =]["']?pass:{_WORD}"""),  # openssl
    (("</",), r"(?i)<[\w:.-]{0,30}(?:password|passwd|passphrase|secret|api[_-]?key)>([^<\n]{1,300})</"),
    (("--pass", "--secret", "--token", "--api-key"),  # a list of arguments, as Python prints it
     r"""--(?:pass(?:word|phrase)?|secret|token|api-key)["'], ?["']([^\s"'-][^"'\n]{0,300})["']"""),
    (("-stdin", "--with-token", "sudo -s"),
     rf"(?:echo(?: -n)?|printf(?: \S{{2,6}})?) {_WORD} ?\| ?(?:sudo -S|[^\n|;&]{{0,200}}--(?:password-stdin|with-token))"),
    (("machine ",), r"machine \S{1,200}+\s{1,9}login \S{1,200}+\s{1,9}password (\S+)"),  # .netrc
)  # fmt: skip
