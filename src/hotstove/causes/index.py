"""When each family of rules is worth loading.

A family is imported only if the output holds one of its words, so every key of its rules must contain one
of them whole. A word is a run of letters, or one of SIGNS wherever it stands.

Tiers go from causes to symptoms: a test that cannot import a module is a missing module. Where two rules
of a tier match one line, the earlier wins.
"""

SIGNS = ("error", "exception", "●", "✕")

TIERS: tuple[dict[str, str], ...] = (
    {
        "hosts": (
            "approval been blocked changes context exact exceeded exceeding exceeds first hook hunk hunks "
            "identical large lines match matches modified must occurrences old oldstring oldtext outside "
            "password patch permission permissions policies policy prevents privileges registry replace "
            "sandbox sudo sudoers timed times tool unique unsupported within workspace"
        ),
        "windows": (
            "already argument bind denied digitally disabled find found matches module parsererror "
            "path positional recognized separator switch terminator"
        ),
        "parameters": (
            "arguments at data expected invalid loc minimum missing must one params path properties "
            "required should than type unexpected unknown unrecognized validation"
        ),
        "shell": (
            "bad event found matches matching mode number parse quoted r sort syntax variable "
            "unexpected unknown unmatched"
        ),
        "resources": (
            "alloc argument disk enobufs lock locked many maxbuffer memory memoryerror oomkilled "
            "outofmemoryerror quota space watchers"
        ),
        "git": (
            "already bad branch commit concluded conflict corrupt current detect divergent fatal fetch "
            "forward ident identity invalid needs overwritten ownership paths pathspec push rebase "
            "reference refspec remote repack repository revision sha tag tell tracking tree uncommitted "
            "unmerged unrelated unstaged updates upstream valid we"
        ),
        "packages": (
            "access activated any artifact believe candidate conflicting could discovery ensurepip "
            "eresolve externally formula found gem get go image locate lockfile manifest matching needs "
            "pep pnpm registry release requirement requires resolutionimpossible satisfies solving sync "
            "there top uninstall unmet unsupportedclassversionerror virtual"
        ),
        "modules": (
            "attribute cannot classnotfoundexception compiled crate exist fatal goroot incompatibility "
            "library load locate multiarray named numpy provides providing resolve search std unresolved"
        ),
        "setup": (
            "cargo command configuration configured display env fail found gemfile keyerror lifecycle main "
            "missing nor parameter pom pyproject recipe required script service set sh target task "
            "terminal tty unset variable"
        ),
        "commands": ("command enoent exec fish found interpreter program spawn such"),
        "database": (
            "already column constraint database denied duplicate exist function locked malformed open "
            "readonly syntax table unknown wrongtype"
        ),
        "network": (
            "address already associated attempts authentication cert certificate connect connectexception "
            "connecttimeout credentials deadline denied disconnected docker due eaddrinuse eai "
            "econnrefused econnreset ehostunreach eneedauth enetunreach enotfound etimedout expired "
            "handshake host key logged login noauth o opentimeout pkix port readtimeout refused "
            "remotedisconnected reply reset resolution resolve resolved resolving service servname side "
            "socket supplied timed timeout timeouterror timeoutexception connecttimeouterror trusted "
            "unknownhostexception unreachable username wrong wrongpass x"
        ),
        "http": (
            "allowed bad code detail error forbidden found gateway http message rate ratelimiterror requests "
            "resolve status toomanyrequests unauthorized unavailable unprocessable"
        ),
        "data": (
            "archive byte bzip central certificate char character codec compressed corrupt csv ejsonparse "
            "emptydataerror formed gzip gzipped illegal json jsondecodeerror key lzmaerror "
            "malformedinputexception mapping marker mismatched missingsectionheadererror parse parser "
            "parsererror parsingerror pom psych recognized saxparseexception tomldecodeerror "
            "unidentifiedimageerror unpicklingerror utf xmlsyntaxerror yaml yamlexception zip"
        ),
        "files": (
            "access accessdeniedexception busy cannot cd could denied directory exist exists format found "
            "jarfile links nonexistent nosuchfileexception only permitted root unlinking used"
        ),
        "options": (
            "a accept argument arguments awk command diff expression flag invalid jq missing "
            "operand option options predicate primary regex required requires specified subcommand "
            "support switch unknown unmatched"
        ),
    },
    {
        "syntax": ("curly indentationerror syntax syntaxerror taberror"),
        "compilers": ("cython definition error go undefined"),
    },
    {
        "runners": ("error fail failed failure ms ok py rspec stdout test ● ✕"),
    },
    {
        "exceptions": ("e error exception in panic panicked pl pm recent segmentation sigsegv"),
    },
    {
        "builds": ("an build building exited generating generation gyp installable originates successfully"),
        "summaries": (
            "already commit deselected diff error errors fail failed failing failure failures found problem "
            "problems py ran rated reformat reformatted stash style test warnings"
        ),
    },
)
