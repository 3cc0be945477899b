/** Filters the samples that the page already holds. The address is the only state, so every view can be shared. */
import { describe, type Field, fill, filtersOf } from "./filters.js";

const VIEW = "#explorer";

export function startExplorer(): void {
  const [form, status, gone] = [".filters", ".listed", ".gone"].map((name) =>
    document.querySelector<HTMLElement>(name),
  );
  if (!form || !status || !gone) return;
  const fields = [...form.querySelectorAll<Field>("input, select")];
  const samples = [...document.querySelectorAll<HTMLDetailsElement>(".sample")].map(indexed);
  // An entry of the history keeps the position in this list of the control by which it was left.
  const controls: (EventTarget | null)[] = [...document.querySelectorAll("a, input, select")];
  const leaveBy = (control: EventTarget | null) => history.replaceState(controls.indexOf(control), "");
  let typingIn: EventTarget | null = null;

  const show = () => {
    const filters = filtersInAddress();
    fill(fields, filters);
    const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/);
    const wanted = [...filters].filter(([name]) => name !== "q");
    const found = samples.filter(({ element, facets, text }) => {
      const hasFacets = wanted.every(([name, value]) => facets.getAll(name).includes(value));
      element.hidden = !hasFacets || !words.every((word) => text.includes(word));
      return !element.hidden;
    });
    const listed = `Listed: ${found.length} of this page's ${samples.length}`;
    status.textContent = [listed, ...describe(fields, filters)].join(" · ");
    gone.hidden = !location.hash.startsWith("#sample-") || linkedElement() !== null;
    return found.map(({ element }) => element);
  };

  const arrive = () => {
    const [first] = show();
    const linked = linkedElement();
    if (!gone.hidden) return reveal(form.parentElement, gone);
    if (linked instanceof HTMLDetailsElement) linked.open = true;
    if (location.hash.split("?")[0] !== VIEW)
      return reveal(linked, linked?.querySelector<HTMLElement>(":scope > summary"));
    const isFiltered = location.hash !== VIEW;
    if (first && isFiltered) first.open = true;
    // On a phone the filters fill the screen, so a view starts below them, at the line that names them.
    reveal(isFiltered ? status : form.parentElement, first?.querySelector("summary") ?? status);
  };

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const address = addressOf(String(filtersOf(fields)));
    // Back undoes one choice, or all that was typed at a time.
    if (target === typingIn) history.replaceState(null, "", address);
    else {
      leaveBy(target);
      history.pushState(null, "", address);
    }
    typingIn = (target as Field).type === "search" ? target : null;
    show();
  });
  for (const link of document.querySelectorAll<HTMLAnchorElement>("a[data-view]")) {
    link.href = addressOf(link.dataset.view);
  }
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLAnchorElement)) return;
    // A link to the present address fires no `hashchange`, and the browser cannot scroll to a view.
    if (target.hash === location.hash) arrive();
    else leaveBy(target);
  });
  // This comes before the browser restores the scroll position, which needs the list as it was.
  addEventListener("popstate", show);
  addEventListener("hashchange", () => {
    typingIn = null;
    const leftBy = controls[history.state];
    if (leftBy instanceof HTMLElement) leftBy.focus();
    else arrive();
  });
  form.hidden = false;
  arrive();
}

/** Search reads what the traces and the checks said, and what the list shows. It skips the labels that every sample has. */
function indexed(element: HTMLDetailsElement) {
  const facets = new URLSearchParams(element.dataset.facets);
  const texts = [...element.querySelectorAll("summary, .fault, dd, pre")].map(
    ({ textContent }) => textContent,
  );
  const ids = ["suite", "feature", "check", "fault"].flatMap((name) => facets.getAll(name));
  return {
    element,
    facets,
    text: [...ids, ...texts].join("\n").toLowerCase(),
  };
}

const addressOf = (filters = "") => (filters ? `${VIEW}?${filters}` : VIEW);

function linkedElement(): HTMLElement | null {
  const target = document.getElementById(location.hash.slice(1));
  return target?.closest<HTMLElement>(".sample") ?? target;
}

function filtersInAddress(): URLSearchParams {
  const query = location.hash.startsWith(`${VIEW}?`) ? location.hash.slice(VIEW.length) : "";
  return new URLSearchParams([...new URLSearchParams(query)].filter(([, value]) => value !== ""));
}

function reveal(top: Element | null, focused: HTMLElement | null | undefined): void {
  top?.scrollIntoView();
  focused?.focus({ preventScroll: true });
}
