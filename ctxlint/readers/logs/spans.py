"""OpenTelemetry spans in OTLP, Tempo, Jaeger or flat form."""

from ctxlint.readers.collector import Collector
from ctxlint.readers.logs.log_reader import LogReader
from ctxlint.readers.logs.span_conventions import is_model_call, read_span_body, read_span_reply
from ctxlint.readers.logs.traced_calls import TracedCall, add_traced_calls
from ctxlint.readers.node import Node

_STARTS = ("startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time", "start_timestamp")


class Spans(LogReader):
    keys = _STARTS

    def __init__(self, collector: Collector) -> None:
        super().__init__(collector)
        self._calls: dict[object, TracedCall] = {}

    @staticmethod
    def recognises(node: Node) -> bool:
        has_attributes = "attributes" in node or ("tags" in node and "operationName" in node)
        return has_attributes and bool(node.first(*_STARTS)) and bool(node.first("name", "operationName"))

    def read(self, node: Node) -> None:
        attributes = _attributes(node.first("attributes", "tags").decoded())
        for event in node.first("events", "span_events").each():
            attributes = attributes.holding(_attributes(event["attributes"]).fields() | attributes.fields())
        if is_model_call(attributes):
            span_id = node.label("spanId", "spanID", "span_id") or node["context"].label("span_id")
            references = [reference.label("spanID") for reference in node["references"].each()]
            self._calls[span_id or node.route] = TracedCall(
                read_span_body(attributes),
                read_span_reply(attributes, node.time(*_STARTS)),
                node.label("parentSpanId", "parent_span_id", "parent_id") or next(iter(references), None),
            )
        for child in node["children"].each():
            self.read(child)

    def finish(self) -> None:
        add_traced_calls(self.collector, self._calls, "opentelemetry")


def _attributes(recorded: Node) -> Node:
    """Attributes as one object with dotted keys."""
    if recorded.is_list:
        return recorded.holding({pair["key"].as_text(): _untyped(pair["value"]) for pair in recorded})
    flat: dict[str, Node] = {}
    for key, value in recorded.fields().items():
        if value.is_object and "." not in str(key):
            flat |= {f"{key}.{inner}": leaf for inner, leaf in _attributes(value).fields().items()}
        else:
            flat[str(key)] = value
    return recorded.holding(flat)


def _untyped(value: Node) -> Node:
    """OTLP wraps each value in an object that names its type."""
    if "arrayValue" in value:
        return value.holding([_untyped(item).value for item in value["arrayValue"]["values"]])
    if "kvlistValue" in value:
        pairs = value["kvlistValue"]["values"]
        return value.holding({pair["key"].as_text(): _untyped(pair["value"]) for pair in pairs})
    return next(iter(value.fields().values()), value)
