// Asks the server for its state, and redraws the parts that have changed, so that typing is never disturbed.

const token = new URLSearchParams(location.search).get("token");
const element = (id) => document.getElementById(id);
const newId = () => crypto.randomUUID().slice(-12);
const drawn = {};
let conversation = sessionStorage.getItem("conversation");
let timer, asked = 0, offline = false;

const view = () => (Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "chat");

async function request(route, options) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${route}`, { headers, ...options }).catch(() => {
    throw new Error("Habitus is not running. Start it again with `habitus ui`.");
  });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

function complain(text) {
  Object.assign(element("error"), { textContent: text, hidden: !text });
}

async function act(route, body = {}) {
  try {
    await request(route, { method: "POST", body: JSON.stringify(body) });
    complain("");
    return true;
  } catch (error) {
    complain(error.message);
    return false;
  } finally {
    refresh();
  }
}

function draw(id, data, build) {
  const key = JSON.stringify(data);
  if (drawn[id] !== key) element(id).replaceChildren(...[build()].flat(Infinity).filter(Boolean));
  drawn[id] = key;
}

function open(id) {
  sessionStorage.setItem("conversation", (conversation = id));
  refresh();
}

function picker(conversations) {
  const known = conversations.some(({ id }) => id === conversation);
  const options = [...(known ? [] : [{ id: conversation, title: "New conversation" }]), ...conversations];
  return [
    h("select.end", { ariaLabel: "Conversation", onchange: (event) => open(event.target.value) },
      options.map(({ id, title, routine }) => h("option", { value: id, selected: id === conversation }, routine && "Routine: ", title))),
    button("New", () => open(newId())),
  ];
}

function render(state, name) {
  const scroller = element("scroller");
  const atEnd = document.body.dataset.view !== name || scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  const waiting = state.waiting.length + state.asking.length;
  const prompts = state.asking.filter((p) => name === "approvals" || (name === "chat" && p.conversation === conversation));
  if (document.body.dataset.view !== name) scroller.scrollTop = 0;
  document.body.dataset.view = name;
  document.body.classList.toggle("busy", Boolean(state.page.live) && !prompts.length);
  element("model").textContent = state.model;
  draw("tabs", [name, waiting], () => Object.entries(VIEWS).map(([key, [label]]) =>
    h("a", { href: `#${key}`, ariaCurrent: key === name ? "page" : null }, label,
      key === "approvals" && waiting > 0 && h("span.badge.waiting", {}, waiting))));
  draw("top", [name, conversation, state.conversations], () =>
    [h("h2", {}, VIEWS[name][0]), name === "chat" && picker(state.conversations)]);
  draw("page", [name, state.page, name === "approvals" && [state.waiting, waiting]], () => VIEWS[name][1](state));
  draw("prompts", prompts, () => prompts.map(promptCard));
  if (name === "chat" && atEnd) scroller.scrollTop = scroller.scrollHeight;
}

async function refresh() {
  clearTimeout(timer);
  const [turn, name] = [++asked, view()];
  let pause = 2000;
  try {
    const state = await request(`state?${new URLSearchParams({ view: name, conversation: conversation ?? "" })}`);
    if (turn !== asked) return;
    if (!conversation) return open(state.conversations.find(({ routine }) => !routine)?.id ?? newId());
    if (offline) complain("");
    offline = false;
    render(state, name);
    if (state.page.live && !state.asking.length) pause = 200;
  } catch (error) {
    offline = true;
    complain(error.message);
  }
  if (turn === asked) timer = setTimeout(refresh, pause);
}

element("composer").onsubmit = async (event) => {
  event.preventDefault();
  const [box, text] = [element("message"), element("message").value];
  if (!text.trim()) return;
  box.value = "";
  if (!(await act(`conversations/${conversation}`, { text }))) box.value = text;
};
element("message").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  element("composer").requestSubmit();
};
addEventListener("hashchange", () => { complain(""); refresh(); });
refresh();
