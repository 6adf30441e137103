
const COLOURS = ["blue", "teal", "amber", "violet", "grey"].map((name) => `var(--${name})`);
const PLOT = { width: 920, left: 58, top: 18, bottom: 20 };

const legend = (names) =>
  html("p", { class: "legend" },
    names.map((name, i) => html("span", {}, html("i", { style: `background:${COLOURS[i]}` }), name)));

// A chart of labelled columns against values from 0 to `top`. `draw` gets the two scales.
function chart({ labels, top, height, tick, format }, draw) {
  const column = (PLOT.width - PLOT.left) / Math.max(labels.length, 1);
  const x = (index) => PLOT.left + index * column;
  const y = (value) => PLOT.top + height * (1 - value / Math.max(top, 1));
  const axes = [];
  for (let value = 0; value <= top; value += tick) {
    axes.push(svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.width, y1: y(value), y2: y(value) }));
    axes.push(svg("text", { class: "faint", x: PLOT.left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)));
  }
  const every = Math.ceil((7 * largest(labels.map((label) => label.length)) + 6) / column);
  labels.forEach((label, index) => {
    if (index % every !== 0) return;
    axes.push(svg("text", { class: "faint", x: x(index + 0.5), y: y(0) + 14, "text-anchor": "middle" }, label));
  });
  return svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.top + height + PLOT.bottom}` }, axes, draw(x, y, column));
}

function roundTick(top) {
  const power = 10 ** Math.floor(Math.log10(Math.max(top / 4, 1)));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= top / 4);
}

function drawCycles(profile, choose) {
  const layers = profile.layers.filter((layer) => layer.kernel !== "");
  const totals = new Map();
  for (const layer of layers) totals.set(layer.name, (totals.get(layer.name) ?? 0) + layer.share);
  const kinds = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const names = kinds.map((name) => `${name} ${percent(totals.get(name))}`);
  if (names.length > COLOURS.length) names.splice(COLOURS.length - 1, Infinity, "others");
  const top = largest(layers.map((layer) => layer.cycles));
  const frame = { labels: layers.map((layer) => layer.label), top, height: 130, tick: roundTick(top), format: count };
  return [legend(names), chart(frame, (x, y, column) =>
    layers.map((layer, index) => {
      const width = Math.min(0.8 * column, 48);
      const bar = svg("rect", {
        class: "bar", x: x(index + 0.5) - width / 2, width, y: y(layer.cycles), height: y(0) - y(layer.cycles),
        fill: COLOURS[Math.min(kinds.indexOf(layer.name), COLOURS.length - 1)],
      }, tooltip(`${layer.label} ${layer.name}\n${grouped(layer.cycles)} cycles, ${percent(layer.share)}`));
      bar.addEventListener("click", () => choose(layer));
      return bar;
    }))];
}

function drawArena(arena) {
  const kinds = ["activation", "lines", "scratch", "state"];
  const tick = 2 ** Math.ceil(Math.log2(Math.max(arena.bytes / 6, 1)));
  const frame = { labels: arena.times, top: arena.bytes, height: 200, tick, format: bytes };
  return [legend(["activations", "line buffers", "kernel scratch", "state"]), chart(frame, (x, y, column) => {
    const late = arena.peak_time > arena.times.length / 2;
    return [
      ...arena.buffers.map((buffer) => svg("rect", {
        class: "buffer", x: x(buffer.first), width: x(buffer.last + 1) - x(buffer.first),
        y: y(buffer.offset + buffer.bytes), height: y(0) - y(buffer.bytes), fill: COLOURS[kinds.indexOf(buffer.kind)],
      }, tooltip(`${buffer.name || buffer.kind}\n${grouped(buffer.bytes)} bytes at ${grouped(buffer.offset)}`))),
      svg("rect", { class: "peak", x: x(arena.peak_time), width: column, y: y(arena.bytes), height: y(0) - y(arena.bytes) }),
      svg("text", { class: "peak-label", x: x(arena.peak_time + (late ? 1 : 0)), y: 12, "text-anchor": late ? "end" : "start" },
        `peak: ${grouped(arena.peak_bytes)} bytes live`),
    ];
  })];
}
