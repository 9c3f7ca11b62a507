// Builds the page's elements. Strings only ever become text nodes or attribute values.

const DATA = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const box = (classes, ...children) => html("div", { class: classes }, children);

const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), children);

const button = (label, onclick, attributes = {}) => html("button", { onclick, ...attributes }, label);

const seconds = (time) => `${time.toFixed(2)} s`;

const describeSetting = ({ tree, scene, engine }) => `${tree} · scene ${scene ?? "unnamed"} · ${engine}`;
