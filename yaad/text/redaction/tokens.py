"""Secrets that their own shape gives away."""

import re
from collections import Counter
from math import log2

from yaad.text.redaction.rule import Rule

_ALPHANUMERIC = r"[A-Za-z0-9]{20,}+"
_LONG = r"[A-Za-z0-9]{30,}+"
_HEXADECIMAL = r"[a-f0-9]{30,}+"
_DASHED = r"(?=[\w-]{0,40}(?:\d|[A-Za-z]{20}))[\w-]{20,}+"  # and not `sk-learn-style-estimators`
_BASE64 = r"[\w+/-]{30,}+=*"
# What it is, the prefixes that it has, and what follows them.
_VENDORS = (
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALPHANUMERIC),
    ("GitHub token", "github_pat_", r"\w{20,}+"),
    ("GitLab token", "glpat- glptt- gldt- glrt- glcbt- gloas- glsoat- glagent-", r"[\w-]{16,}+"),
    ("AWS key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}"),
    ("API key", "sk- nvapi- tvly- csk- pcsk_ lsv2_pt_ lsv2_sk_ sntryu_ sntrys_ glsa_", _DASHED),
    ("API key", "gsk_ xai- pplx- r8_ lin_api_ ntn_ phx_ bkua_ ddapp_ rnd_ napi_", _LONG),
    ("API key", "figd_ ATATT ATCTT ATBB glc_ NRAK- CFPAT- sq0atp- sq0csp- tskey- CCIPAT_", _DASHED),
    ("API key", "key- fc- sk_ dapi PMAK- xkeysib-", r"[a-f0-9]{24}[a-f0-9-]{8,}+\w*+"),
    ("API key", "waka_", r"[a-f0-9-]{36}"),
    ("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{10,}+"),
    ("Slack token", "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", r"[\w-]{10,}+"),
    ("Slack token", "hooks.slack.com/services/ hooks.slack.com/triggers/", r"[\w/]++"),
    ("webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", r"\d++/[\w-]++"),
    ("webhook", "webhook.office.com/webhookb2/ hooks.zapier.com/hooks/catch/", r"[\w@/-]++"),
    ("Google key", "AIza ya29. GOCSPX-", r"[\w-]{20,}+"),
    ("SendGrid key", "SG.", r"[\w-]{16,99}+\.[\w-]{16,}+"),
    ("Twilio key", "SK", r"[a-f0-9]{32}\b"),
    ("registry token", "npm_ hf_ rubygems_ AKCp oy2", _LONG),
    ("registry token", "pypi- dckr_pat_ dckr_oat_", _DASHED),
    ("cloud token", "dop_v1_ doo_v1_ dor_v1_ sbp_ pul- shpat_ shpss_ shpca_ shppa_", _HEXADECIMAL),
    ("cloud token", "hvs. hvb. sb_secret_ nfp_ HRKU- pscale_tkn_ pscale_pw_ AVNS_", _DASHED),
    ("cloud token", "fm2_ fo1_ ops_eyJ atlasv1.", _BASE64),
    ("cloud token", "dp.pt. dp.st. dp.sa. dp.ct.", r"(?:[\w-]{1,40}+\.)?[A-Za-z0-9]{40,}+"),
    ("private key", "AGE-SECRET-KEY-1", _LONG),
    ("JSON web token", "eyJ", r"(?<!-eyJ)[\w-]{8,999}+\.[\w-]{8,}+\.[\w-]*+"),
)
_DIGEST = r"(?i)(?:sha\d+|md5|h1)[-:=]|[0-9a-f-]+$"
_WORD = r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|(?<=[a-z0-9])[A-Z][a-z]{2}(?=[A-Z]|$)|[0-9a-f]{7,}"
# Words of any length that can be said aloud, and numbers between separators: `V2__AddIdxToOrg`.
_NAME_PART = (
    r"[A-Za-z]?\d*+|(?:[A-Z]{2,5}+|[a-z]++)\d{0,4}|(?:[a-z]{2,}+)?(?:[A-Z][a-z]++){1,12}\d{0,4}"
)
_MIN_ENTROPY_BITS = 4.0
_MAX_SHARE_OF_WORDS = 0.62


def _looks_random(token: str) -> bool:
    """A workspace named by a random id is stored redacted, so a change here could lose one."""
    if re.match(_DIGEST, token) or token in (token.lower(), token.upper()):
        return False
    shares = [count / len(token) for count in Counter(token).values()]
    entropy = -sum(share * log2(share) for share in shares)
    parts = re.split(r"[_/-]", token)
    in_words = sum(map(len, re.findall(_WORD, token))) / sum(map(len, parts))
    is_name = all(re.fullmatch(_NAME_PART, part) for part in parts)
    return entropy >= _MIN_ENTROPY_BITS and in_words < _MAX_SHARE_OF_WORDS and not is_name


def _random(match: re.Match[str]) -> str:
    is_go_checksum = match.string.endswith("h1:", 0, match.start())
    return match[0] if not is_go_checksum and _looks_random(match[0]) else ""


def _vendor(name: str, prefixes: str, rest: str) -> Rule:
    either = prefixes.replace(".", r"\.").replace(" ", "|")
    return Rule(name, tuple(prefixes.lower().split()), rf"(?<![A-Za-z0-9])(?:{either}){rest}")


RANDOM = Rule("high-entropy string", ("",), r"(?<![\w+/-])[\w+/-]{24,}+={0,2}", _random)
RULES = (
    Rule(
        "private key",
        ("-----begin ",),
        r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,9}-----"
        r"(?:(?:[^-]|-(?!----)){0,20000}+-----END [A-Z ]+-----|(?:\r?\n|\\n)[\w+/=\r\n\\]++|[ ][\w+/=]{40,})",
    ),
    *(_vendor(*row) for row in _VENDORS),
    Rule("Telegram token", (":aa",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}+"),
    Rule("Airtable token", ("pat",), r"\bpat[A-Za-z0-9]{14}\.[a-f0-9]{64}"),
    Rule("Mailchimp key", ("-us",), r"\b[a-f0-9]{32}-us\d{1,2}\b"),
    Rule("Azure secret", ("q~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
)
