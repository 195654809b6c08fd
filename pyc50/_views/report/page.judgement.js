// The model on new rows, and what drives it.

const MOST_BARS = 20;
const CHARTS = {
  roc: "How much of the class is found for each share of false alarms. Nearer the top left is better.",
  "precision-recall": "How many of the flagged rows are right, as more of the class is found. Higher is better.",
  calibration: "How often the class occurs at each probability. Nearer the diagonal is better.",
  gain: "How much of the class the most probable rows hold. Steeper is better.",
};

function chart({ kind, titles: [title, across, up], curves }) {
  const [x, y] = [(value) => 40 + 190 * value, (value) => 200 - 190 * value];
  const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const picture = svg("svg", { viewBox: "0 0 240 240", role: "img", "aria-label": `${title}: ${up} against ${across}` });
  for (const tick of [0, 0.5, 1]) {
    picture.append(line("grid", tick, 0, tick, 1), line("grid", 0, tick, 1, tick));
    picture.append(svg("text", { x: x(tick), y: 215 }, String(tick)), svg("text", { x: 28, y: y(tick) + 4 }, String(tick)));
  }
  picture.append(svg("text", { x: 135, y: 232 }, across), svg("text", { transform: "translate(11 105) rotate(-90)" }, up));
  for (const { label, baseline, points } of curves) {
    const isStepped = kind === "precision-recall";
    const corners = points.flatMap(([a, b], i) => (isStepped && i ? [[points[i - 1][0], b], [a, b]] : [[a, b]]));
    picture.append(line("baseline", 0, baseline[0], 1, baseline[1]));
    picture.append(svg("polyline", { stroke: colour(label), points: corners.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }));
    for (const [a, b] of kind === "calibration" ? points : []) {
      picture.append(svg("circle", { cx: x(a), cy: y(b), r: 3, fill: colour(label) }));
    }
  }
  const key = curves.map(({ label, note }) => html("li", {}, ...className(label), note && `: ${note}`));
  return html("figure", {}, html("figcaption", {}, title), picture, html("ul", { class: "key" }, ...key), html("p", { class: "note" }, CHARTS[kind]));
}

function showEvaluation({ rows, verdict, figures, byClass, charts, groups, positive, thresholds, confusion: matrix }) {
  byId("evaluation").hidden = byId("details").hidden = false;
  byId("evaluation-title").textContent = `Judged on ${rows}`;
  byId("verdict").textContent = verdict;
  byId("figures").append(...figures.map(([name, value, note]) => html("div", {}, html("dt", {}, name), html("dd", {}, value, html("small", {}, note)))));

  const formats = [count, count, count, share, share, share];
  const classes = byClass.map(([label, ...values]) => [className(label), ...values.map((x, i) => numberCell(formats[i](x)))]);
  byId("classes").prepend(scroller("by-class", table("By class", ["Class", "Rows", "Predicted", "Right", "Precision", "Recall", "F1"], classes)));
  const some = matrix.labels.length < report.classes.length ? `, for the ${matrix.labels.length} commonest classes` : "";
  const [whole, printed] = matrices("confusion", `Confusion matrix${some}`, matrix.labels, matrix.counts, count);
  byId("matrix").append(whole);
  byId("printed-matrix").append(...printed);

  if (groups) {
    const lines = groups.rows.map(([name, size, ...values]) => [name, numberCell(count(size)), ...values.map(figure).map(numberCell)]);
    byId("classes").append(scroller("by-group", table("By group", groups.titles, lines)));
  }

  byId("charts").append(...charts.map(chart));
  const drawn = Math.max(0, ...charts.map(({ curves }) => curves.length));
  if (positive === null && drawn && drawn < byClass.length) {
    byId("drawn").textContent = `The curves are for the ${drawn} commonest of the ${byClass.length} classes, each against the rest.`;
  }
  byId("threshold-view").hidden = !thresholds.length;
  const lines = thresholds.map((row) => [
    [exact(row.threshold), html("small", {}, row.note)],
    ...[row.flagged, row.true_positives, row.false_positives, row.false_negatives].map((x) => numberCell(count(x))),
    ...[share(row.precision), share(row.recall), figure(row.cost)].map(numberCell),
  ]);
  const titles = ["Threshold", "Flagged", "Found", "False alarms", "Missed", "Precision", "Recall", "Cost"];
  byId("threshold-view").prepend(scroller("thresholds", table(`If a row is called ${report.classes[positive]} from a probability up`, titles, lines)));
}

function bars(id, title, meaning, scores, format) {
  const most = Math.max(...scores.slice(0, MOST_BARS).map(([, score]) => score), 1e-9);
  const lines = scores.slice(0, MOST_BARS).map(([name, score, sd]) => {
    const bar = html("div", { class: "shares", style: `width:${(100 * Math.max(score, 0)) / most}%` });
    return html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, bar), numberCell(format(score) + (sd === undefined ? "" : ` \u00b1 ${format(sd)}`)));
  });
  const rest = !scores.length ? " No predictor has any." : scores.length > MOST_BARS ? ` These are the first ${MOST_BARS} of ${count(scores.length)}.` : "";
  byId("drivers").append(html("figure", {}, html("figcaption", {}, title), html("p", { class: "note" }, meaning + rest), html("table", { id, class: "bars" }, ...lines)));
}

function showDrivers({ evaluation, usage }) {
  if (evaluation) {
    const { importance, contributions, sampled } = evaluation;
    const rows = sampled ? `a sample of ${count(sampled)} new rows` : "the new rows";
    const change = importance.metric === "auc" ? "the AUC falls" : "the cost rises";
    bars("importance", "Importance", `How far ${change} when a column of ${rows} is shuffled, and the spread of that. More means that the model needs it more.`, importance.scores, figure);
    if (contributions) {
      const meaning = `How far each predictor moves the probability of ${report.classes[contributions.label]}, up or down, on average over ${rows}.`;
      bars("contributions", "Contributions", meaning, contributions.scores, figure);
    }
  }
  const meaning = usage.metric === "usage" ? "The share of the training rows for which each predictor is consulted." : "Each predictor's share of the tests.";
  bars("usage", "Usage in training", `${meaning} Even noise can score highly.`, usage.scores, share);
}

function showErrors(lines) {
  const last = report.trials.length - 1;
  const top = Math.ceil(10 * Math.max(...lines.flatMap(({ values }) => values), 0.01)) / 10;
  const [x, y] = [(trial) => 45 + (265 * trial) / last, (value) => 150 - (140 * value) / top];
  const picture = svg("svg", { viewBox: "0 0 320 185", role: "img", "aria-label": "The error against the trials" });
  for (const value of [0, top / 2, top]) {
    picture.append(svg("line", { class: "grid", x1: x(0), x2: x(last), y1: y(value), y2: y(value) }), svg("text", { x: 22, y: y(value) + 4 }, share(value)));
  }
  picture.append(...[0, last].map((trial) => svg("text", { x: x(trial), y: 166 }, String(trial))), svg("text", { x: 177, y: 178 }, "Trial"));
  const key = lines.map(({ name, values }, place) => {
    picture.append(svg("polyline", { stroke: COLOURS[2 + place], points: values.map((value, trial) => `${x(trial)},${y(value)}`).join(" ") }));
    return html("li", {}, html("span", { class: "swatch", style: `background:${COLOURS[2 + place]}` }), `${name}: from ${share(values[0])} to ${share(values.at(-1))}`);
  });
  const meaning = html("p", { class: "note" }, "The share of the rows that C5.0 gets wrong, before any calibration or decision. Lower is better.");
  byId("drivers").append(html("figure", { id: "errors" }, html("figcaption", {}, "Each trial's error"), meaning, picture, html("ul", { class: "key" }, ...key)));
}

if (isTested) showEvaluation(report.evaluation);
showDrivers(report);
if (report.errors?.length) showErrors(report.errors);
