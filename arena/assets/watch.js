// The page of `arena watch`.
follow((page) => (all("#live")[0].innerHTML = page));
