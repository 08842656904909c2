"""The request fields that change what is counted, cached or accepted."""

from ctxlint.model import Settings
from ctxlint.readers.node import Node

_MAX_OUTPUT = ("max_completion_tokens", "max_tokens", "max_output_tokens", "maxOutputTokens", "maxTokens")
_SERVER_HISTORY = ("previous_response_id", "conversation", "cachedContent", "cached_content")
_SCHEMAS = ("responseSchema", "response_schema", "responseJsonSchema", "response_json_schema")
_GROUPS = (
    *("generationConfig", "generation_config", "config", "inferenceConfig", "additionalModelRequestFields"),
    *("toolConfig", "output_config", "kwargs", "model_parameters", "extra_body"),
)


def flattened(body: Node) -> Node:
    """The body with the fields of its option groups lifted to the top."""
    fields = body.fields()
    for group in _GROUPS:
        if group in body:
            fields = body[group].fields() | fields
    return body.holding(fields)


def read_settings(body: Node) -> Settings:
    choice = body.first("tool_choice", "toolChoice", "function_call")
    thinking = body.first("thinking", "thinkingConfig", "thinking_config", "reasoning_config")
    return Settings(
        max_output=body.count(*_MAX_OUTPUT),
        tool_choice=_tool_choice(choice),
        parallel_tools=body["parallel_tool_calls"].value is not False
        and not choice["disable_parallel_tool_use"],
        thinking=thinking.as_text() if thinking and thinking["type"].value != "disabled" else None,
        effort=body.label("reasoning_effort", "effort") or body["reasoning"].label("effort"),
        output_schema=_output_schema(body).as_text() or None,
        server_history=bool(body.first(*_SERVER_HISTORY)),
        remote_tools=bool(body["mcp_servers"]) or body["web_search_options"].is_object,
        auto_truncate=body["truncation"].value == "auto" or "context_management" in body,
    )


def _tool_choice(choice: Node) -> str | None:
    if name := (choice.first("function", "tool") or choice).label("name"):
        return f"tool:{name}"
    mode = choice.label() or choice.label("type") or next(map(str, choice.fields()), None)
    return "any" if mode == "required" else mode


def _output_schema(body: Node) -> Node:
    wanted = body.first("response_format", "output_format", "format") or body["text"]["format"]
    wanted = wanted["json_schema"] or wanted
    if "schema" in wanted:
        return wanted
    bedrock = body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"].decoded()
    schema = bedrock or body.first(*_SCHEMAS)
    return body.holding({"schema": schema} if schema else None)
