"""How the summary of a compaction opens, for recordings that do not flag it."""

import re

SUMMARY_OPENING = re.compile(
    r"\s*(?:\[(?:\w+ )?summary\b[^\]\n]{0,60}\](?!\()|[【\[][^】\]\n]{0,10}摘要[】\]])|"
    r"\W{0,8}(?:This session is being continued from|Another language model started to solve"
    r"|state_snapshot>|(?:conversation|context|history)[-_]summary>|The conversation history before this point"
    r"|You are picking up work from a previous|You are in the middle of a conversation that has been summ"
    r"|(?:Here is|Here's|This is|The following is|Below is) (?:a|the) summary of (?:a branch|(?:the|our) "
    r"(?:\w+ )?(?:conversation|session|chat|history))"
    r"|Previous context has been compacted|(?:Context|Conversation|History|Session) summary\b"
    r"|(?:Previous|Earlier|Prior) (?:conversation|context|turns|messages)\W{1,3}(?:\w+ ){0,2}(?:summar|compact)"
    r"|(?:Summary|Recap) of (?:the |our )?(?:earlier|previous|prior|conversation|chat|session)"
    r"|(?:Summary|Conversation) so far|(?:Compacted|Compressed|Condensed) (?:history|context|conversation)"
    r"|(?:Context|Conversation|History) (?:was )?(?:compacted|compaction|compressed)"
    r"|(?:以下是|这是)?(?:之前|此前|先前|以上|历史|早前|早期|前面|较早)的?(?:对话|会话|聊天|消息)?(?:内容|记录)?的?(?:摘要|总结)"
    r"|(?:对话|会话|上下文|前情|前文)(?:历史)?(?:摘要|总结|提要|已压缩))",
    re.IGNORECASE,
)
