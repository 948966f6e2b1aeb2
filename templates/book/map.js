// Paints the map in tiles, each when it comes into sight and as sharp as the screen can show.
// The picture is an SVG, which a browser without scripts shows as it is. Laying out its thousands
// of symbols takes seconds, though, so here it is only read.
const TILE = 400; // CSS pixels
const INK = 2; // millimetres: further than any line reaches from its path

function markOf(path) {
  const get = (name) => path.getAttribute(name);
  const stroke = get("stroke");
  return {
    path: new Path2D(get("d")),
    stroke,
    fill: stroke ? null : get("fill"),
    opacity: Number(get("fill-opacity") ?? get("stroke-opacity") ?? 1),
    width: Number(get("stroke-width")),
    cap: get("stroke-linecap") ?? "butt",
    dash: get("stroke-dasharray")?.split(" ").map(Number) ?? [],
  };
}

// Each symbol's marks, and how far they reach from its origin.
function symbolsOf(picture) {
  const groups = [...picture.querySelectorAll("defs > g")];
  const probes = groups.map((group) => {
    const probe = document.createElementNS(group.namespaceURI, "path");
    probe.setAttribute("d", [...group.children].map((path) => path.getAttribute("d")).join(""));
    return probe;
  });
  sheet.querySelector("defs").append(...probes);
  const boxes = probes.map((probe) => probe.getBBox());
  for (const probe of probes) probe.remove();
  return new Map(
    groups.map((group, index) => {
      const { x, y, width, height } = boxes[index];
      const reach = Math.hypot(Math.max(-x, x + width), Math.max(-y, y + height));
      return [`#${group.id}`, { marks: [...group.children].map(markOf), reach }];
    }),
  );
}

function readScene() {
  const source = sheet.querySelector("noscript");
  const picture = new DOMParser().parseFromString(source.textContent.trim(), "image/svg+xml");
  source.remove();
  const symbols = symbolsOf(picture);
  return [...picture.querySelectorAll(":is(#terrain, #age) :is(path, use)")].map((element) => {
    if (element.localName === "path") {
      return { marks: [markOf(element)], x: 0, y: 0, scale: 1, turn: 0, reach: Infinity };
    }
    const { marks, reach } = symbols.get(element.getAttribute("xlink:href"));
    const [x, y, scale, degrees = 0] = element.getAttribute("transform").match(/[-.\d]+/g).map(Number);
    return { marks, x, y, scale, turn: (degrees * Math.PI) / 180, reach: reach * scale + INK };
  });
}

let scene;

function paint(tile) {
  scene ??= readScene();
  const [left, top, side] = tile.shows;
  tile.width = tile.height = Math.round(TILE * Math.min(Math.max(devicePixelRatio, 1.5), 2.5));
  const [pen, zoom] = [tile.getContext("2d"), tile.width / side];
  pen.lineJoin = "round";
  for (const { marks, x, y, scale, turn, reach } of scene) {
    if (x + reach < left || x - reach > left + side || y + reach < top || y - reach > top + side) continue;
    const [cos, sin] = [Math.cos(turn) * scale * zoom, Math.sin(turn) * scale * zoom];
    pen.setTransform(cos, sin, -sin, cos, (x - left) * zoom, (y - top) * zoom);
    for (const mark of marks) {
      pen.globalAlpha = mark.opacity;
      if (mark.fill) {
        pen.fillStyle = mark.fill;
        pen.fill(mark.path);
      } else {
        pen.strokeStyle = mark.stroke;
        pen.lineWidth = mark.width;
        pen.lineCap = mark.cap;
        pen.setLineDash(mark.dash);
        pen.stroke(mark.path);
      }
    }
  }
}

// One tile at a time, so that typing and scrolling go on meanwhile.
const waiting = new Set();
let timer;

function paintNext() {
  const [tile] = waiting;
  waiting.delete(tile);
  if (tile) paint(tile);
  sheet.ariaBusy = waiting.size > 0;
  if (waiting.size) timer = setTimeout(paintNext);
}

const lookout = new IntersectionObserver(
  (changes) => {
    for (const { target: tile, isIntersecting } of changes) {
      if (isIntersecting) waiting.add(tile);
      else if (!waiting.delete(tile)) tile.width = tile.height = 0; // a phone has little memory
    }
    clearTimeout(timer);
    timer = setTimeout(paintNext);
  },
  { root: pan, rootMargin: `${TILE / 5}px` },
);

function layTiles() {
  const [left, top, width] = sheet.dataset.box.split(" ").map(Number);
  const [step, tiles] = [width / sheet.clientWidth, []];
  lookout.disconnect();
  waiting.clear();
  sheet.ariaBusy = true;
  for (let y = 0; y < sheet.clientHeight; y += TILE) {
    for (let x = 0; x < sheet.clientWidth; x += TILE) {
      const tile = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
      tile.style.cssText = `left: ${x}px; top: ${y}px; width: ${TILE}px; height: ${TILE}px`;
      tile.shows = [left + x * step, top + y * step, TILE * step];
      lookout.observe(tile);
      tiles.push(tile);
    }
  }
  for (const old of sheet.querySelectorAll("canvas")) old.remove();
  document.getElementById("tiles").append(...tiles);
}

new ResizeObserver(layTiles).observe(sheet);
