id: oversized-tool-result
group: budget
level: warning
summary: One tool result is so large that it crowds out the rest of the context.
detector: limit
options:
  measure: tokens
  each: block
  sections: [tool_results]
  max: 10000
message: "{name} returned {amount:,} tokens in one result"
fix: page the result, keep a marked head and tail, or let a sub-agent read it and return its conclusion
why: >-
  A result stays in the history, so every later call pays for it again, and the model seldom needs
  more than a few of its lines.
examples:
  options: {max: 20}
  bad:
    - {role: user, content: Which orders failed?}
    - {role: assistant, tool_calls: [{id: a, function: {name: search_logs, arguments: "{}"}}]}
    - {role: tool, tool_call_id: a, content: "order 1 ok, order 2 ok, order 3 ok, order 4 ok, order 5 failed, order 6 ok"}
  good:
    - {role: user, content: Which orders failed?}
    - {role: assistant, tool_calls: [{id: a, function: {name: search_logs, arguments: '{"status": "failed"}'}}]}
    - {role: tool, tool_call_id: a, content: order 5 failed}
