"use strict";

const report = JSON.parse(document.getElementById("contents").textContent);
const isTested = report.evaluation !== null;
const isTree = report.kind === "trees";
const isCard = report.kind === "scorecard";
const PRINTED_COLUMNS = 6; // Of a matrix, side by side.
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9B800", "#777777"];

// Small pieces. Text always goes in through `append` or `textContent`, so it is never read as markup.

const byId = (id) => document.getElementById(id);
const colour = (label) => (label < COLOURS.length ? COLOURS[label] : `hsl(${(label * 137.5) % 360} 45% 55%)`);
const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (x) => (x === null || Number.isNaN(x) ? "\u2013" : format.format(x));
};
const [tenths, twoDigits] = [formatter({ maximumFractionDigits: 1 }), formatter({ maximumSignificantDigits: 2 })];
const count = (x) => (x > 0 && x < 1 ? twoDigits(x) : tenths(x)); // Weights may be small.
const exact = formatter({ maximumSignificantDigits: 6 });
const parts = (n) => `${count(n)} ${(isTree ? ["leaves", "leaf"] : ["rules", "rule"])[Number(n === 1)]}`;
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

// A matrix with a row for each predicted class: whole on the screen, and in parts that fit across the paper.
function matrices(id, caption, labels, values, format) {
  const part = (start, end) => {
    const which = end - start < labels.length ? `: columns ${start + 1} to ${Math.min(end, labels.length)} of ${labels.length}` : "";
    const cells = (row, i) => row.map((x, j) => html("td", { class: i === j ? "number right" : "number" }, format(x))).slice(start, end);
    const titles = ["Predicted\u00a0\u2193 Actual\u00a0\u2192", ...labels.slice(start, end).map((label) => report.classes[label])];
    return table(caption + which, titles, values.map((row, i) => [report.classes[labels[i]], ...cells(row, i)]));
  };
  const starts = labels.map((_, place) => place).filter((place) => place % PRINTED_COLUMNS === 0);
  return [scroller(id, part(0, labels.length)), starts.map((start) => part(start, start + PRINTED_COLUMNS))];
}

if (report.costs) {
  const some = report.costs.length < report.classes.length ? `, for the first ${report.costs.length} classes` : "";
  const [whole, printed] = matrices("cost-matrix", `The cost of each error${some}`, [...report.costs.keys()], report.costs, exact);
  byId("costs").hidden = false;
  byId("costs").append(html("div", { class: "on-screen" }, whole), html("div", { class: "printed" }, ...printed));
}
byId("call").textContent = report.call;
byId("credit").textContent = `Made with pyc50 ${report.version}.`;
byId("facts").append(...report.facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
