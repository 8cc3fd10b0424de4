// Turns each recorded game on a student's page into a player.
for (const place of all(".game")) {
  place.replaceChildren(replay(place.dataset.game ?? "", JSON.parse(place.textContent ?? "")).player);
}
