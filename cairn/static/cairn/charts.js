// Draws each <canvas data-chart> from the JSON that devices/charts.py and insights/telling/pictures.py make.
"use strict";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const dayText = (iso, more) =>
  new Date(`${iso}T12:00`).toLocaleDateString("en-GB", { day: "numeric", month: "short", ...more });
const fullDayText = (iso) => dayText(iso, { weekday: "short", year: "numeric" });

function valueText(value, axis) {
  const whole = Math.round(value);
  if (axis.kind === "clock") {
    const minutes = ((whole % 1440) + 1440) % 1440;
    const [hour, minute] = [Math.floor(minutes / 60), String(minutes % 60).padStart(2, "0")];
    if (!axis.twelveHour) return `${String(hour).padStart(2, "0")}:${minute}`;
    return `${hour % 12 || 12}:${minute} ${hour < 12 ? "am" : "pm"}`;
  }
  if (axis.kind === "duration") {
    if (whole < 60) return `${+value.toFixed(1)} min`;
    return `${Math.floor(whole / 60)} h${whole % 60 ? ` ${whole % 60} min` : ""}`;
  }
  if (axis.kind === "share") return { 0: "no", 1: "yes" }[value] ?? "";
  return value.toLocaleString("en-GB", { maximumFractionDigits: 1 }) + (axis.symbol === "%" ? "%" : "");
}

function valueScale(axis, values) {
  const known = values.filter((value) => value !== null);
  const range = Math.max(...known) - Math.min(...known);
  const timed = axis.kind === "clock" || axis.kind === "duration";
  const named = axis.kind === "number" && axis.symbol !== "%";
  return {
    type: "linear",
    beginAtZero: false,
    border: { display: false },
    grid: { color: colour("line") },
    title: { display: named, text: axis.symbol },
    ticks: {
      maxRotation: 0,
      maxTicksLimit: timed ? undefined : 6,
      precision: known.every(Number.isInteger) ? 0 : undefined,
      stepSize: timed ? [1, 2, 5, 10, 15, 30, 60, 120, 180, 240].find((step) => range / step <= 5) ?? 360 : undefined,
      callback: (value) => valueText(value, axis),
    },
  };
}

const dateScale = (dates) => ({
  grid: { display: false },
  ticks: { maxRotation: 0, maxTicksLimit: 8, autoSkipPadding: 16, callback: (index) => dayText(dates[index]) },
});

const normalRange = ({ low, high }) =>
  (low ? [{ data: low }, { data: high, fill: "-1" }] : []).map((edge) => ({
    ...edge, backgroundColor: `${colour("accent")}22`, borderWidth: 0, pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0, order: 1,
  }));

const smoothLine = ({ smooth }) =>
  smooth ? [{ data: smooth, borderColor: colour("accent"), borderWidth: 2.5, spanGaps: true, pointRadius: 0, pointHitRadius: 0 }] : [];

// Marks each group's mean and the guideline, and names the groups inside the plot, where a phone has room.
const groupMarks = (spec, colours) => ({
  id: "groupMarks",
  afterDatasetsDraw({ ctx, chartArea, scales: { x, y } }) {
    const line = (value, top, bottom, width, dash) => {
      ctx.beginPath();
      ctx.lineWidth = width;
      ctx.setLineDash(dash);
      ctx.moveTo(x.getPixelForValue(value), top);
      ctx.lineTo(x.getPixelForValue(value), bottom);
      ctx.stroke();
    };
    ctx.save();
    ctx.strokeStyle = colour("ink");
    ctx.font = `600 12px ${Chart.defaults.font.family}`;
    if (spec.guideline !== null) line(spec.guideline, chartArea.top + 18, chartArea.bottom, 1, [4, 4]);
    spec.groups.forEach((group, row) => {
      line(mean(group.values), y.getPixelForValue(row - 0.26), y.getPixelForValue(row + 0.26), 3, []);
      const label = `${group.label} · average ${group.average}`;
      const [left, base] = [chartArea.left, y.getPixelForValue(row - 0.36)];
      ctx.fillStyle = colour("card");
      ctx.fillRect(left - 1, base - 12, Math.min(ctx.measureText(label).width + 5, chartArea.width), 16);
      ctx.fillStyle = colours[row % 2];
      ctx.fillText(label, left, base, chartArea.width);
    });
    ctx.restore();
  },
});

// A band behind the luteal days of the menstrual cycle.
const lutealBands = ({ luteal }) => ({
  id: "lutealBands",
  beforeDatasetsDraw({ ctx, chartArea: { left, right, top, height }, scales: { x } }) {
    const half = (x.getPixelForValue(1) - x.getPixelForValue(0)) / 2;
    const edge = (day, side) => Math.round(Math.min(Math.max(x.getPixelForValue(day) + side * half, left), right));
    ctx.save();
    ctx.fillStyle = `${colour("second")}24`;
    ctx.beginPath();
    luteal.forEach((day) => ctx.rect(edge(day, -1), top, edge(day, 1) - edge(day, -1), height));
    ctx.fill();
    ctx.restore();
  },
});

const kinds = {
  nights: (spec) => ({
    type: "bar",
    data: {
      labels: spec.dates,
      datasets: [{
        data: spec.starts.map((start, at) => (start === null || spec.ends[at] === null ? null : [start, spec.ends[at]])),
        backgroundColor: colour("accent"), borderRadius: 5, borderSkipped: false, maxBarThickness: 12, barPercentage: 0.7,
      }],
    },
    scales: { x: dateScale(spec.dates), y: { ...valueScale(spec.axis, [...spec.starts, ...spec.ends]), reverse: true } },
    title: (item) => fullDayText(item.label),
    label: (item) => item.raw?.map((value) => valueText(value, spec.axis)).join(" to "),
  }),

  trend: (spec) => ({
    type: "line",
    data: {
      labels: spec.dates,
      datasets: [{
        data: spec.values, backgroundColor: colour("accent") + (spec.smooth ? "66" : ""), borderColor: `${colour("accent")}55`, showLine: !spec.smooth,
        borderWidth: 1.25, pointRadius: spec.dates.length > 100 ? 1.25 : spec.dates.length > 45 ? 1.75 : 2.75,
        pointHitRadius: 8, clip: 6,
      }, ...normalRange(spec), ...smoothLine(spec)],
    },
    scales: { x: dateScale(spec.dates), y: valueScale(spec.axis, spec.values) },
    title: (item) => fullDayText(item.label),
    label: (item) => valueText(item.raw, spec.axis),
  }),

  weeks: (spec) => ({
    type: "bar",
    data: {
      labels: spec.dates,
      datasets: [{
        data: spec.values, borderRadius: 3, maxBarThickness: 28,
        backgroundColor: spec.values.map((_, at) => colour("accent") + (spec.partial && at === spec.values.length - 1 ? "66" : "")),
      }],
    },
    scales: { x: dateScale(spec.dates), y: { ...valueScale(spec.axis, [0, ...spec.values]), beginAtZero: true } },
    title: (item) => `Week of ${dayText(item.label)}`,
    label: (item) => valueText(item.raw, spec.axis),
  }),

  load: (spec) => ({
    type: "line",
    data: {
      labels: spec.dates,
      datasets: [
        { label: "7 days", data: spec.recent, borderColor: colour("accent") },
        { label: "42 days", data: spec.longTerm, borderColor: colour("second"), borderDash: [6, 4] },
      ].map((line) => ({ ...line, borderWidth: 2, pointRadius: 0, pointHitRadius: 8 })),
    },
    scales: { x: dateScale(spec.dates), y: { ...valueScale(spec.axis, spec.recent), beginAtZero: true } },
    title: (item) => fullDayText(item.label),
    label: (item) => `${item.dataset.label}: ${valueText(item.raw, spec.axis)}`,
  }),

  dots: (spec) => {
    const colours = [colour("accent"), colour("second")];
    const values = [...spec.groups.flatMap((group) => group.values), spec.guideline];
    const spread = (at) => ((at * 0.618) % 1) * 0.4 - 0.2; // fixed, so a picture is the same each time
    return {
      type: "scatter",
      data: {
        datasets: spec.groups.map((group, row) => ({
          data: group.values.map((x, at) => ({ x, y: row + spread(at) })),
          backgroundColor: `${colours[row % 2]}88`, borderWidth: 0, pointRadius: 3.5, clip: 6,
        })),
      },
      scales: {
        x: { ...valueScale(spec.axis, values), suggestedMin: spec.guideline ?? undefined, suggestedMax: spec.guideline ?? undefined },
        y: { display: false, reverse: true, min: -0.55, max: spec.groups.length - 0.62 },
      },
      plugins: [groupMarks(spec, colours)],
      title: (item) => fullDayText(spec.groups[item.datasetIndex].dates[item.dataIndex]),
      label: (item) => valueText(item.raw.x, spec.axis),
    };
  },
};

function draw(canvas) {
  const spec = JSON.parse(canvas.dataset.chart);
  const { type, data, scales, plugins = [], title, label } = kinds[spec.type](spec);
  if (spec.luteal) plugins.push(lutealBands(spec));
  const tooltip = { displayColors: false, callbacks: { title: ([item]) => title(item), label } };
  Chart.defaults.color = colour("muted");
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type, data, plugins,
    options: { scales, animation: false, maintainAspectRatio: false, plugins: { legend: { display: false }, tooltip } },
  });
}

const drawAll = (root) => root.querySelectorAll("canvas[data-chart]").forEach(draw);
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
htmx.onLoad(drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document));
// Paper is white. A canvas keeps the colours that it was drawn in, so it is drawn again.
for (const moment of ["beforeprint", "afterprint"]) {
  addEventListener(moment, () => {
    document.documentElement.classList.toggle("on-paper", moment === "beforeprint");
    drawAll(document);
  });
}
