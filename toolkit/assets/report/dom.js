"use strict";

// Text goes in as text nodes alone, so a name from the model can never become markup.
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const tooltip = (text) => svg("title", {}, text);
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

const grouped = (number) => Math.round(number).toLocaleString("en-US");
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function scaled(number, base, units) {
  let unit = 0;
  for (; number >= base && unit + 1 < units.length; ++unit) number /= base;
  return `${number >= 100 ? Math.round(number) : Number(number.toPrecision(3))}${units[unit]}`;
}
const count = (number) => scaled(number, 1000, ["", " k", " M", " G"]);
const bytes = (number) => scaled(number, 1024, [" B", " KiB", " MiB"]);
const seconds = (number) => scaled(number * 1e6, 1000, [" us", " ms", " s"]);
