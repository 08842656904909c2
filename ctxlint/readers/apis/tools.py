"""Tool definitions."""

from ctxlint.model import Block
from ctxlint.readers.apis.messages import Message, read_marker
from ctxlint.readers.node import Node

_SCHEMAS = ("input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema", "parameters")
_NOT_SHOWN = ("type", "cache_control", "defer_loading")


def read_tools(tools: Node) -> Message:
    read = Message([], [])
    tools = tools.decoded()
    if tools.value and not tools.is_list and not tools.is_object:
        raise tools.wrong_type("a list of tools")
    for entry in tools.each() if tools else ():
        entry = entry.decoded()
        if isinstance(entry.value, str):  # home-made logs may list only names
            entry = entry.holding({"name": entry})
        if not entry.is_object:
            raise entry.wrong_type("a tool definition")
        if "cachePoint" not in entry:
            group = entry.first("functionDeclarations", "function_declarations", "tools")
            read.blocks += (
                _read_tool(tool) for tool in (group.each() if group.value is not None else [entry])
            )
        read.markers += read_marker(entry, len(read.blocks) - 1)
    return read


def _read_tool(entry: Node) -> Block:
    tool = entry.first("function", "toolSpec", "custom")
    tool = tool if tool.is_object else entry
    definition = {}
    for key, value in tool.fields().items():
        if key in _SCHEMAS:
            definition["parameters"] = value["json"].decoded() if "json" in value else value.decoded()
        elif key not in _NOT_SHOWN:
            definition[key] = value
    built_in = entry.label("type") not in (None, "function", "custom") or "name" not in tool
    return Block(
        "tool",
        "system",
        entry.holding(definition).as_text(),
        entry.route,
        name=tool.label("name", "type") or next(map(str, definition), "tool"),
        provider_run=built_in,
        deferred=entry["defer_loading"].value is True or tool["defer_loading"].value is True,
    )
