// A scatter plot that steps through its frames. Its JSON is written back only as text.

const SVG = "http://www.w3.org/2000/svg";

/** From the unit square to a chart's own units. */
function place(x, y) {
  return [100 * x, 100 - 100 * y];
}

function shape(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** Shapes differ as well as colours. ``size`` multiplies the area. */
function symbol(kind, [x, y], size = 1) {
  const r = 1.2 * Math.sqrt(size);
  const outlines = {
    cut: `M${x} ${y - 1.6 * r}v${3.2 * r}`,
    positive: `M${x} ${y - 1.5 * r}l${1.35 * r} ${2.3 * r}h${-2.7 * r}z`,
    new: `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`,
    region: `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}z`,
  };
  if (kind in outlines) return shape("path", { class: kind, d: outlines[kind] });
  return shape("circle", { class: kind, cx: x, cy: y, r: kind === "marked" ? 1.5 * r + 0.4 : r });
}

/** The segment between two rows, and a tie from it to the new row that was made from them. */
function offspringShapes([x0, y0], [x1, y1], [x, y]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0;
  const foot = place(x0 + along * dx, y0 + along * dy);
  return [
    shape("path", { class: "segment", d: `M${place(x0, y0)}L${place(x1, y1)}` }),
    shape("path", { class: "tie", d: `M${foot}L${place(x, y)}` }),
    symbol("new", place(x, y)),
  ];
}

function frameShapes(points, { weights, marked, offspring, region, cut }) {
  const [left, bottom, right, top] = region;
  const [x0, y0, x1, y1] = cut;
  const corners = `M${place(left, bottom)}L${place(left, top)}L${place(right, top)}`;
  const rowSymbol = (kind, row) => symbol(kind, place(...points[row]), weights[row]);
  return [
    ...(region.length
      ? [shape("path", { class: "region", d: `${corners}L${place(right, bottom)}z` })]
      : []),
    ...(cut.length
      ? [shape("path", { class: "cut", d: `M${place(x0, y0)}L${place(x1, y1)}` })]
      : []),
    ...points.map(([, , isPositive], row) => rowSymbol(isPositive ? "positive" : "negative", row)),
    ...marked.map((row) => rowSymbol("marked", row)),
    ...offspring.flatMap(([from, to, ...own]) => offspringShapes(points[from], points[to], own)),
  ];
}

function startStepper(widget) {
  const { points, values, frames } = JSON.parse(widget.querySelector("script").textContent);
  const inputs = [...widget.querySelectorAll("input")];
  for (const icon of widget.querySelectorAll("[data-symbol]")) {
    icon.append(symbol(icon.dataset.symbol, [0, 0], 1.8));
  }

  function update() {
    let at = 0;
    for (const [index, input] of inputs.entries()) {
      at = at * values[index].length + input.valueAsNumber;
      input.ariaValueText = values[index][input.value];
      input.labels[0].querySelector("data").textContent = values[index][input.value];
    }
    widget.querySelector("g").replaceChildren(...frameShapes(points, frames[at]));
    widget.querySelector(".told").textContent = frames[at].text;
  }

  widget.querySelector(".still").hidden = true;
  widget.querySelector(".live").hidden = false;
  widget.addEventListener("input", update);
  update();
}

document.querySelectorAll(".stepper").forEach(startStepper);
