// Builds elements. Text always goes in as a text node, so that nothing in a transcript is markup.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const WIDTH = 1000;
const SVG_TAGS = new Set(["svg", "g", "path", "rect", "line", "circle", "text", "title", "pattern"]);
// Each fill has a texture as well as a colour.
const TEXTURES = {
  tools: "M0 8L8 0", retrieval: "M0 0L8 8", summary: "M0 4H8M4 0V8", tool_results: "M3 4h2", reasoning: "M4 0V8",
  media: "M0 4H8", question: "M0 0L8 8M0 8L8 0", unrecorded: "M0 8L3 5M5 3L8 0", system: "M1 2h2M5 6h2", history: "",
};

function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function link(text, action) {
  return el("button", { class: "link", click: (event) => { event.stopPropagation(); action(); } }, text);
}

function textures() {
  return el("svg", { class: "definitions", "aria-hidden": true }, DATA.sections.map((section) =>
    el("pattern", { id: `fill-${section}`, width: 8, height: 8, patternUnits: "userSpaceOnUse" },
      el("rect", { width: 8, height: 8, style: `fill: var(--${section})` }),
      el("path", { d: TEXTURES[section], stroke: "#000", "stroke-opacity": 0.28, fill: "none" }))));
}

const paint = (section) => `url(#fill-${section})`;
const swatch = (section) => el("svg", { class: "swatch", viewBox: "0 0 14 14", "aria-hidden": true },
  el("rect", { width: 14, height: 14, fill: paint(section) }));
const number = (value) => Math.round(value).toLocaleString("en-US");
const percent = (share) => (share === null ? "unknown" : `${Math.round(share * 100)}%`);
const dollars = (amount) => (amount === null ? "unknown" : `$${amount.toFixed(amount < 0.1 ? 3 : 2)}`);
const largest = (items, size) => items.reduce((best, item) => (size(item) >= size(best) ? item : best));

// Where across a drawing a click fell, in the drawing's own units.
function clickedAt(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return ((event.clientX - box.left) / box.width) * WIDTH;
}
