"use strict";

const element = (id) => document.getElementById(id);

function report(message, isError = false) {
  element("status").textContent = message;
  element("status").className = isError ? "error" : "";
}

// Sends the form to `path` and hands the answer's text to `use`, or reports why it could not.
async function submit(path, fields, use) {
  if (element("parse").disabled) return;
  element("parse").disabled = element("download").disabled = true;
  report("Parsing…");
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: element("text").value, input: element("input").value, ...fields }),
    });
    if (!response.ok) {
      const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
      throw new Error(Array.isArray(detail) ? detail[0].msg : detail);
    }
    const answer = await response.text();
    use(answer);
    report(answer ? "" : "There is no text to parse.");
  } catch (error) {
    element("trees").replaceChildren();
    report(error instanceof TypeError ? "The server does not answer." : error.message, true);
  } finally {
    element("parse").disabled = element("download").disabled = false;
  }
}

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  // The server has escaped the user's text.
  submit("show", {}, (html) => (element("trees").innerHTML = html));
});

element("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("form").requestSubmit();
});

element("download").addEventListener("click", () => {
  submit("parse", { format: "conllu" }, (conllu) => {
    if (!conllu) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([conllu]));
    link.download = "parsed.conllu";
    link.click();
    URL.revokeObjectURL(link.href);
  });
});
