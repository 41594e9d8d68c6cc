// The view lives in the address, after #: controls write it, and the page is drawn from it.
const link = {
  all: () => new URLSearchParams(location.hash.slice(1)),
  get: (name) => link.all().get(name),
  // An empty value, or an empty list, takes the name out.
  set(changes) {
    const all = link.all();
    for (const [name, values] of Object.entries(changes)) {
      all.delete(name);
      for (const value of [values].flat()) if (value) all.append(name, value);
    }
    history.replaceState(null, "", `#${all}`);
  },
};

// A jump within the page must not take the view's place in the address.
for (const anchor of $$('a[href^="#"]')) {
  anchor.addEventListener("click", (event) => {
    event.preventDefault();
    const target = $(anchor.hash);
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
}
