// Puts the final run's report in place of this page. The address stays, so `#reveal` works as it does in the file.
(async () => {
  const [notice] = all("#notice");
  const token = stored("token");
  if (!token) {
    notice.textContent = "This tab doesn't know who you are. Open the teacher's link, and choose “View the report” there.";
    return;
  }
  try {
    const response = await fetch("api/final/report", { headers: { Authorization: `Bearer ${token}` }, cache: "no-store" });
    if (!response.ok) {
      notice.textContent = (await response.json()).error;
      return;
    }
    const report = await response.text();
    // Only a document that is written anew runs the report's own scripts.
    document.open();
    document.write(report);
    document.close();
  } catch {
    notice.textContent = "The server doesn't answer. Reload this page in a moment.";
  }
})();
