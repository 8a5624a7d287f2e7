"use strict";
// Draws each chart from the JSON inside it. Names reach the page only as canvas text or textContent.

const BLUE = "#2563b0";
const RED = "#c62828";
const GRAY = "#a7b1bc";
const PAGE_WIDTH = 1280;
const LABEL_WIDTH = 150;

const rounded = (value) => Number(value.toPrecision(4));

function tooltip(lines, trigger = "item") {
  return {
    trigger,
    confine: true,
    formatter(point) {
      const box = document.createElement("div");
      box.style.whiteSpace = "pre-line";
      box.textContent = lines(point).join("\n");
      return box;
    },
  };
}

// Categories are indices, so that a name such as "-" or "3" means nothing to the chart library.
function namedAxis(names, label = {}, more = {}) {
  return {
    type: "category",
    data: names.map((name, index) => index),
    axisTick: { show: false },
    axisLabel: {
      interval: 0,
      color: "#1f2933",
      width: LABEL_WIDTH - 10,
      overflow: "truncate",
      formatter: (index) => names[index],
      ...label,
    },
    ...more,
  };
}

// Sizes one row or column for each class. Past a page's width, zooming brings the names back.
function layout(count, largest) {
  const room = PAGE_WIDTH - LABEL_WIDTH - 50;
  const pitch = Math.min(largest, room / count);
  const crowded = pitch < 9;
  const fontSize = Math.max(9, Math.min(13, Math.floor(pitch)));
  return { length: pitch * count, pitch, crowded, label: { fontSize, interval: crowded ? "auto" : 0 } };
}

function labelRoom(names, fontSize) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `${fontSize}px sans-serif`;
  return Math.min(LABEL_WIDTH, 16 + names.reduce((most, name) => Math.max(most, pen.measureText(name).width), 0));
}

function accuracies({ names, values, mean }) {
  const { length, pitch, crowded, label } = layout(names.length, 80);
  const room = labelRoom(names, label.fontSize);
  const level = room <= pitch;
  const bottom = (level ? 30 : room) + (crowded ? 40 : 0);
  return {
    size: [length + 110, 250 + bottom],
    grid: { left: 50, right: 60, top: 15, bottom },
    xAxis: namedAxis(names, { ...label, rotate: level ? 0 : 90 }),
    yAxis: { max: 100, axisLabel: { formatter: "{value}%" } },
    dataZoom: crowded ? [{ type: "slider" }] : [],
    tooltip: tooltip(([{ dataIndex }]) => [names[dataIndex], `${values[dataIndex].toFixed(1)}%`], "axis"),
    series: {
      type: "bar",
      data: values,
      color: BLUE,
      markLine: {
        silent: true,
        symbol: "none",
        lineStyle: { color: "#1f2933" },
        label: { formatter: `${mean.toFixed(1)}%` },
        data: [{ yAxis: mean }],
      },
    },
  };
}

function confusion({ names, cells }) {
  const { length, pitch, crowded, label } = layout(names.length, names.length > 12 ? 44 : 60);
  const room = labelRoom(names, label.fontSize);
  const margin = room + 24;
  const stripes = { show: !crowded, interval: 0, areaStyle: { color: ["#00000000", "#0000000a"] } };
  const axis = (name, rotate, more) =>
    namedAxis(
      names,
      { ...label, rotate },
      { name, nameLocation: "middle", nameGap: margin - 18, splitArea: stripes, axisLine: { show: false }, ...more },
    );
  // Mistakes are rare beside right answers, so a root lifts small shares into view.
  const shade = ({ count, total }) => 0.1 + 0.9 * Math.sqrt(count / total);
  const series = (right) => ({
    type: "heatmap",
    progressive: 0,
    label: { show: pitch >= 24, formatter: ({ data }) => data.cell.count },
    emphasis: { itemStyle: { borderColor: "#000", borderWidth: 1 } },
    data: cells
      .filter((cell) => (cell.label === cell.predicted) === right)
      .map((cell) => ({
        cell,
        value: [cell.predicted, cell.label, shade(cell)],
        label: { color: shade(cell) > 0.6 ? "#fff" : "#000" },
      })),
  });
  const scale = (seriesIndex, color) => ({ show: false, seriesIndex, min: 0, max: 1, inRange: { color: ["#fff", color] } });
  return {
    size: [margin + length + 45, margin + length + (crowded ? 50 : 5)],
    grid: { left: margin, top: margin, width: length, height: length, show: true },
    xAxis: axis("label given", room <= pitch ? 0 : 90, { position: "top" }),
    yAxis: axis("true class", 0, { inverse: true }),
    dataZoom: crowded ? [{ type: "slider", xAxisIndex: 0 }, { type: "slider", yAxisIndex: 0 }] : [],
    visualMap: [scale(0, BLUE), scale(1, RED)],
    tooltip: tooltip(({ data: { cell } }) => [
      `true class: ${names[cell.label]}`,
      `label given: ${names[cell.predicted]}`,
      `${cell.count} of ${cell.total}`,
    ]),
    series: [series(true), series(false)],
  };
}

function comparison({ rows }) {
  const names = rows.map((row) => row.name);
  const bars = (name, color) => ({
    name,
    color,
    type: "bar",
    barGap: 0,
    data: rows.map((row) => row[name]),
    label: { show: true, position: "right", fontSize: 11, formatter: ({ value }) => rounded(value) },
  });
  return {
    size: [820, 60 + 36 * rows.length],
    grid: { left: 10, right: 60, top: 30, bottom: 5, containLabel: true },
    legend: {},
    xAxis: {},
    yAxis: namedAxis(names, { width: 300 }, { inverse: true }),
    series: [bars("measured", BLUE), bars("published", GRAY)],
  };
}

function lines({ title, xLabel, yLabel, series }) {
  const axis = (name, nameGap) => ({ name, nameGap, nameLocation: "middle", scale: true });
  const legendRows = series.length > 1 ? Math.ceil(series.length / 3) : 0;
  const whole = series.every(({ x }) => x.every(Number.isInteger));
  return {
    size: [620, 280 + 24 * legendRows],
    color: [BLUE, RED, "#2e8b57", "#e08a00", "#7b4fb3", "#0097a7", "#795548", GRAY],
    title: { text: title, left: 70, textStyle: { fontSize: 14 } },
    legend: { show: legendRows > 0, bottom: 0 },
    grid: { left: 75, right: 25, top: 35, bottom: 48 + 24 * legendRows },
    xAxis: { ...axis(xLabel, 26), minInterval: whole ? 1 : 0 },
    yAxis: axis(yLabel, 55),
    tooltip: tooltip(
      (points) => [
        `${xLabel}: ${points[0].value[0]}`,
        ...points.map((point) => `${point.seriesName}: ${rounded(point.value[1])}`),
      ],
      "axis",
    ),
    series: series.map(({ name, x, y }) => ({ name, type: "line", data: x.map((at, index) => [at, y[index]]) })),
  };
}

for (const element of document.querySelectorAll(".chart")) {
  const data = JSON.parse(element.textContent);
  const { size, ...option } = { accuracies, confusion, comparison, lines }[data.kind](data);
  [element.style.width, element.style.height] = size.map((pixels) => `${Math.ceil(pixels)}px`);
  echarts.init(element).setOption({ animation: false, aria: { enabled: true }, ...option });
  element.dataset.drawn = data.kind;
}
