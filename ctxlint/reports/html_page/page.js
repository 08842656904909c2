// Puts the page together, and keeps track of the chosen file, thread, call and block.

const page = document.getElementById("page");

function showOverview() {
  fill(page, overview(showFile));
}

function showFile(file) {
  const parts = { run: el("div"), call: el("div", { id: "call" }), block: el("div", { id: "block", class: "panel", tabindex: -1 }) };
  const actions = { openPlace, openBlock };
  const threadChoice = el("select", { "aria-label": "Thread", input: () => openThread(file.threads[threadChoice.selectedIndex]) },
    file.threads.map((one) => el("option", {}, `${one.label}, ${one.calls.length} call${one.calls.length > 1 ? "s" : ""}`)));
  const slider = el("input", { type: "range", min: 0, "aria-label": "Call", input: () => openCall(Number(slider.value)) });
  const stepBy = (step) => () => openBlock([...placed.keys()][[...placed.keys()].indexOf(chosen) + step] ?? chosen);
  const map = el("div");
  const caption = el("div");
  let thread, call, chart, placed, chosen;

  function openThread(next, index) {
    thread = next;
    threadChoice.selectedIndex = file.threads.indexOf(thread);
    slider.max = thread.calls.length - 1;
    slider.hidden = thread.calls.length === 1;
    chart = runChart(thread, file.largest.budget, openCall);
    fill(parts.run, chart.nodes);
    const wanted = index ?? largest(thread.calls, (one) => one.total).index;
    openCall(thread.calls.findIndex((one) => one.index === wanted));
  }

  function openCall(position) {
    call = thread.calls[position];
    slider.value = position;
    slider.setAttribute("aria-valuetext", `call ${call.index}`);
    chart.choose(position);
    placed = placedBlocks(file, call);
    fill(caption, el("p", {}, call.size), call.events.map((event) => el("p", { class: "quiet" }, `! ${event.description}`)),
      el("div", { class: "row quiet" }, stackOrder([call]).map((section) =>
        el("span", {}, swatch(section), `${section} ${number(call.sections[section])}`))));
    openBlock(placed.has(chosen) ? chosen : [...placed.keys()].at(-1));
  }

  function openBlock(id, place) {
    chosen = id;
    fill(map, contextMap(file, call, placed, chosen, actions));
    const piece = file.context.pieces[id];
    if (!piece) return;
    const block = placed.get(id);
    const facts = [piece.kind === "tool" ? "tool definition" : piece.role, piece.kind.startsWith("tool_") && piece.kind.slice(5), piece.name,
      piece.message && `message ${piece.message}`, `${number(block?.tokens ?? piece.tokens)} tokens`,
      block ? `at ${number(block.position)} (${percent(block.position / call.total)})` : "not in this call"];
    const text = blockText(piece, place);
    fill(parts.block, el("b", {}, facts.filter(Boolean).join(" · ")), text);
    text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - 60;
  }

  function openPlace(place) {
    openThread(file.threads.find((one) => one.calls.some((other) => other.index === place.call)), place.call);
    if (place.block !== null) openBlock(place.block, place);
    parts.block.focus({ preventScroll: true });
    parts.call.scrollIntoView();
  }

  fill(parts.call, el("h2", {}, "The context, to scale"), el("div", { class: "row" }, slider), caption, map,
    el("div", { class: "row" }, el("button", { click: stepBy(-1) }, "← Previous block"), el("button", { click: stepBy(1) }, "Next block →"),
      el("span", { class: "quiet" }, "Numbers are findings. An arc links a copy to its first. ◆ is a cache breakpoint.")),
    parts.block);
  const heading = el("h2", { tabindex: -1 }, file.path);
  fill(page, textures(),
    DATA.files.length > 1 && el("p", {}, link("← All files", showOverview)), heading,
    el("p", { class: "quiet" }, [file.format, file.threads[0].model, file.verdict].filter(Boolean).join(" · ")),
    summary(file, actions),
    el("h2", {}, "Tokens over the run"), file.threads.length > 1 && el("div", { class: "row" }, threadChoice), parts.run,
    parts.call, findingList(file, actions), heaviest(file, actions),
    el("div", { class: "row quiet" }, file.remarks.map((remark) => el("p", {}, remark))));
  openThread(file.threads.find((one) => one.calls.some((other) => other.index === file.largest.call)));
  if (DATA.files.length > 1) heading.focus();
}

if (DATA.files.length === 1) showFile(DATA.files[0]);
else if (DATA.files.length) showOverview();
