// The sections of every call, stacked against the budget, with cache reads and misses below.

const PLOT = { left: 62, right: WIDTH - 4, top: 22, bottom: 220, cacheTop: 262, cacheBottom: 332 };

function runChart(thread, budget, onChoose) {
  const calls = thread.calls;
  const step = Math.min(160, (PLOT.right - PLOT.left) / calls.length);
  const gap = step > 8 ? 2 : 0;
  const x = (n) => PLOT.left + n * step;
  const peak = largest(calls, (call) => call.total).total;
  const limit = thread.window && budget ? thread.window * budget : null;
  const ceiling = Math.max(peak, limit && limit < 3 * peak ? limit : 0) * 1.05;
  const y = (tokens) => PLOT.bottom - (tokens / ceiling) * (PLOT.bottom - PLOT.top);
  const cacheY = (tokens) => PLOT.cacheBottom - (tokens / peak) * (PLOT.cacheBottom - PLOT.cacheTop);

  // One path for a whole series keeps a run of thousands of calls quick.
  const series = (section, scale, bounds) => el("path", {
    fill: paint(section),
    d: calls.map((call, n) => {
      const [low, high] = bounds(call, n);
      return high > low ? `M${x(n)} ${scale(low)}h${step - gap}V${scale(high)}H${x(n)}z` : "";
    }).join(""),
  });
  const heights = calls.map(() => 0);
  const sections = stackOrder(calls);
  const stacks = sections.map((section) =>
    series(section, y, (call, n) => [heights[n], (heights[n] += call.sections[section] || 0)]));
  const knowsCache = calls.some((call) => call.cache.read !== null);
  const cursor = el("rect", { class: "chosen", y: PLOT.top - 2, width: Math.max(2, step - gap),
    height: (knowsCache ? PLOT.cacheBottom : PLOT.bottom) - PLOT.top + 4 });

  const chart = el("svg", {
    class: "clickable", viewBox: `0 0 ${WIDTH} ${knowsCache ? PLOT.cacheBottom + 6 : PLOT.bottom + 24}`, role: "img",
    "aria-label": `Tokens by section over ${calls.length} calls, peaking at ${number(peak)}`,
    click: (event) => onChoose(Math.max(0, Math.min(calls.length - 1, Math.floor((clickedAt(event) - PLOT.left) / step)))),
  },
  ticks(ceiling, 5).map((tokens) => gridLine(y(tokens), number(tokens))),
  stacks,
  ticks(calls.length, 8).filter((n) => Number.isInteger(n) && n < calls.length).map((n) =>
    el("text", { x: x(n), y: PLOT.bottom + 16 }, `call ${calls[n].index}`)),
  limit && budgetLine(limit < ceiling ? y(limit) : null, `budget ${number(limit)} (${percent(budget)} of the window)`),
  calls.map((call, n) => call.events.filter((event) => event.kind === "compacted").map((event) =>
    el("g", {}, el("title", {}, event.description),
      el("line", { class: "event", x1: x(n), x2: x(n), y1: PLOT.top, y2: PLOT.bottom }),
      el("text", { x: x(n) + 4, y: PLOT.top + 22 }, "compacted")))),
  knowsCache && [
    gridLine(cacheY(0), "cache"),
    series("history", cacheY, (call) => [0, call.cache.read || 0]),
    series("question", cacheY, (call) => [call.cache.read ?? call.total, call.total]),
  ],
  cursor);

  const isReported = calls.some((call) => call.cache.reported_read !== null);
  const key = el("div", { class: "row quiet" }, sections.map((section) => el("span", {}, swatch(section), section)));
  const cacheKey = el("div", { class: "row quiet" }, knowsCache
    ? [el("span", {}, swatch("history"), isReported ? "read from the cache" : "reusable from the cache, going by the requests"),
      el("span", {}, swatch("question"), "paid in full")]
    : "The recording does not show cache use.");
  return { nodes: [key, chart, cacheKey], choose: (n) => cursor.setAttribute("x", x(n)) };
}

// What never changes lies at the bottom.
function stackOrder(calls) {
  const present = DATA.sections.filter((section) => calls.some((call) => call.sections[section]));
  return [...present.filter((section) => section === "unrecorded"), ...present.filter((section) => section !== "unrecorded")];
}

function ticks(most, count) {
  const magnitude = 10 ** Math.floor(Math.log10(most / count));
  const step = [1, 2, 5, 10].find((factor) => factor * magnitude * count >= most) * magnitude;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, n) => Number((n * step).toFixed(6)));
}

function gridLine(y, label) {
  return [el("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }),
    el("text", { x: PLOT.left - 6, y: y + 4, "text-anchor": "end" }, label)];
}

function budgetLine(y, label) {
  return [y !== null && el("line", { class: "limit", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }),
    el("text", { x: PLOT.left + 4, y: y === null ? 12 : y - 5 }, y === null ? `↑ ${label}` : label)];
}
