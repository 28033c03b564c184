// The chart as SVG. It brings its own background, so it reads the same on light pages and on dark ones.
import { PHASES, type Phase } from "../suites/phases.js";

/** The bars of one model. Times are in microseconds. */
export interface Panel {
  readonly name: string;
  readonly size: string;
  readonly ours: number;
  readonly peers: Readonly<Record<string, number>>;
  readonly shares: Readonly<Record<Phase, number>>;
}

const INK = { paper: "#161b26", text: "#eef1f7", faint: "#a3adc2", peer: "#566179", lens: "#222a3b" };

const LOOKS: Readonly<Record<Phase, { label: string; colour: string }>> = {
  pose: { label: "pose", colour: "#b79cf5" },
  broadPhase: { label: "broad phase", colour: "#6fa8f5" },
  narrowPhase: { label: "narrow phase", colour: "#5fd4dc" },
  setUp: { label: "set-up", colour: "#f7d774" },
  solve: { label: "solve", colour: "#f7819f" },
  integrate: { label: "integrate", colour: "#f9b079" },
  handOver: { label: "hand-over", colour: "#8fd98f" },
  skinning: { label: "skinning", colour: "#e59ae0" },
  script: { label: "script", colour: "#d5dae6" },
};

// The chart's sizes, in pixels.
const WIDTH = 720;
const MARGIN = 24;
const HEADING = 48;
const PANEL = 164;
const LEGEND = 34;
const BAR = { left: 110, longest: 464, height: 17, pitch: 23 };
/** The mean width of a letter of the legend. */
const LETTER = 6.4;

export function drawChart(panels: readonly Panel[]): string {
  const height = HEADING + PANEL * panels.length + LEGEND;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK.text}">`,
    "<title>The time of a frame under Bullet, Havok and yuremono</title>",
    `<rect width="${WIDTH}" height="${height}" rx="12" fill="${INK.paper}"/>`,
    text(MARGIN, 34, "One frame of a dance, on one thread", 'font-size="17" font-weight="600"'),
    text(WIDTH - MARGIN, 34, "Median time. Shorter is better.", `text-anchor="end" fill="${INK.faint}"`),
    ...panels.flatMap((panel, i) => drawPanel(panel, HEADING + PANEL * i)),
    ...drawLegend(height - 20),
    "</svg>\n",
  ].join("\n");
}

/** The peers' bars, ours to the same scale, and ours again, enlarged. */
function drawPanel({ name, size, ours, peers, shares }: Panel, top: number): string[] {
  const scale = BAR.longest / Math.max(ours, ...Object.values(peers));
  const rowAt = (row: number): number => top + 34 + BAR.pitch * row;
  const label = (y: number, words: string, style: string): string => text(MARGIN, y + 13, words, style);
  const figure = (y: number, time: number, words: string, style: string): string =>
    text(BAR.left + scale * time + 8, y + 13, words, style);
  const [faint, bold] = [`fill="${INK.faint}"`, 'font-weight="600"'];
  const ourY = rowAt(Object.keys(peers).length);
  const [lensY, enlargedY] = [ourY + BAR.height, ourY + 2 * BAR.height];
  const lens = [
    [BAR.left, lensY],
    [BAR.left + scale * ours, lensY],
    [WIDTH - MARGIN, enlargedY],
    [BAR.left, enlargedY],
  ];
  return [
    text(MARGIN, top + 22, name[0].toUpperCase() + name.slice(1), `font-size="14" ${bold}`),
    text(WIDTH - MARGIN, top + 22, size, `text-anchor="end" ${faint}`),
    ...Object.entries(peers).flatMap(([peer, time], row) => [
      label(rowAt(row), peer, faint),
      bar(BAR.left, rowAt(row), scale * time, INK.peer),
      figure(rowAt(row), time, `${milliseconds(time)} · ${(time / ours).toFixed(1)}×`, faint),
    ]),
    `<polygon points="${lens.flat().map(round).join(" ")}" fill="${INK.lens}"/>`,
    label(ourY, "yuremono", bold),
    ...drawPhases(shares, ourY, scale * ours),
    figure(ourY, ours, milliseconds(ours), bold),
    label(enlargedY, "enlarged", faint),
    ...drawPhases(shares, enlargedY, WIDTH - MARGIN - BAR.left, true),
  ];
}

function drawPhases(shares: Panel["shares"], y: number, length: number, hasFigures = false): string[] {
  let right = BAR.left;
  return PHASES.flatMap((phase) => {
    const width = length * shares[phase];
    right += width;
    const parts = [bar(right - width, y, width, LOOKS[phase].colour)];
    const style = `text-anchor="middle" font-size="11" fill="${INK.paper}"`;
    if (hasFigures && width > 4 * LETTER)
      parts.push(text(right - width / 2, y + 12.5, `${Math.round(100 * shares[phase])}%`, style));
    return parts;
  });
}

function drawLegend(y: number): string[] {
  const entries = PHASES.map((phase) => LOOKS[phase]);
  const gap = (WIDTH - 2 * MARGIN - LETTER * entries.map(({ label }) => label).join("").length) / entries.length;
  let next = MARGIN;
  return entries.flatMap(({ label, colour }) => {
    const x = next;
    next += LETTER * label.length + gap;
    return [
      `<circle cx="${round(x + 5)}" cy="${y - 4}" r="5" fill="${colour}"/>`,
      text(x + 14, y, label, `font-size="12" fill="${INK.faint}"`),
    ];
  });
}

function bar(x: number, y: number, width: number, colour: string): string {
  return `<rect x="${round(x)}" y="${y}" width="${round(width)}" height="${BAR.height}" fill="${colour}"/>`;
}

function text(x: number, y: number, words: string, style: string): string {
  return `<text x="${round(x)}" y="${y}" ${style}>${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
}

function milliseconds(microseconds: number): string {
  return `${(microseconds / 1000).toPrecision(2)} ms`;
}

function round(pixels: number): number {
  return Math.round(10 * pixels) / 10;
}
