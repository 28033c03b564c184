import { droppedFiles } from "../files/droppedFiles.js";
import { pathOf, withPath } from "../files/paths.js";
import { Report } from "../files/Report.js";
import { element } from "./element.js";
import { showError } from "./notice.js";

/** Calls `open` with the files that are dropped on the page or picked on the panel, and shows its failures. */
export function onFilesChosen(open: (files: File[], report: Report) => Promise<void>): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    classList.remove("dropping");
    if (!event.dataTransfer?.types.includes("Files")) return;
    const report = new Report();
    droppedFiles(event.dataTransfer, report)
      .then((files) => open(files, report))
      .catch(showError);
  });

  for (const selector of ["#pick-folder", "#pick-files"]) {
    const picker = element(selector, HTMLInputElement);
    picker.addEventListener("change", () => {
      const files = [...(picker.files ?? [])].map((file) => withPath(file, pathOf(file)));
      // Picking the same file again is then a change too.
      picker.value = "";
      if (files.length > 0) open(files, new Report()).catch(showError);
    });
  }
}
