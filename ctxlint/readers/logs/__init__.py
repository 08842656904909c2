"""One producer or container a file. The first reader that recognises an object takes it."""

from ctxlint.readers.logs.atif import Atif
from ctxlint.readers.logs.claude_code import ClaudeCode
from ctxlint.readers.logs.codex import Codex
from ctxlint.readers.logs.gemini_cli import GeminiCli
from ctxlint.readers.logs.http import Http, PairedLists
from ctxlint.readers.logs.langfuse import Langfuse
from ctxlint.readers.logs.langsmith import LangSmith
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.logs.pi import Pi
from ctxlint.readers.logs.pydantic_ai import PydanticAi
from ctxlint.readers.logs.spans import Spans
from ctxlint.readers.logs.swe_agent import SweAgent
from ctxlint.readers.logs.vercel_ai import VercelAi

LOG_READERS: tuple[type[LogReader], ...] = (
    ClaudeCode,
    Codex,
    Pi,
    GeminiCli,
    Atif,
    SweAgent,
    PydanticAi,
    VercelAi,
    Http,
    PairedLists,
    Langfuse,
    LangSmith,
    Spans,
)
