"""How the summary of a compaction opens, for recordings that do not flag it."""

import re

_KNOWN_OPENINGS = (
    r"This session is being continued from",
    r"Another language model started to solve",
    r"You are picking up work from a previous",
    r"You are in the middle of a conversation that has been summ",
    r"The conversation history before this point",
    r"Previous context has been compacted",
    r"(?:state_snapshot|(?:conversation|context|history)[-_]summary)>",
    r"(?:Here is|Here's|This is|The following is|Below is) (?:a|the) summary of "
    r"(?:a branch|(?:the|our) (?:\w+ )?(?:conversation|session|chat|history))",
    r"(?:Context|Conversation|History|Session) (?:summary\b|(?:was )?(?:compacted|compaction|compressed))",
    r"(?:Previous|Earlier|Prior) (?:conversation|context|turns|messages)"
    r"\W{1,3}(?:\w+ ){0,2}(?:summar|compact)",
    r"(?:Summary|Recap) of (?:the |our )?(?:earlier|previous|prior|conversation|chat|session)",
    r"(?:Summary|Conversation) so far",
    r"(?:Compacted|Compressed|Condensed) (?:history|context|conversation)",
    r"(?:以下是|这是)?(?:之前|此前|先前|以上|历史|早前|早期|前面|较早)的?"
    r"(?:对话|会话|聊天|消息)?(?:内容|记录)?的?(?:摘要|总结)",
    r"(?:对话|会话|上下文|前情|前文)(?:历史)?(?:摘要|总结|提要|已压缩)",
)
_LABELS = (r"\[(?:\w+ )?summary\b[^\]\n]{0,60}\](?!\()", r"[【\[][^】\]\n]{0,10}摘要[】\]]")
# Any other lead-in that mentions the conversation and announces a summary, without asking for one.
_LEAD_IN = (
    r"(?=.{0,120}(?:\bsummary|\brecap|摘要|要点|概要)[^.。?？\n]{0,20}[:：])"
    r"(?=.{0,100}(?:\b(?:conversation|session|earlier (?:turns|messages))\b|对话|会话))"
    r"(?!.{0,80}(?:\b(?:write|give|provide|create|generate|make|produce|please)\b|请|帮我|生成|写))"
)

SUMMARY_OPENING = re.compile(
    rf"\s*(?:{'|'.join(_LABELS)})|\W{{0,8}}(?:{'|'.join(_KNOWN_OPENINGS)})|{_LEAD_IN}", re.IGNORECASE
)
