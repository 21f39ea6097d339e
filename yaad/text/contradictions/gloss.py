"""Rewrites the many ways to deny, prefer and replace, in English and Chinese, as a few marks."""

import re
import unicodedata

from yaad.model.lazy import pattern
from yaad.text.contradictions.values import mark_quantities

NOT = "§not"
OVER = "§over"  # what follows is rejected
GONE = "§gone"  # what precedes is rejected
PREFER = "§prefer"
CHANGE = "§change"
_OFF = "§off"  # a denial, unless something moved off

_BEEN = r"(?:is|are|was|were|been|be|got)(?: now| being)?"
# Of two phrases that start at one place, the earlier row wins.
_ENGLISH = {
    ";": r"because|since|so(?: that)?(?= )|as of|due to|otherwise|unless|except|until|but",
    "": r"not (?:only|just)|no matter|heads up|note(?=:)|(?:kick|sign|hand)\w* off|by default"
    r"|across the board|(?:last|this) (?:week|month|year|sprint|quarter)|any ?more"
    r"|from now on|going forward",
    "minimum": r"at least|no (?:less|fewer) than|min|or (?:newer|later|higher|more)",
    "maximum": r"at most|no more than|up to|max|capped|cap|limit(?:ed|s)?",
    "timeout": r"time[sd]? out",
    "hand": r"by hand|manual(?:ly)?",
    GONE: rf"{_BEEN} (?:replaced|superseded|deprecated|retired|dropped|abandoned|phased out|gone)"
    r"(?= by| with| in favou?r| for| and| here|;|,)|(?:is|was|been) (?:retired|gone)|gave way to"
    r"|as a (?:last resort|fallback)|less than(?! +[\d§])",
    OVER: r"instead of|rather than|in place of|in preference to|as opposed to|(?<=, )not"
    r"|replac(?:e[sd]?|ing)|supersede[sd]|swapped(?: out)?|ditched|beats?|trumps?|outweighs?"
    r"|(?:(?:takes?|took|taken) (?:priority|precedence|over)|wins?) (?:over|from)|away from"
    r"|(?:dropped|abandoned|retired|left|removed|stopped using|no longer uses?)"
    r"(?=(?: (?!support|out)\S+){1,3}(?: for| in favou?r| and))",
    CHANGE: r"switch(?:ed|ing)(?! o(?:n|ff))(?: over)?|migrat(?:ed|ing)|mov(?:ed|ing)|ported"
    r"|(?:switch|migrate|move)s?(?= from| to)|changed|(?:up|down)graded|renamed|rewr(?:ote|itten)"
    r"|(?:took|taken|takes) over|instead|now|in favou?r of|raised|lowered|increased|reduced|bumped"
    r"|converted|transitioned",
    PREFER: r"(?<=the )preferred \w+(?= for)|prefers? to|prefer(?:s|red|ence|abl[ey])?|wants|better"
    r"|favou?r(?:s|ed|ite)?|prioriti[sz]e[sd]?|(?:matters?|counts?) more|more important"
    r"|(?:would|\w+'d) (?:rather|sooner)|first choice"
    r"|lean\w* towards?|choose|chose|pick(?:ed)?|go with|reach for|opt(?:ed)? for|likes",
    f"{NOT} required": r"optional",
    f"{NOT} safe": r"unsafe",
    f"{NOT} supported": r"unsupported",
    f"{NOT} included": r"exclude[sd]?",
    f"{NOT} mutable": r"immutable",
    _OFF: "off",
    NOT: r"no longer|not|never|no|cannot|\w+n't|without|avoid(?:s|ed)?|stopped|stop(?= \w+ing)"
    r"|disabl(?:e[sd]?|ing)|forbid(?:s|den)?|prohibit(?:s|ed)?|disallow(?:s|ed)?|ban(?:s|ned)?"
    r"|(?:kept|keep|left|stays?) out|skip(?:s|ped)?|removed|dropped|deprecated|false"
    r"|no(?:body|ne|thing)|neither|lacks|reject(?:s|ed)|refuse[sd]|denie[sd]|(?<=is |re )blocked",
}
_CHINESE = {
    ";": "因为|由于|以免|否则|除非|除了|但是|但|所以",
    "differing": "不同",
    "": "不仅|不但|不管|不过|目前|当前|已经|全部|一律|统一|总是|始终|仍然|依然|我们|进行|默认|直接",
    "minimum": "至少|最少|最低|最小|不[低少]于|下限",
    "maximum": "[至最]多|最[大高]|不[能得]?超过|上限|限制",
    f"{OVER} uses": "不再使?用(?=.{1,30},)",
    GONE: "(?:已经?)?(?:弃用|废弃|淘汰|下线)了?(?=[,;])|被(?=.{1,20}(?:取代|替代|替换|代替))"
    "|(?:只|仅)?作?为?备选|其次(?=[.,;]|$)",
    f"{CHANGE} to": "(?:替换|切换|更换|迁移|升级|调整|[改换迁切])[为成到至用]",
    OVER: "而不是|而非|而不用|优先?于|胜过|其次才?(?:是|考虑)|取代|替代|替换|代替|弃用|放弃|比起|相比",
    CHANGE: "现在",
    PREFER: "更?(?:偏好|偏爱|喜欢|倾向于?|愿意|希望|看重)|首选|更推荐|优先(?:选择?|考虑)?|选[择用]",
    NOT: "不再|不要|不能|不得|不会|不可以?|禁止|严禁|禁用|关闭|停用|停止|取消|避免|无需|无须|无法"
    "|没有|不|未|勿|(?<![级类区分特识性个告])别",
    "must": "需要|必须|应该|应当|可以|允许|开启|启用|打开|[要需应会能了已仍都也请只才更]",
    "lives in": "(?:存放|保存|存储|部署|[放存])[在到于]|位于|存[放储]",
    "runs": "执行|运行|跑",
    "before": "再",
    "uses": "使用|采用|基于|负责|(?<![应调复费作信通引])用(?![户例量途])",
    "is": "[设配]置?[为成]|[是为]",
    "from": "[从由]",
    "the": "[的把将做来个里时]|中(?![文心间])|方面",
    "and": "[和与及或]",
    "in": "[在到向]",
}
_MARKS = [*_ENGLISH, *_CHINESE]
_PHRASE = pattern(
    "|".join(
        [rf"(?<![\w./§-])({phrases})(?![\w/-]|\.\w)" for phrases in _ENGLISH.values()]
        + [f"({phrases})" for phrases in _CHINESE.values()]
    ),
    re.IGNORECASE | re.ASCII,
)
# These words reject only in the company of a mark: "prefer A to B", "moved from A".
_REJECTING = [
    (PREFER, pattern(r"\b(?:over|than|ahead of)\b(?! +(?:\d|§\w+=))")),
    (PREFER, pattern(r"\b(?:to|before)\b")),
    (CHANGE, pattern(r"\b(?:from|out of)\b|§off(?: of\b)?")),
    ("use", pattern(r"\bover\b(?! +(?:\d|§\w+=))")),
]
_PLURAL_ACRONYM = pattern(r"(?<=[A-Z]{2})s\b")
_PUNCTUATION = str.maketrans({"’": "'", "。": ". ", "、": ",", "§": " ", "`": " ", "\n": ". "})


def gloss(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    plain = _PLURAL_ACRONYM.sub("", plain)
    marked = mark_quantities(plain)
    glossed = _PHRASE.sub(lambda match: f" {_MARKS[(match.lastindex or 0) - 1]} ", marked)
    for company, rejecting in _REJECTING:
        if OVER not in glossed and GONE not in glossed and company in glossed.lower():
            glossed = rejecting.sub(f" {OVER} ", glossed, count=1)
    return glossed.replace(_OFF, NOT)
