"use strict";

const report = JSON.parse(document.getElementById("contents").textContent);
const isTested = report.evaluation !== null;
const isTree = "nodes" in report.trials[0];
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9B800", "#777777"];

// Small pieces. Text always goes in through `append` or `textContent`, so it is never read as markup.

const byId = (id) => document.getElementById(id);
const colour = (label) => (label < COLOURS.length ? COLOURS[label] : `hsl(${(label * 137.5) % 360} 45% 55%)`);
const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (x) => (x === null || Number.isNaN(x) ? "\u2013" : format.format(x));
};
const count = formatter({ maximumFractionDigits: 1 });
const share = formatter({ style: "percent", minimumFractionDigits: 1 });
const figure = formatter({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
const ratio = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const className = (label) => [html("span", { class: "swatch", style: `background:${colour(label)}` }), report.classes[label]];

const numberCell = (text) => html("td", { class: "number" }, text);

function table(caption, titles, rows) {
  const headings = titles.map((title, place) => html("th", { scope: "col", class: place ? "number" : "" }, title));
  const lines = rows.map(([first, ...cells]) => html("tr", {}, html("th", { scope: "row" }, ...[first].flat()), ...cells));
  return html("table", { class: "plain" }, html("caption", {}, caption), html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...lines));
}

function scroller(id, content) {
  content.id = id;
  return html("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": content.caption.textContent }, content);
}

byId("call").textContent = report.call;
byId("credit").textContent = `Made with pyc50 ${report.version}.`;
byId("facts").append(...report.facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
