// The sliders. All words come from the page, and all values from its JSON, which is written back
// only as text. Controls and numbers are both drawn from one state: the name of a model, the cost of
// a miss, and a rule, which is "own", "cheapest" or a threshold.

const RATES = ["precision", "recall", "fp_rate", "f0.5", "f1", "f2"];
const COUNTS = ["tp", "fn", "fp", "tn"];
const TICKS = 5;

/** As the page's tables have it: ? is undefined, and an exact half goes to the even digit. */
function number(value, decimals = 3) {
  if (!Number.isFinite(value)) return "?";
  const isHalf = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  const unit = 10 ** decimals;
  return (isHalf ? (2 * Math.round((value * unit) / 2)) / unit : value).toFixed(decimals);
}

function amount(value) {
  return String(Number(number(value, 2)));
}

function fScore(precision, recall, n) {
  if (precision === 0 && recall === 0) return 0;
  return ((1 + n * n) * precision * recall) / (n * n * precision + recall);
}

function thresholdText(cut) {
  return cut === null ? "> 1" : String(cut);
}

function roughThreshold(cut) {
  const rounded = cut && Number(cut.toPrecision(2));
  if (rounded > 0 && rounded < 0.0001) return cut.toExponential(0);
  return rounded === 1 && cut < 1 ? "≈1" : thresholdText(rounded);
}

function costText(cost) {
  return String(Number(cost < 1 ? cost.toPrecision(3) : amount(cost)));
}

function roughCost(cost) {
  return cost.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

function pointAt(model, at) {
  const [tp, fp] = [model.tp[at], model.fp[at]];
  const [fn, tn] = [model.positives - tp, model.negatives - fp];
  const [precision, recall] = [tp / (tp + fp), tp / model.positives];
  const point = { tp, fp, fn, tn, precision, recall, fp_rate: fp / model.negatives };
  for (const n of [0.5, 1, 2]) point[`f${n}`] = fScore(precision, recall, n);
  return { ...point, cost: model.cost[at], missed: model.missed[at] };
}

function totalCost(model, point, miss) {
  return point.cost + (miss - model.stated) * point.missed;
}

function pathThrough(points) {
  const known = points.filter((point) => point.every(Number.isFinite));
  return known.map(([x, y], index) => `${index ? "L" : "M"}${100 * x},${100 - 100 * y}`).join("");
}

function drawCurves(roc, prc, model) {
  const points = model.tp.map((_, at) => pointAt(model, at));
  const steps = points.flatMap(({ recall, precision }, at) => [
    [recall, precision],
    [points[at + 1]?.recall, precision],
  ]);
  const share = model.positives / (model.positives + model.negatives);
  const draw = (chart, part, path) => chart.querySelector(part).setAttribute("d", path);
  draw(roc, ".curve", pathThrough(points.map(({ fp_rate, recall }) => [fp_rate, recall])));
  draw(prc, ".curve", pathThrough(steps));
  draw(prc, ".chance", `${pathThrough([[0, share]])}H100`);
}

function mark(chart, x, y) {
  const dot = chart.querySelector("circle");
  dot.setAttribute("cx", 100 * (x || 0));
  dot.setAttribute("cy", 100 - 100 * (y || 0));
  dot.setAttribute("visibility", [x, y].every(Number.isFinite) ? "visible" : "hidden");
}

/** A slider has a step for each value, so its scale says which values lie where. */
function drawScale(slider, values, text) {
  const last = values.length - 1;
  const places = Array.from({ length: TICKS }, (_, n) => Math.round((n * last) / (TICKS - 1)));
  const ticks = [...new Set(places)].map((at) => {
    const tick = document.createElement("span");
    tick.style.setProperty("--at", at / last);
    tick.textContent = text(values[at]);
    return tick;
  });
  slider.max = last;
  slider.nextElementSibling.replaceChildren(...ticks);
}

function listMistakes(list, model, { rows, count }) {
  const lines = rows.slice(0, count).map(([row, actual, score]) => {
    const line = document.createElement("tr");
    for (const text of [row, model.classes[actual], score]) line.insertCell().textContent = text;
    line.cells[1].className = "words";
    return line;
  });
  list.querySelector("tbody").replaceChildren(...lines);
  list.querySelector(".cut").hidden = lines.length === count;
  list.querySelector("[data-show=count]").textContent = count;
  list.querySelector("[data-show=listed]").textContent = lines.length;
}

/** Only Back and Forward resume. A page that is opened anew starts at its answer. */
function memoryOf(key) {
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  // A browser may forbid storage, and then there is nothing to resume.
  const tried = (action) => {
    try {
      return action();
    } catch {
      return null;
    }
  };
  return {
    resumed: isReturn ? tried(() => JSON.parse(sessionStorage.getItem(key))) : null,
    keep: (state) => tried(() => sessionStorage.setItem(key, JSON.stringify(state))),
  };
}

function startSliders(widget, index) {
  const find = (selector) => widget.querySelector(selector);
  const { models, first, costs } = JSON.parse(find("script").textContent);
  const [choice, threshold, cost, lister] = ["model", "threshold", "cost", "list"].map((name) =>
    find(`[name=${name}]`),
  );
  const rules = widget.querySelectorAll("[name=rule]");
  const [roc, prc] = widget.querySelectorAll(".chart");
  const named = (name) => models.find((model) => model.name === name);
  const { resumed, keep } = memoryOf(`${location.pathname} sliders ${index}`);
  const state = { name: models[first].name, miss: models[first].stated, rule: "own", lists: false };
  if (resumed && named(resumed.name) && costs.includes(resumed.miss)) Object.assign(state, resumed);

  function show(name, value, text = value) {
    for (const cell of widget.querySelectorAll(`[data-show="${name}"]`)) {
      Object.assign(cell, { value, textContent: text });
    }
  }

  function placeOf(model, rule) {
    if (rule === "own") return model.start;
    if (rule === "cheapest") return model.cheapest[costs.indexOf(state.miss)];
    const at = model.thresholds.findIndex((cut) => (cut ?? Infinity) >= (rule ?? Infinity));
    return at < 0 ? model.thresholds.length - 1 : at;
  }

  function drawControls(model, at) {
    const cases = {
      cut: state.rule !== "own" || model.isCut,
      priced: model.hasCosts,
      varies: model.varies,
      repeated: model.repeats > 1,
      pooled: model.repeats > 1 && !model.mean,
      apart: Boolean(model.mean),
    };
    for (const part of widget.querySelectorAll("[data-if], [data-unless]")) {
      part.hidden = part.dataset.if ? !cases[part.dataset.if] : cases[part.dataset.unless];
    }
    choice.selectedIndex = models.indexOf(model);
    threshold.value = at;
    cost.value = costs.indexOf(state.miss);
    for (const button of rules) button.ariaPressed = button.value === state.rule;
    show("threshold", model.thresholds[at] ?? Infinity, thresholdText(model.thresholds[at]));
    show("miss", state.miss, costText(state.miss));
    for (const slider of [threshold, cost]) {
      slider.ariaValueText = slider.labels[0].querySelector("b:not([hidden])").textContent;
    }
  }

  function drawValues(model, at) {
    const point = state.rule === "own" ? (model.mean ?? model.own) : pointAt(model, at);
    const least = placeOf(model, "cheapest");
    const priced = { total_cost: point, own_cost: model.own, least_cost: pointAt(model, least) };
    for (const name of RATES) show(name, point[name] ?? NaN, number(point[name]));
    for (const name of COUNTS) show(name, point[name], amount(point[name]));
    for (const [name, each] of Object.entries(priced)) {
      const total = totalCost(model, each, state.miss);
      show(name, total, amount(total));
    }
    show("cheapest", model.thresholds[least] ?? Infinity, thresholdText(model.thresholds[least]));
    mark(roc, point.fp_rate, point.recall);
    mark(prc, point.recall, point.precision);
  }

  function drawMistakes(model, at) {
    lister.ariaExpanded = state.lists;
    find(".mistakes").hidden = !state.lists;
    for (const list of state.lists ? widget.querySelectorAll("[data-list]") : []) {
      const { rows, counts, own } = model[list.dataset.list];
      listMistakes(list, model, state.rule === "own" ? own : { rows, count: counts[at] });
    }
  }

  function update(change = {}) {
    const model = named(Object.assign(state, change).name);
    if (change.name !== undefined) {
      drawScale(threshold, model.thresholds, roughThreshold);
      drawCurves(roc, prc, model);
      show("label", model.classes[model.positive]);
      show("repeats", model.repeats);
    }
    const at = placeOf(model, state.rule);
    drawControls(model, at);
    drawValues(model, at);
    drawMistakes(model, at);
    keep(state);
  }

  choice.addEventListener("change", () => {
    const { name, stated } = models[choice.selectedIndex];
    // Each data set may state its own cost. One that the reader has set is kept.
    update({ name, miss: state.miss === named(state.name).stated ? stated : state.miss });
  });
  threshold.addEventListener("input", () =>
    update({ rule: named(state.name).thresholds[threshold.value] }),
  );
  cost.addEventListener("input", () => update({ miss: costs[cost.value] }));
  for (const button of rules)
    button.addEventListener("click", () => update({ rule: button.value }));
  lister.addEventListener("click", () => {
    update({ lists: !state.lists });
    find("[data-list]").scrollIntoView({ block: "nearest" });
  });
  find(".still").hidden = true;
  find(".live").hidden = false;
  drawScale(cost, costs, roughCost);
  update({ name: state.name });
}

document.querySelectorAll(".sliders").forEach(startSliders);
